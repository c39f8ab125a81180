import type { ToolCall } from "../results.ts";

/** A call with valid arguments that is about to run, or has just run. */
export interface GuardedCall extends ToolCall {
  /** The tool's tags. */
  tags: string[];
  /** Whether the tool changes something in the world. */
  sideEffects: boolean;
}

/** Whose turn a guardrail is looking at. */
export interface GuardContext {
  /** The tenant that the turn was run for. */
  tenant: string;
  /** The conversation. */
  conversationId: string;
}

/**
 * Middleware around a turn. Guardrails run in order, each on what the one before returned, and
 * before anything is stored. Any hook may throw {@link Blocked}.
 */
export interface Guardrail {
  /** Rewrites the user's message. */
  input?(text: string, context: GuardContext): string | Promise<string>;
  /** Rewrites the model's words. With this hook, a stream holds each reply until it is whole. */
  output?(text: string, context: GuardContext): string | Promise<string>;
  /** Looks at a call before it runs. Returns `{ ask: reason }` to wait for a person's decision. */
  toolCall?(
    call: GuardedCall,
    context: GuardContext,
  ): { ask: string } | void | Promise<{ ask: string } | void>;
  /** Rewrites what the model is told of a call. */
  toolResult?(
    text: string,
    context: GuardContext & { call: GuardedCall },
  ): string | Promise<string>;
}

/** Thrown by a guardrail to refuse something. Its message is said in that thing's place. */
export class Blocked extends Error {
  /** The class's name. */
  override name = "Blocked";
}

/** Passes a text through each guardrail. A refusal ends the chain. */
export async function screen(
  guardrails: Guardrail[],
  text: string,
  hook: (guardrail: Guardrail, text: string) => string | undefined | Promise<string>,
): Promise<{ text: string; blocked: boolean }> {
  try {
    for (const guardrail of guardrails) text = await hook(guardrail, text) ?? text;
    return { text, blocked: false };
  } catch (error) {
    if (error instanceof Blocked) return { text: error.message, blocked: true };
    throw error;
  }
}
