import { generateText, type ModelMessage, type StepResult, streamText, type ToolSet } from "ai";
import type { Reply } from "./conversations/entries.ts";
import type { Role } from "./role.ts";

export interface Step {
  reply: Reply;
  inputTokens: number;
  outputTokens: number;
}

/** Calls the model once. With `onText`, it streams. */
export async function askModel(
  { model, instructions, toolSet, settings }: Role,
  messages: ModelMessage[],
  abortSignal: AbortSignal,
  onText?: (text: string) => void,
): Promise<Step> {
  // OpenAI would be sent the ids of earlier replies, which it forgets, in place of their words.
  const openai = { store: false, ...settings.providerOptions?.openai };
  const request = {
    ...settings,
    providerOptions: { ...settings.providerOptions, openai },
    model,
    instructions: instructions || undefined,
    tools: toolSet,
    messages,
    abortSignal,
  };
  if (!onText) return toStep((await generateText(request)).finalStep);

  // Errors arrive in the stream, so the default handler need not print them.
  const result = streamText({ ...request, onError: () => {} });
  for await (const part of result.stream) {
    if (part.type === "error") throw part.error;
    if (part.type === "abort") throw new DOMException(part.reason, "AbortError");
    if (part.type === "text-delta") onText(part.text);
  }
  return toStep(await result.finalStep);
}

function toStep(step: StepResult<ToolSet>): Step {
  const { inputTokens = 0, outputTokens = 0 } = step.usage;
  return { reply: toReply(step), inputTokens, outputTokens };
}

function toReply(
  { finishReason, rawFinishReason, text, response, toolCalls }: StepResult<ToolSet>,
): Reply {
  // A reply that was cut short may hold half a call, so only its words are kept.
  if (finishReason === "length") return { ...saying(text), stop: "length" };
  if (finishReason === "content-filter") return { ...saying(text), stop: "content_filter" };
  if (finishReason !== "stop" && finishReason !== "tool-calls") {
    throw new Error(`The model's reply broke off (${rawFinishReason ?? finishReason}).`);
  }

  const faults: Record<string, string> = {};
  const content = response.messages.find((message) => message.role === "assistant")?.content ?? [];
  const parts = (content as Reply["content"]).map((part) => {
    if (part.type !== "tool-call") return part;
    if (isObject(toolCalls.find((call) => call.toolCallId === part.toolCallId)?.input)) return part;
    // Providers refuse a history in which a call's arguments are anything but an object.
    faults[part.toolCallId] = "The arguments must be one JSON object.";
    return { ...part, input: {} };
  });
  return { content: parts, ...Object.keys(faults).length > 0 && { faults } };
}

export function saying(text: string): Reply {
  return { content: text ? [{ type: "text", text }] : [] };
}

function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
