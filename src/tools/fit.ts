import { REF_LENGTH } from "../datasets/datasets.ts";
import { ToolError } from "../errors.ts";
import { clip } from "../format.ts";
import { feature } from "../geo/parts.ts";
import type { Feature } from "../geo/types.ts";
import type { CommonFields, Overflow } from "./tool.ts";

type Result = Record<string, unknown> & CommonFields;

/** Geometry that nobody asked for may take this share of the budget; the ref carries it free. */
const UNASKED_GEOMETRY_SHARE = 1 / 3;
const LONGEST_CLIPPED_TEXT = 300;

export interface FitOptions {
  maxBytes: number;
  overflow: Overflow;
  wantsGeometry: boolean;
  render(result: Result): string;
  saveTable(title: string, rows: Feature[]): Promise<string>;
}

/** Trims a result until its JSON and its text both fit, and says what was left out and where. */
export async function fit(whole: Result, options: FitOptions): Promise<Result> {
  const { maxBytes, overflow: { geometry = [], details = [] }, wantsGeometry } = options;
  const fits = (result: Result, limit = maxBytes): boolean =>
    !surelyExceeds(result, limit) && byteLength(JSON.stringify(result)) < limit &&
    byteLength(options.render(result)) < limit;

  let result = whole;
  let trimmed = whole;
  const dropped = new Set<string>();
  for (const path of [...geometry, ...details]) {
    const share = geometry.includes(path) && !wantsGeometry ? UNASKED_GEOMETRY_SHARE : 1;
    if (fits(result, maxBytes * share) || valuesAt(trimmed, path).length === 0) continue;
    dropped.add(fieldName(path));
    trimmed = update(trimmed, path, () => undefined);
    result = withWarnings(trimmed, [
      `Left out for size: ${
        [...dropped].join(", ")
      }. The ref has it all; pass that to other tools.`,
    ]);
  }
  if (fits(result)) return result;

  const shortened = await cutLists(result, 1, fits, options) ??
    await cutLists(clipTexts(result), 0, fits, options);
  if (shortened) return shortened;
  throw new ToolError(
    `The result does not fit in ${maxBytes} bytes. Ask for less, or have the operator raise ` +
      `--max-result-bytes.${whole.ref ? ` It is stored as ${whole.ref}.` : ""}`,
  );
}

/** Cuts every list to one length, the greatest that fits, so that no list crowds out another. */
async function cutLists(
  result: Result,
  fewest: number,
  fits: (result: Result) => boolean,
  { maxBytes, overflow: { rows = [], tables = [] }, saveTable }: FitOptions,
): Promise<Result | undefined> {
  const lists = [...rows, ...tables, "resolved", "warnings"].map((path, index) => {
    const values = valuesAt(result, path).filter(Array.isArray);
    const length = values.reduce((most, list) => Math.max(most, list.length), 0);
    const inRef = rows.includes(path);
    // A table is stored only once it is known to be cut; until then a stand-in takes up its room.
    const ref = inRef ? result.ref : String(index).padEnd(REF_LENGTH);
    return { path, values, length, inRef, ref };
  });
  const cutTo = (kept: number): Result => {
    const cut = lists.filter(({ length }) => length > kept);
    const slice = (list: unknown): unknown => Array.isArray(list) ? list.slice(0, kept) : list;
    const notes = Map.groupBy(cut, ({ ref }) => ref).entries().map(([ref, group]) => {
      const sizes = group.map(({ path, length }) => `${length} ${fieldName(path)}`);
      return `Showing the first ${kept} of ${[...new Set(sizes)].join(", ")}. ` +
        `All are in ${ref}: page through it with read_data_tool.`;
    });
    return withWarnings(cut.reduce((sofar, { path }) => update(sofar, path, slice), result), [
      ...notes,
    ]);
  };

  if (!fits(cutTo(fewest))) return undefined;
  let [kept, tooMany] = [fewest, maxBytes / 2];
  while (tooMany - kept > 1) {
    const middle = Math.floor((kept + tooMany) / 2);
    if (fits(cutTo(middle))) kept = middle;
    else tooMany = middle;
  }
  for (const list of lists.filter(({ inRef, length }) => !inRef && length > kept)) {
    list.ref = await saveTable(fieldName(list.path), toRows(list.values));
  }
  return cutTo(kept);
}

function toRows(lists: unknown[][]): Feature[] {
  return lists.flatMap((list, index) =>
    list.map((item) =>
      feature(null, {
        ...lists.length > 1 && { list: index + 1 },
        ...typeof item === "object" && !Array.isArray(item) ? item : { value: item },
      })
    )
  );
}

function clipTexts(result: Result): Result {
  const shorten = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? clip(value, LONGEST_CLIPPED_TEXT) : value;
  return withWarnings(JSON.parse(JSON.stringify(result, shorten)), [
    "Long values are cut short at “…”.",
  ]);
}

function withWarnings(result: Result, warnings: string[]): Result {
  return { ...result, warnings: [...result.warnings ?? [], ...warnings] };
}

function fieldName(path: string): string {
  return path.split(".").findLast((key) => key !== "*")!;
}

function valuesAt(root: unknown, path: string): unknown[] {
  return path.split(".").reduce(
    (values, key) =>
      values.flatMap((value) => key === "*" ? value : [Object(value)[key]])
        .filter((value) => value !== undefined && value !== null),
    [root],
  );
}

/** A copy with the values at `path` changed. The original is shared with the stored dataset. */
function update<T>(root: T, path: string, change: (value: unknown) => unknown): T {
  const visit = (value: unknown, [key, ...rest]: string[]): unknown => {
    if (value === undefined || value === null) return value;
    if (key === undefined) return change(value);
    if (Array.isArray(value)) return value.map((item) => visit(item, rest));
    return { ...value, [key]: visit(Object(value)[key], rest) };
  };
  return visit(root, path.split(".")) as T;
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** Spares a large result from being serialised just to learn that it is large. */
function surelyExceeds(root: unknown, limit: number): boolean {
  let values = 0;
  const visit = (value: unknown): boolean =>
    (value !== undefined && ++values > limit / 2) ||
    (typeof value === "object" && value !== null &&
      (Array.isArray(value) ? value : Object.values(value)).some(visit));
  return visit(root);
}
