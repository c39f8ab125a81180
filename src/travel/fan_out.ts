import { ToolError } from "../errors.ts";
import type { Job } from "./job.ts";

/** Enough to keep the fastest API at its rate limit; the pacer holds back the rest. */
const IN_FLIGHT = 20;

/**
 * Runs one request per item, in parallel. A failure stops new ones from starting, but what was
 * paid for is kept: missing answers are undefined and the result is marked partial. It throws only
 * when there is nothing to keep, that is, no answer here and no `earlier` one.
 */
export async function fanOut<Item, Answer>(
  { notes, signal }: Job,
  items: readonly Item[],
  request: (item: Item) => Promise<Answer>,
  { earlier = false } = {},
): Promise<(Answer | undefined)[]> {
  const answers = Array<Answer | undefined>(items.length).fill(undefined);
  const queue = items.entries();
  let answered = 0;
  let failure: unknown;

  const drain = async (): Promise<void> => {
    for (const [index, item] of queue) {
      try {
        answers[index] = await request(item);
        answered++;
      } catch (error) {
        failure ??= error;
      }
      if (failure) return;
    }
  };
  await Promise.all(Array.from({ length: Math.min(IN_FLIGHT, items.length) }, drain));

  signal.throwIfAborted();
  if (!failure) return answers;
  if (!(failure instanceof ToolError) || (answered === 0 && !earlier)) throw failure;
  notes.partial = true;
  notes.warn(
    `Partial result: ${items.length - answered} of ${items.length} requests failed or were not ` +
      `sent. ${failure.message}`,
  );
  return answers;
}

export function indexes(length: number, first = 0): number[] {
  return Array.from({ length }, (_, index) => first + index);
}

/** Consecutive slices of at most `size` items, each repeating `overlap` items of the last. */
export function slices<T>(items: readonly T[], size: number, overlap = 0): T[][] {
  return Array.from(
    { length: sliceCount(items.length, size, overlap) },
    (_, index) => items.slice(index * (size - overlap), index * (size - overlap) + size),
  );
}

export function sliceCount(length: number, size: number, overlap = 0): number {
  return Math.max(0, Math.ceil((length - overlap) / (size - overlap)));
}
