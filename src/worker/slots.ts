import { ToolError } from "../errors.ts";

const MAX_WAITING_PER_OWNER = 16;
const MAX_WAITING = 128;

/** Shares out a fixed number of places. Owners take turns, and none may hold them all. */
export class Slots {
  readonly #holders: string[] = [];
  /** In the order of the owners' turns. */
  readonly #waiting = new Map<string, Set<() => void>>();

  constructor(private readonly size: number) {}

  /** Waits for a place, which must then be given back with {@link release}. */
  async take(owner: string, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    const own = this.#waiting.get(owner) ?? new Set();
    const total = this.#waiting.values().reduce((sum, queue) => sum + queue.size, 0);
    // A full queue still admits an owner who has nothing in it, up to a point.
    if (own.size >= MAX_WAITING_PER_OWNER || total >= MAX_WAITING * (own.size > 0 ? 1 : 2)) {
      throw new ToolError(
        "Too many large computations are waiting. Retry when some have finished.",
      );
    }
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const leave = () => own.delete(resolve) && reject(signal!.reason);
    signal?.addEventListener("abort", leave);
    this.#waiting.set(owner, own.add(resolve));
    this.#admit();
    await promise.finally(() => signal?.removeEventListener("abort", leave));
  }

  release(owner: string): void {
    this.#holders.splice(this.#holders.indexOf(owner), 1);
    this.#admit();
  }

  #admit(): void {
    for (const [owner, queue] of this.#waiting) {
      if (this.#holders.length === this.size) return;
      if (this.#holders.filter((holder) => holder === owner).length === this.size - 1) continue;
      this.#waiting.delete(owner);
      const [next] = queue;
      if (!next) continue;
      queue.delete(next);
      this.#waiting.set(owner, queue);
      this.#holders.push(owner);
      next();
    }
  }
}
