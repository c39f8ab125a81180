import { ToolError } from "../errors.ts";
import { count, quote } from "../format.ts";
import { type Dataset, REF_PREFIX } from "./dataset.ts";
import type { Store } from "./store.ts";

/** No look-alike characters, since a model retypes these. */
const ID_ALPHABET = "abcdefghjkmnpqrstuvwxyz023456789";
const ID_LENGTH = 8;

export const REF_LENGTH = REF_PREFIX.length + ID_LENGTH;

export function isRef(value: unknown): value is `mapbox://${string}` {
  return typeof value === "string" && value.trimStart().startsWith("mapbox://");
}

function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(ID_LENGTH));
  return Array.from(bytes, (byte) => ID_ALPHABET[byte % ID_ALPHABET.length]).join("");
}

/** One caller's view of the store. */
export class Datasets {
  constructor(private readonly store: Store, private readonly owner: string) {}

  /** Stores a dataset and returns its ref. */
  async save(dataset: Dataset): Promise<string> {
    const id = newId();
    await this.store.set(this.owner, id, dataset);
    return REF_PREFIX + id;
  }

  /** The dataset behind a ref. `<ref>#2` narrows it to its second feature. */
  async load(ref: string): Promise<Dataset> {
    const [, id, number] = /^mapbox:\/\/ref\/(\w+)(?:#(\d+))?$/.exec(ref.trim()) ?? [];
    if (!id) {
      throw new ToolError(`${quote(ref)} is not a ref. Refs look like ${REF_PREFIX}k3x9a2bc.`);
    }
    const dataset = await this.store.get(this.owner, id) as Dataset | undefined;
    if (!dataset) {
      throw new ToolError(
        `The ref ${quote(ref)} is unknown or has expired. Repeat the call that made it.`,
      );
    }
    if (number === undefined) return dataset;
    const chosen = dataset.features[Number(number) - 1];
    if (!chosen) {
      const size = count(dataset.features.length, "feature");
      throw new ToolError(`${quote(ref)} does not exist: the ref has ${size}, numbered from 1.`);
    }
    // A route keeps its stops; one place of many has no use for the area they were found in.
    const backdrop = dataset.kind === "places" ? undefined : dataset.backdrop;
    return { ...dataset, features: [chosen], backdrop };
  }

  /** Keeps something other than a dataset between calls. No ref can reach it. */
  async stash(value: unknown): Promise<string> {
    const ticket = newId();
    await this.store.set(this.owner, `stash:${ticket}`, value);
    return ticket;
  }

  /** What {@link stash} kept, unless it has expired. */
  recall(ticket: string): Promise<unknown> {
    return this.store.get(this.owner, `stash:${ticket}`);
  }
}
