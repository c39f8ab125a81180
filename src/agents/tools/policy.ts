import { setTimeout as sleep } from "node:timers/promises";
import { formatSeconds } from "../../format.ts";
import type { ToolResult } from "../../tools/tool.ts";
import { untilAborted } from "../abort.ts";
import { requireCounts } from "../checks.ts";
import { type AgentTool, type CallContext, refusal } from "./tool.ts";

/** At most so many calls to one tool in any window, counted in this process. */
export interface RateLimit {
  /** The calls allowed. */
  calls: number;
  /** The window. */
  perMs: number;
  /** Counts all tenants together. By default each has its own allowance. */
  shared?: boolean;
}

/** How tools are grouped and run. */
export interface ToolPolicy {
  /** Groups to select them by. */
  tags?: string[];
  /** The time allowed for each attempt. Two minutes by default. */
  timeoutMs?: number;
  /** Further attempts after a time-out or an unexpected error. None by default. */
  retries?: number;
  /** Repeating a call does no harm. Without this, a tool with side effects is never retried. */
  idempotent?: boolean;
  /** Calls beyond it are refused, and the model is told when to try again. */
  rateLimit?: RateLimit;
}

const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 5_000;

export function withPolicy(tool: AgentTool, policy: ToolPolicy): AgentTool {
  const { tags = [], timeoutMs = 120_000, idempotent = false, rateLimit } = policy;
  const retries = tool.sideEffects && !idempotent ? 0 : policy.retries ?? 0;
  requireCounts({ retries: policy.retries ?? 0 }, 0);
  requireCounts({ timeoutMs, ...rateLimit && { calls: rateLimit.calls, perMs: rateLimit.perMs } });
  const admit = rateLimit && limiter(rateLimit);

  async function attempt(args: Record<string, unknown>, context: CallContext): Promise<ToolResult> {
    const deadline = new AbortController();
    const timer = setTimeout(() => {
      deadline.abort(new DOMException(`Timed out after ${timeoutMs} ms.`, "TimeoutError"));
    }, timeoutMs);
    const signal = AbortSignal.any([context.signal, deadline.signal]);
    try {
      return await untilAborted(tool.call(args, { ...context, signal }), signal);
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    ...tool,
    tags: [...tool.tags, ...tags],
    async call(args, context) {
      const waitMs = admit?.(context.tenant);
      if (waitMs) {
        const wait = formatSeconds(Math.ceil(waitMs / 1000));
        return refusal(`${tool.name} has reached its rate limit. Try again in ${wait}.`);
      }
      for (let failures = 0;; failures++) {
        try {
          return await attempt(args, context);
        } catch (error) {
          if (failures >= retries || context.signal.aborted) throw error;
          const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** failures, LONGEST_BACKOFF_MS);
          await sleep(backoff * (0.5 + Math.random()), undefined, { signal: context.signal });
        }
      }
    },
  };
}

/** Returns a function that counts a call and gives 0, or gives the time until there is room. */
function limiter({ calls, perMs, shared }: RateLimit): (tenant: string) => number {
  /** When each tenant's recent calls stop counting. The tenant who called last comes last. */
  const lanes = new Map<string, number[]>();
  return (tenant) => {
    const now = Date.now();
    for (const [key, ends] of lanes) {
      if (ends.at(-1)! > now) break;
      lanes.delete(key);
    }
    const key = shared ? "" : tenant;
    const ends = (lanes.get(key) ?? []).filter((end) => end > now);
    if (ends.length >= calls) return ends[0]! - now;
    lanes.delete(key);
    lanes.set(key, [...ends, now + perMs]);
    return 0;
  };
}
