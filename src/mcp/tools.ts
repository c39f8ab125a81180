import {
  type CallToolRequest,
  type ElicitRequestFormParams,
  inputRequired,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { ToolError } from "../errors.ts";
import type { Question } from "../tools/run.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { callerOf, capabilitiesOf } from "./caller.ts";

const ANSWER_TIMEOUT_MS = 5 * 60_000;

export function serveTools(server: Server, toolbox: Toolbox): void {
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler("tools/list", () => ({ tools: toolbox.list() as Tool[] }));
  server.setRequestHandler("tools/call", async ({ params }, request) => {
    try {
      return { ...await callTool(server, toolbox, params, request) };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message);
    }
  });
}

async function callTool(
  server: Server,
  toolbox: Toolbox,
  { name, arguments: args }: CallToolRequest["params"],
  request: ServerContext,
): Promise<ToolResult | InputRequiredResult> {
  const { mcpReq } = request;
  const caller = callerOf(server, request);

  // A 2026 client answers a question by repeating the call, with our ticket as its state.
  const ticket = mcpReq.requestState<string>();
  if (ticket) {
    const picked = await toolbox.pick(ticket, pickedIndex(mcpReq.inputResponses?.choice), caller);
    return picked ?? await toolbox.call(name, args, caller);
  }

  const { elicitation } = capabilitiesOf(server, request);
  const canAsk = elicitation !== undefined && Boolean(elicitation.form ?? !elicitation.url);
  const { result, question } = await toolbox.start(name, args, caller, canAsk);
  if (!question) return result;
  if (mcpReq.envelope) {
    const inputRequests = { choice: inputRequired.elicit(toForm(question)) };
    return inputRequired({ inputRequests, requestState: question.ticket });
  }
  // The SDK could put the same question to a 2025 client, but fails the call if the client fails.
  const options = {
    signal: mcpReq.signal,
    relatedRequestId: mcpReq.id,
    timeout: ANSWER_TIMEOUT_MS,
  };
  const answer = await mcpReq.elicitInput(toForm(question), options).catch(() => undefined);
  return await toolbox.pick(question.ticket, pickedIndex(answer), caller) ?? result;
}

function toForm({ message, labels }: Question): ElicitRequestFormParams {
  const indexes = labels.map((_, index) => String(index));
  return {
    message,
    requestedSchema: {
      type: "object",
      properties: {
        selectedIndex: { type: "string", title: "Choice", enum: indexes, enumNames: labels },
      },
      required: ["selectedIndex"],
    },
  };
}

function pickedIndex(answer: unknown): number | undefined {
  const { action, content } = Object(answer);
  return action === "accept" ? Number.parseInt(content?.selectedIndex) : undefined;
}
