import type { Lock } from "./conversations/lock.ts";
import { encode, type Entry, type Outcome } from "./conversations/entries.ts";
import { type Call, isBelow, type Transcript } from "./conversations/transcript.ts";
import type { GuardContext } from "./guardrails/guardrail.ts";
import type { AgentEvent, FinishedCall, TurnResult } from "./results.ts";

/** How a call ended, with what is reported but not stored. */
export type Ending = Outcome & Pick<FinishedCall, "result" | "error">;

const IN_DOUBT = "It may or may not have taken effect. Do not repeat it: tell the user.";

/** What an agent and its specialists share while they hold a conversation. */
export class Turn {
  readonly toolCalls: FinishedCall[] = [];
  readonly usage: TurnResult["usage"] = { steps: 0, inputTokens: 0, outputTokens: 0 };

  constructor(
    readonly who: GuardContext,
    readonly transcript: Transcript,
    private readonly lock: Lock,
    readonly signal: AbortSignal,
    /** Set when the caller streams. */
    readonly emit?: (event: AgentEvent) => void,
  ) {}

  async record(entry: Entry): Promise<void> {
    await this.lock.append(encode(entry));
    this.transcript.add(entry);
  }

  async finish({ id, tool, args }: Call, { status, text, ref, ...rest }: Ending): Promise<void> {
    await this.record({ type: "result", call: id, tool, status, text, ref });
    const finished = { id, tool, args, status, text, ...rest };
    this.toolCalls.push(finished);
    this.emit?.({ type: "tool_result", ...finished });
  }

  /** The ending of a call that gave no answer. If it began a side effect, nobody knows of that. */
  failure({ id }: Call, cause: string): Ending {
    return this.transcript.mayHaveActed(id)
      ? { status: "unknown", text: `${cause} ${IN_DOUBT}` }
      : { status: "error", text: cause };
  }

  /** Closes the side effects that a dead process began. Other open calls are safe to run again. */
  async recover(): Promise<void> {
    for (const call of this.transcript.openCalls()) {
      if (!this.transcript.find("started", call.id)) continue;
      await this.finish(call, this.failure(call, "The call was interrupted."));
    }
  }

  /** Closes the open calls in a thread and below it, which nothing will come back to. */
  async abandon(thread: string, cause: string): Promise<void> {
    for (const call of this.transcript.openCalls()) {
      if (isBelow(call.id, thread)) await this.finish(call, this.failure(call, cause));
    }
  }

  /** Records decisions. Repeating one is harmless, as when a button is pressed twice. */
  async decide(approve: string[], deny: string[]): Promise<void> {
    const waiting = new Set(this.transcript.approvals().map(({ id }) => id));
    const fresh = [...new Set([...approve, ...deny])].filter((id) => {
      if (approve.includes(id) && deny.includes(id)) {
        throw new RangeError(`The call ${id} cannot be both approved and denied.`);
      }
      if (waiting.has(id)) return true;
      if (this.transcript.find("decided", id)?.approved === approve.includes(id)) return false;
      throw new RangeError(`No call with the id ${id} is waiting for a decision.`);
    });
    for (const call of fresh) {
      await this.record({ type: "decided", call, approved: approve.includes(call) });
    }
  }
}
