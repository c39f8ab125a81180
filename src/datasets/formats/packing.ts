import { setImmediate } from "node:timers/promises";
import { LimitError } from "../geojson.ts";

/**
 * Long lists cross from the worker as pieces of JSON. A structured clone would take three times as
 * long, and would hold up the main thread for all of it.
 */

const ITEMS_PER_PIECE = 2_000;
/** Each row repeats its column names, so a table can grow far beyond its file. */
const MAX_CHARACTERS = 2 ** 30;

export function pack(items: unknown[]): string[] {
  const pieces: string[] = [];
  for (let start = 0, characters = 0; start < items.length; start += ITEMS_PER_PIECE) {
    pieces.push(JSON.stringify(items.slice(start, start + ITEMS_PER_PIECE)));
    characters += pieces.at(-1)!.length;
    if (characters > MAX_CHARACTERS) {
      throw new LimitError("The table is too large to keep. Remove columns or split the file.");
    }
  }
  return pieces;
}

export async function unpack<Item>(pieces: string[], signal: AbortSignal): Promise<Item[]> {
  const items: Item[] = [];
  for (const piece of pieces) {
    if (items.length > 0) await setImmediate();
    signal.throwIfAborted();
    items.push(...JSON.parse(piece));
  }
  return items;
}
