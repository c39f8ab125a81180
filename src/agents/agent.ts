import type { ModelMessage } from "ai";
import { quote } from "../format.ts";
import { requireCounts, requireText } from "./checks.ts";
import { MAIN_THREAD, readRecent } from "./conversations/entries.ts";
import { acquire } from "./conversations/lock.ts";
import { memoryStore } from "./conversations/memory.ts";
import type { ConversationStore } from "./conversations/store.ts";
import { Transcript } from "./conversations/transcript.ts";
import { runThread } from "./loop.ts";
import type { AgentEvent, Approval, TurnResult } from "./results.ts";
import { type Role, type RoleOptions, type Specialist, toRole, toSpecialist } from "./role.ts";
import { Turn } from "./turn.ts";

/** An agent, and where its conversations are kept. */
export interface AgentOptions extends RoleOptions {
  /** Memory, by default. */
  store?: ConversationStore;
  /** How long a conversation stays locked after its process dies. 15 seconds by default. */
  leaseMs?: number;
}

/** Whose conversation it is, and how to stop. */
export interface TurnOptions {
  /** Tenants share no conversations, refs or rate limits. */
  tenant?: string;
  /** Cancels the turn, or the wait for an earlier one. */
  signal?: AbortSignal;
}

/** A person's answers to the calls that wait, by their ids. */
export interface Decisions {
  /** Calls to run. */
  approve?: string[];
  /** Calls to refuse. */
  deny?: string[];
}

const LONGEST_MESSAGE = 1_000_000;
const NEVER = new AbortController().signal;

/** A model, its tools and guardrails, and the conversations that it holds. */
export class Agent {
  readonly #role: Role;
  readonly #store: ConversationStore;
  readonly #leaseMs: number;

  /**
   * Checks the options, and calls nothing.
   *
   * @throws {ConfigError} For a limit below 1, or a tool name that is taken or malformed.
   */
  constructor({ store = memoryStore(), leaseMs = 15_000, ...role }: AgentOptions) {
    requireCounts({ leaseMs });
    this.#role = toRole(role);
    this.#store = store;
    this.#leaseMs = leaseMs;
  }

  /**
   * Answers a message, after any turn that is already running in the conversation. Calls that
   * were still waiting for a decision are dropped.
   *
   * @throws If the model or the store fails. {@link resume} carries on from there.
   */
  run(conversationId: string, message: string, options: TurnOptions = {}): Promise<TurnResult> {
    // Anything but text, say from a request's body, must never be taken for decisions.
    return this.#turn(conversationId, typeof message === "string" ? message : "", options);
  }

  /**
   * Carries on the last turn, after decisions, a failure, a cancellation or a restart.
   *
   * @throws {RangeError} For a decision on a call that is not waiting, or an empty conversation.
   */
  resume(
    conversationId: string,
    decisions: Decisions = {},
    options: TurnOptions = {},
  ): Promise<TurnResult> {
    return this.#turn(conversationId, decisions, options);
  }

  /**
   * {@link run} or {@link resume}, as events. Leaving the stream early cancels the turn.
   *
   * Anything but a string is taken for decisions, so check what came in a request's body.
   */
  stream(
    conversationId: string,
    input: string | Decisions,
    { tenant, signal = NEVER }: TurnOptions = {},
  ): ReadableStream<AgentEvent> {
    const left = new AbortController();
    const options = { tenant, signal: AbortSignal.any([signal, left.signal]) };
    let running: Promise<void>;
    return new ReadableStream({
      start: (controller) => {
        const emit = (event: AgentEvent): void => {
          if (!left.signal.aborted) controller.enqueue(event);
        };
        running = this.#turn(conversationId, input, options, emit).then((result) => {
          emit({ type: "stop", ...result });
          if (!left.signal.aborted) controller.close();
        }, (error) => controller.error(error));
      },
      cancel() {
        left.abort();
        return running;
      },
    });
  }

  /** The calls that wait for a decision, even from before a restart. */
  async approvals(conversationId: string, options: TurnOptions = {}): Promise<Approval[]> {
    return (await this.#read(keyOf(conversationId, options), 1)).approvals();
  }

  /** The latest whole turns that fit in `limit` messages, as the model is shown them. */
  async history(
    conversationId: string,
    { limit = this.#role.maxMessages, ...options }: TurnOptions & { limit?: number } = {},
  ): Promise<ModelMessage[]> {
    requireCounts({ limit });
    return (await this.#read(keyOf(conversationId, options), limit)).messages(MAIN_THREAD, limit);
  }

  /** Deletes a conversation and its specialists' sub-conversations, once no turn is running. */
  async forget(conversationId: string, options: TurnOptions = {}): Promise<void> {
    const key = keyOf(conversationId, options);
    await using _lock = await acquire(this.#store, key, this.#leaseMs, options.signal ?? NEVER);
    await this.#store.clear(key);
  }

  /**
   * This agent as a tool for another. Each call is a fresh sub-conversation that sees only its
   * task, is kept in the caller's store, and passes the caller's guardrails as well as its own.
   */
  asTool(name: string, description: string): Specialist {
    return toSpecialist(this.#role, name, description);
  }

  async #read(key: string, maxMessages: number): Promise<Transcript> {
    return new Transcript(await readRecent(this.#store, key, maxMessages));
  }

  async #turn(
    conversationId: string,
    input: string | Decisions,
    { tenant = "default", signal = NEVER }: TurnOptions,
    emit?: (event: AgentEvent) => void,
  ): Promise<TurnResult> {
    const key = keyOf(conversationId, { tenant });
    const message = typeof input === "string" ? input : undefined;
    if (message !== undefined) requireText("A message", message, LONGEST_MESSAGE);

    await using lock = await acquire(this.#store, key, this.#leaseMs, signal).catch((error) => {
      if (!signal.aborted) throw error;
    }) ?? undefined;
    if (!lock || signal.aborted) {
      const usage = { steps: 0, inputTokens: 0, outputTokens: 0 };
      return { text: "", stopReason: "cancelled", approvals: [], toolCalls: [], usage };
    }

    const transcript = await this.#read(key, this.#role.maxMessages);
    const who = { tenant, conversationId };
    const turn = new Turn(who, transcript, lock, AbortSignal.any([signal, lock.lost]), emit);
    if (typeof input !== "string") {
      if (transcript.current("user").length === 0) {
        throw new RangeError(`There is no conversation ${quote(conversationId)} to resume.`);
      }
      await turn.decide(input.approve ?? [], input.deny ?? []);
    }
    await turn.recover();
    const stop = await runThread(turn, this.#role, MAIN_THREAD, message);
    lock.lost.throwIfAborted();
    const { toolCalls, usage } = turn;
    return { ...stop, approvals: transcript.approvals(), toolCalls, usage };
  }
}

/** JSON keeps every pair of tenant and id distinct, whatever characters they hold. */
function keyOf(conversationId: string, { tenant = "default" }: TurnOptions): string {
  requireText("A tenant", tenant);
  requireText("A conversation id", conversationId);
  return JSON.stringify([tenant, conversationId]);
}
