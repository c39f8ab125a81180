import type * as z from "zod";
import type { Answer, Tool, ToolContext, ToolResult } from "../../tools/tool.ts";

/** On whose behalf a tool runs. */
export interface CallContext {
  /** The tenant that the turn was run for. */
  tenant: string;
  /** The conversation that the call belongs to. */
  conversationId: string;
  /** Unique to this call and the same on each retry, so it serves as an idempotency key. */
  callId: string;
  /** Aborts when the turn is cancelled or the call times out. */
  signal: AbortSignal;
}

/** A tool in the server's form, whose `run` also learns on whose behalf it runs. */
export interface ToolDefinition<
  Input extends z.ZodObject = z.ZodObject,
  Data = Record<string, unknown>,
> extends Omit<Tool<Input, Data>, "run"> {
  /** Does the work. A `ToolError` tells the model what to mend, and that nothing was done. */
  run(
    args: z.output<Input>,
    context: ToolContext & CallContext,
  ): Answer<NoInfer<Data>> | Promise<Answer<NoInfer<Data>>>;
}

/** Infers the types of `run` and `text` from the schemas. */
export function defineTool<Input extends z.ZodObject, Data extends Record<string, unknown>>(
  tool: ToolDefinition<Input, Data>,
): ToolDefinition<Input, Data> {
  return tool;
}

/** What an agent knows of a tool before calling it. */
export interface ToolSpec {
  /** The name that the model calls it by. */
  name: string;
  /** When to use it. */
  description: string;
  /** Its arguments, as JSON Schema. */
  inputSchema: Record<string, unknown>;
  /** The groups that it can be selected by. */
  tags: string[];
  /** It changes something in the world. */
  sideEffects: boolean;
  /** The arguments as the tool will see them. Throws a `ToolError` if they are invalid. */
  parse(args: Record<string, unknown>): Record<string, unknown>;
}

/** A tool of any origin, ready for an agent. */
export interface AgentTool extends ToolSpec {
  /** A result with `isError` is a refusal. Throwing leaves it open whether the work was done. */
  call(args: Record<string, unknown>, context: CallContext): Promise<ToolResult>;
}

export function refusal(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}

export function matches({ name, tags }: Pick<ToolSpec, "name" | "tags">, label: string): boolean {
  return name === label || tags.includes(label);
}
