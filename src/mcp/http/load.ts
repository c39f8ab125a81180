import { tryLater } from "./refusal.ts";

/** What a message counts for however small it is: a caller gets 256 at once, the server 1,024. */
export const MESSAGE_WEIGHT = 256 * 1024;

const MAX_PER_CALLER = 256 * MESSAGE_WEIGHT;
const MAX_IN_ALL = 4 * MAX_PER_CALLER;

/** One request's part of the load. */
export interface Share {
  /** Raises it to this many bytes, or refuses the request. */
  growTo(bytes: number): void;
  release(): void;
}

/** The requests under way, weighed in bytes, so that one limit bounds their number and size. */
export class Load {
  readonly #byCaller = new Map<string, number>();
  #total = 0;

  admit(caller: string): Share {
    let held = 0;
    const add = (bytes: number): void => {
      const own = (this.#byCaller.get(caller) ?? 0) + bytes;
      if (own > MAX_PER_CALLER) throw tryLater(429, "You have too many requests under way.");
      if (this.#total + bytes > MAX_IN_ALL) throw tryLater(503, "The server is busy.");
      if (own === 0) this.#byCaller.delete(caller);
      else this.#byCaller.set(caller, own);
      this.#total += bytes;
      held += bytes;
    };
    add(MESSAGE_WEIGHT);
    return { growTo: (bytes) => add(Math.max(0, bytes - held)), release: () => add(-held) };
  }
}
