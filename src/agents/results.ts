import type { ToolResult } from "../tools/tool.ts";

/** Why a turn stopped. */
export type StopReason =
  /** The model answered. */
  | "done"
  /** A tool call waits for a person's decision. */
  | "approval"
  /** A guardrail refused the user's message or the model's reply. */
  | "blocked"
  /** The caller's signal aborted. */
  | "cancelled"
  /** The model was called `maxSteps` times without answering. */
  | "max_steps"
  /** The model asked for more than `maxToolCalls` calls. */
  | "max_tool_calls"
  /** The reply ran out of tokens. */
  | "length"
  /** The provider withheld the reply. */
  | "content_filter";

/** How a tool call ended. `unknown` is a side effect that may or may not have happened. */
export type CallStatus = "ok" | "error" | "denied" | "unknown";

/** A tool call that a model made. */
export interface ToolCall {
  /** Unique among all calls. */
  id: string;
  /** The tool's name. */
  tool: string;
  /** Its arguments. */
  args: Record<string, unknown>;
}

/** A call that waits for a decision. Give its `id` to `Agent.resume`. */
export interface Approval extends ToolCall {
  /** Why it needs one. */
  reason: string;
}

/** A tool call and how it ended. */
export interface FinishedCall extends ToolCall {
  /** How it ended. */
  status: CallStatus;
  /** What the model was told. */
  text: string;
  /** The tool's own result, with its data and images. Not stored, and untouched by guardrails. */
  result?: ToolResult;
  /** What the tool threw. */
  error?: unknown;
}

/** What came of running a turn. */
export interface TurnResult {
  /** The model's last words, or a guardrail's refusal. */
  text: string;
  /** Why the turn stopped. */
  stopReason: StopReason;
  /** The calls that wait for a decision. */
  approvals: Approval[];
  /** The calls that ended during this run, specialists' included, in order of ending. */
  toolCalls: FinishedCall[];
  /** What this run asked of models, specialists' included. */
  usage: { steps: number; inputTokens: number; outputTokens: number };
}

/** What a streamed turn reports. `stop` comes last. */
export type AgentEvent =
  | { type: "text"; text: string }
  | { type: "tool_call" } & ToolCall
  | { type: "tool_result" } & FinishedCall
  | { type: "stop" } & TurnResult;
