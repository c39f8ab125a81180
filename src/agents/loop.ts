import { untilAborted } from "./abort.ts";
import { settle } from "./calls.ts";
import { MAIN_THREAD, type Reply } from "./conversations/entries.ts";
import { callsOf, textOf } from "./conversations/transcript.ts";
import { screen } from "./guardrails/guardrail.ts";
import { askModel, saying } from "./model.ts";
import type { TurnResult } from "./results.ts";
import type { Role } from "./role.ts";
import { inSpan } from "./span.ts";
import type { Turn } from "./turn.ts";

export type Stop = Pick<TurnResult, "text" | "stopReason">;

/** Adds a message to a thread, if one is given, and carries the thread on until it stops. */
export function runThread(turn: Turn, role: Role, thread: string, message?: string): Promise<Stop> {
  const attributes = {
    "gen_ai.agent.name": role.name,
    "gen_ai.conversation.id": turn.who.conversationId,
  };
  return inSpan("invoke_agent", role.name, attributes, async (span) => {
    const refusal = message === undefined ? undefined : await hear(turn, role, thread, message);
    const stop = refusal ?? await loop(turn, role, thread);
    span.setAttribute("agent.stop_reason", stop.stopReason);
    return stop;
  });
}

async function hear(
  turn: Turn,
  role: Role,
  thread: string,
  message: string,
): Promise<Stop | undefined> {
  const { text, blocked } = await screen(
    role.guardrails,
    message,
    (guardrail, text) => guardrail.input?.(text, turn.who),
  );
  if (blocked) {
    if (thread === MAIN_THREAD) turn.emit?.({ type: "text", text });
    return { text, stopReason: "blocked" };
  }
  await turn.abandon(thread, "The user moved on before this call was run.");
  await turn.record({ type: "user", thread, text });
}

/** Each pass works out the next move from the transcript alone, so resuming needs no other code. */
async function loop(turn: Turn, role: Role, thread: string): Promise<Stop> {
  const { transcript, signal } = turn;
  while (true) {
    const replies = transcript.current("reply").filter((reply) => reply.thread === thread);
    const last = replies.at(-1);
    const text = last ? textOf(last) : "";
    if (last && callsOf(last).length === 0) return { text, stopReason: last.stop ?? "done" };

    const calls = replies.flatMap(callsOf);
    // Every call ends before an error is thrown, so that none outlives the lock.
    const settled = await Promise.allSettled(calls.map(async (call, index) => {
      if (transcript.find("result", call.id)) return;
      if (index < role.maxToolCalls) return await settle(turn, role, call, runThread);
      await turn.finish(call, { status: "error", text: "Not run: too many calls in one turn." });
    }));
    for (const outcome of settled) if (outcome.status === "rejected") throw outcome.reason;

    if (signal.aborted) return { text, stopReason: "cancelled" };
    if (calls.some(({ id }) => !transcript.find("result", id))) {
      return { text, stopReason: "approval" };
    }
    if (calls.length > role.maxToolCalls) return { text, stopReason: "max_tool_calls" };
    if (replies.length >= role.maxSteps) return { text, stopReason: "max_steps" };

    try {
      const reply = await step(turn, role, thread);
      await turn.record({ type: "reply", thread, id: crypto.randomUUID(), ...reply });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
}

/** The model's next reply, as the guardrails leave it. */
async function step(turn: Turn, role: Role, thread: string): Promise<Reply> {
  const { emit, signal, usage } = turn;
  const say = thread === MAIN_THREAD && emit
    ? (text: string) => text && !signal.aborted && emit({ type: "text", text })
    : undefined;
  const isHeldBack = role.guardrails.some((guardrail) => guardrail.output);
  const messages = turn.transcript.messages(thread, role.maxMessages);
  const { reply, inputTokens, outputTokens } = await untilAborted(
    askModel(role, messages, signal, isHeldBack ? undefined : say),
    signal,
  );
  usage.steps++;
  usage.inputTokens += inputTokens;
  usage.outputTokens += outputTokens;

  const words = textOf(reply);
  if (!isHeldBack || !words) return reply;
  const { text, blocked } = await screen(
    role.guardrails,
    words,
    (guardrail, text) => guardrail.output?.(text, turn.who),
  );
  say?.(text);
  if (blocked) return { ...saying(text), stop: "blocked" };
  if (text === words) return reply;
  const first = reply.content.findIndex(({ type }) => type === "text");
  const rest = reply.content.filter(({ type }) => type !== "text");
  return { ...reply, content: rest.toSpliced(first, 0, ...saying(text).content) };
}
