import { ToolError } from "../errors.ts";
import { clip, join } from "../format.ts";
import { redact } from "../token.ts";
import { didYouMean } from "../suggest.ts";
import { type Call, isBelow } from "./conversations/transcript.ts";
import { Blocked, type GuardedCall, screen } from "./guardrails/guardrail.ts";
import type { runThread } from "./loop.ts";
import type { Role, Specialist } from "./role.ts";
import { inSpan, markFailed } from "./span.ts";
import type { AgentTool } from "./tools/tool.ts";
import type { Ending, Turn } from "./turn.ts";

type RunThread = typeof runThread;

/** Takes a call as far as it can go: to its result, or to a question for a person. */
export async function settle(turn: Turn, role: Role, call: Call, run: RunThread): Promise<void> {
  const tool = role.tools.get(call.tool);
  let guarded: GuardedCall;
  try {
    if (!tool) {
      const hint = didYouMean(call.tool, role.tools.keys());
      throw new ToolError(`There is no tool named ${clip(call.tool, 80)}.${hint}`);
    }
    if (call.fault) throw new ToolError(call.fault);
    const { name, tags, sideEffects } = tool;
    guarded = { id: call.id, tool: name, args: tool.parse(call.args), tags, sideEffects };
    if (!await isCleared(turn, role, guarded)) return;
  } catch (error) {
    if (!(error instanceof ToolError || error instanceof Blocked)) throw error;
    const status = error instanceof Blocked ? "denied" : "error";
    return await turn.finish(call, { status, text: error.message });
  }
  if (turn.signal.aborted) return await turn.finish(call, turn.failure(call, "Cancelled."));

  if (tool.sideEffects) await turn.record({ type: "started", call: call.id });
  turn.emit?.({ type: "tool_call", id: call.id, tool: call.tool, args: call.args });
  const attributes = { "gen_ai.tool.name": call.tool, "gen_ai.tool.call.id": call.id };
  const ending = await inSpan("execute_tool", call.tool, attributes, async (span) => {
    const work = "role" in tool
      ? delegate(turn, role, tool, guarded, run)
      : execute(turn, tool, call);
    const ending = await work.catch((error): Ending => {
      const message = error instanceof Error ? error.message : String(error);
      const cause = turn.signal.aborted ? "Cancelled." : `Failed: ${clip(redact(message), 2000)}`;
      return { ...turn.failure(call, cause), error };
    });
    if (ending && ending.status !== "ok") markFailed(span, ending.status);
    return ending;
  });
  if (!ending) return;
  if ("role" in tool) {
    await turn.abandon(call.id, "The specialist stopped before this call was run.");
  }

  const { text } = await screen(
    role.guardrails,
    ending.text,
    (guardrail, text) => guardrail.toolResult?.(text, { ...turn.who, call: guarded }),
  );
  await turn.finish(call, { ...ending, text });
}

/** Whether the call may run now. If it must wait, the question is stored. Throws if it is denied. */
async function isCleared(turn: Turn, role: Role, call: GuardedCall): Promise<boolean> {
  const { transcript } = turn;
  const { id, tool, args } = call;
  const decision = transcript.find("decided", id);
  if (decision?.approved === false) throw new Blocked("A person declined this call. Do not retry.");

  let reason = transcript.isInDoubt(tool)
    ? `An earlier call to ${tool} may already have taken effect.`
    : undefined;
  for (const guardrail of role.guardrails) {
    const verdict = await guardrail.toolCall?.(call, turn.who);
    reason ??= verdict?.ask;
  }
  if (transcript.find("asked", id)) return decision !== undefined;
  if (reason !== undefined) await turn.record({ type: "asked", call: id, tool, args, reason });
  return reason === undefined;
}

async function execute(turn: Turn, tool: AgentTool, { id, args }: Call): Promise<Ending> {
  const result = await tool.call(args, { ...turn.who, callId: id, signal: turn.signal });
  const text = join(
    "\n",
    ...result.content.map((part) =>
      part.type === "text" ? part.text : part.type === "resource_link" && part.uri
    ),
  );
  const ref = result.structuredContent?.ref;
  return { status: result.isError ? "error" : "ok", text, ref, result };
}

/** Runs a specialist in the call's own thread. Undefined while it waits for a decision. */
async function delegate(
  turn: Turn,
  planner: Role,
  { role }: Specialist,
  { id, args }: GuardedCall,
  run: RunThread,
): Promise<Ending | undefined> {
  const { transcript } = turn;
  const { task, refs = [] } = args as { task: string; refs?: string[] };
  const message = transcript.current("user").some(({ thread }) => thread === id)
    ? undefined
    : join("\n", task, refs.length > 0 && `Refs: ${refs.join(", ")}`);
  const guardrails = [...new Set([...planner.guardrails, ...role.guardrails])];
  const { text, stopReason } = await run(turn, { ...role, guardrails }, id, message);
  if (stopReason === "approval") return undefined;
  if (stopReason !== "done") throw new Error(`${role.name} stopped early (${stopReason}). ${text}`);

  // The planner learns of refs and of doubts even if the specialist forgets to mention them.
  const notes = transcript.current("result").filter(({ call }) => isBelow(call, id))
    .map(({ tool, ref, status }) =>
      status === "unknown"
        ? `Warning: ${tool} may or may not have taken effect.`
        : ref && `Ref from ${tool}: ${ref}`
    );
  return { status: "ok", text: join("\n", text || "No answer.", ...notes) };
}
