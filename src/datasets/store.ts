import { ToolError } from "../errors.ts";

/** How long a value outlives its last use. */
export const STORE_TTL_MS = 60 * 60 * 1000;

/** Where refs live. Values are plain JSON data that nobody changes once stored. */
export interface Store {
  /** The value, if this owner stored it and it is still there. Renews its expiry. */
  get(owner: string, key: string): Promise<unknown>;
  /** Keeps a value for its owner alone, until an hour after its last use. */
  set(owner: string, key: string, value: unknown): Promise<void>;
}

interface Entry {
  value: unknown;
  bytes: number;
  expires: number;
}

/** One owner's entries, least recently used first. */
interface Shelf {
  entries: Map<string, Entry>;
  bytes: number;
}

export const MAX_ENTRIES_PER_OWNER = 2_000;
const SWEEP_INTERVAL_MS = 60_000;

export function tooLargeToKeep(): ToolError {
  return new ToolError("The result is too large to keep. Use less data.");
}

/** The default store. When it is full, whoever holds the most gives way. */
export class MemoryStore implements Store {
  readonly #shelves = new Map<string, Shelf>();
  #bytes = 0;
  #sweeper: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly maxBytes: number = 2 ** 30) {}

  get(owner: string, key: string): Promise<unknown> {
    const entries = this.#shelves.get(owner)?.entries;
    const entry = entries?.get(key);
    if (!entries || !entry || entry.expires <= Date.now()) return Promise.resolve(undefined);
    entries.delete(key);
    entries.set(key, { ...entry, expires: Date.now() + STORE_TTL_MS });
    return Promise.resolve(entry.value);
  }

  set(owner: string, key: string, value: unknown): Promise<void> {
    const bytes = weigh(value);
    const shelf = this.#shelves.get(owner) ?? { entries: new Map(), bytes: 0 };
    // Others give way to one owner for half of the store at most.
    const room = Math.max(this.maxBytes / 2, this.maxBytes - this.#bytes + shelf.bytes);
    if (bytes > room) return Promise.reject(tooLargeToKeep());
    this.#shelves.set(owner, shelf);
    if (shelf.entries.size >= MAX_ENTRIES_PER_OWNER) this.#evictOldest(shelf);
    while (this.#bytes + bytes > this.maxBytes) {
      const load = (other: Shelf): number =>
        other.bytes + (other === shelf && other.bytes > 0 ? bytes : 0);
      this.#evictOldest(this.#shelves.values().reduce((a, b) => load(a) >= load(b) ? a : b));
    }
    shelf.entries.set(key, { value, bytes, expires: Date.now() + STORE_TTL_MS });
    shelf.bytes += bytes;
    this.#bytes += bytes;
    this.#scheduleSweep();
    return Promise.resolve();
  }

  #evictOldest(shelf: Shelf): void {
    for (const [key, { bytes }] of shelf.entries.entries().take(1)) {
      shelf.entries.delete(key);
      shelf.bytes -= bytes;
      this.#bytes -= bytes;
    }
  }

  /** Expired results leave memory even when no further call comes. */
  #scheduleSweep(): void {
    if (this.#sweeper !== undefined || this.#shelves.size === 0) return;
    this.#sweeper = setTimeout(() => {
      for (const [owner, shelf] of this.#shelves) {
        for (const { expires } of shelf.entries.values()) {
          if (expires > Date.now()) break;
          this.#evictOldest(shelf);
        }
        if (shelf.entries.size === 0) this.#shelves.delete(owner);
      }
      this.#sweeper = undefined;
      this.#scheduleSweep();
    }, SWEEP_INTERVAL_MS);
    Deno.unrefTimer(this.#sweeper);
  }
}

/** Roughly the heap that a JSON value takes. */
function weigh(value: unknown): number {
  if (typeof value === "string") return 24 + value.length;
  if (typeof value !== "object" || value === null) return 8;
  let bytes = 48;
  if (!Array.isArray(value)) {
    for (const key in value) bytes += weigh((value as Record<string, unknown>)[key]);
  } else {
    // Most items are coordinates, and a call would box each one.
    for (let i = 0; i < value.length; i++) {
      bytes += typeof value[i] === "number" ? 8 : weigh(value[i]);
    }
  }
  return bytes;
}
