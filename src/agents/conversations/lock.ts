import { setTimeout as sleep } from "node:timers/promises";
import { untilAborted } from "../abort.ts";
import type { ConversationStore } from "./store.ts";

const POLL_MS = 50;

/** The sole right to write to a conversation. */
export interface Lock extends AsyncDisposable {
  /** Aborts if this process stalls for so long that its lease runs out. */
  lost: AbortSignal;
  append(record: string): Promise<void>;
}

/** The last turn in line for each conversation. Within a process, turns go in order of arrival. */
const queues = new WeakMap<ConversationStore, Map<string, Promise<unknown>>>();

/** Waits for a conversation's lock, and renews it until it is disposed. */
export async function acquire(
  store: ConversationStore,
  key: string,
  leaseMs: number,
  signal: AbortSignal,
): Promise<Lock> {
  await using cleanup = new AsyncDisposableStack();
  const queue = queues.getOrInsertComputed(store, () => new Map());
  const ahead = queue.get(key) ?? Promise.resolve();
  const { promise: finished, resolve: finish } = Promise.withResolvers<void>();
  const mine: Promise<unknown> = ahead.then(() => finished)
    .then(() => queue.get(key) === mine && queue.delete(key));
  queue.set(key, mine);
  cleanup.defer(finish);
  await untilAborted(ahead, signal);

  const lease = { key, holder: crypto.randomUUID(), ms: leaseMs };
  while (!await store.lock(lease)) await untilAborted(sleep(POLL_MS), signal);
  // A lock that cannot be freed expires by itself, so that is no reason to fail a finished turn.
  cleanup.defer(() => store.unlock(lease).catch(() => {}));

  const lost = new AbortController();
  async function append(record?: string): Promise<void> {
    if (await store.append(lease, record)) return;
    lost.abort(new Error("The turn lost its lock on the conversation. Resume the conversation."));
    throw lost.signal.reason;
  }
  // If the store is down, the next record's write will say so.
  const heartbeat = setInterval(() => append().catch(() => {}), leaseMs / 3);
  cleanup.defer(() => clearInterval(heartbeat));

  const held = cleanup.move();
  return { lost: lost.signal, append, [Symbol.asyncDispose]: () => held.disposeAsync() };
}
