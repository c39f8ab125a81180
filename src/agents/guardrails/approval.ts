import type { GuardContext, GuardedCall, Guardrail } from "./guardrail.ts";

/** Holds calls until a person decides. By default, every call to a tool with side effects. */
export function requireApproval(
  when: (call: GuardedCall, context: GuardContext) => boolean | Promise<boolean> = (call) =>
    call.sideEffects,
): Guardrail {
  return {
    toolCall: async (call, context) =>
      await when(call, context) ? { ask: `${call.tool} needs approval.` } : undefined,
  };
}
