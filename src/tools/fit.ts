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
/** Warnings outrank rows: so many stay, however short the other lists become. */
const WARNINGS_KEPT = 5;

export interface FitOptions {
  maxBytes: number;
  overflow: Overflow;
  wantsGeometry: boolean;
  render(result: Result): string;
  saveTable(title: string, rows: Feature[]): Promise<string>;
}

/** A result on its way to fitting. Its notices say what it lost, and are never cut themselves. */
interface Draft {
  result: Result;
  notices: string[];
}

/** Trims a result until its JSON and its text both fit, and says what was left out and where. */
export async function fit(whole: Result, options: FitOptions): Promise<Result> {
  const { maxBytes, overflow: { geometry = [], details = [] }, wantsGeometry, render } = options;
  const fits = (draft: Draft, limit = maxBytes): boolean => {
    const result = finish(draft);
    return jsonFits(result, limit) && byteLength(render(result)) < limit;
  };

  let draft: Draft = { result: whole, notices: [] };
  const dropped = new Set<string>();
  for (const path of [...geometry, ...details]) {
    const share = geometry.includes(path) && !wantsGeometry ? UNASKED_GEOMETRY_SHARE : 1;
    if (valuesAt(draft.result, path).length === 0 || fits(draft, maxBytes * share)) continue;
    const names = [...dropped.add(fieldName(path))].join(", ");
    draft = {
      result: update(draft.result, path, () => undefined),
      notices: [`Left out for size: ${names}. The ref has it all; pass that to other tools.`],
    };
  }
  if (fits(draft)) return finish(draft);

  const shortened = await cutLists(draft, 1, fits, options) ??
    await cutLists(draft = clipTexts(draft), 1, fits, options) ??
    await cutLists(draft, 0, fits, options);
  if (shortened) return finish(shortened);
  throw new ToolError(
    `The result does not fit in ${maxBytes} bytes. Ask for less, or have the operator raise ` +
      `--max-result-bytes.${whole.ref ? ` It is stored as ${whole.ref}.` : ""}`,
  );
}

function finish({ result, notices }: Draft): Result {
  if (notices.length === 0) return result;
  return { ...result, warnings: [...result.warnings ?? [], ...notices] };
}

/** Cuts every list to one length, the greatest that fits, so that no list crowds out another. */
async function cutLists(
  { result, notices }: Draft,
  fewest: 0 | 1,
  fits: (draft: Draft) => boolean,
  { maxBytes, overflow: { rows = [], tables = [] }, saveTable }: FitOptions,
): Promise<Draft | undefined> {
  const lists = [...rows, ...tables, "resolved", "warnings"].map((path, index) => {
    const values = valuesAt(result, path).filter(Array.isArray);
    const length = values.reduce((most, list) => Math.max(most, list.length), 0);
    const floor = path === "warnings" ? WARNINGS_KEPT * fewest : 0;
    const inRef = rows.includes(path);
    // A table is stored only once it is known to be cut; until then a stand-in takes up its room.
    const ref = inRef ? result.ref : String(index).padEnd(REF_LENGTH);
    return { path, values, length, floor, inRef, ref };
  });
  const longerThan = (kept: number): typeof lists =>
    lists.filter(({ length, floor }) => length > Math.max(kept, floor));
  const cutTo = (kept: number): Draft => {
    const draft = { result, notices: [...notices] };
    for (const [ref, group] of Map.groupBy(longerThan(kept), ({ ref }) => ref)) {
      const shown = Math.max(kept, group[0]!.floor);
      const slice = (list: unknown): unknown => Array.isArray(list) ? list.slice(0, shown) : list;
      for (const { path } of group) draft.result = update(draft.result, path, slice);
      const sizes = new Set(group.map(({ path, length }) => `${length} ${fieldName(path)}`));
      draft.notices.push(
        `Showing the first ${shown} of ${[...sizes].join(", ")}. ` +
          `All are in ${ref}: page through it with read_data_tool.`,
      );
    }
    return draft;
  };

  if (!fits(cutTo(fewest))) return undefined;
  let [kept, tooMany]: [number, number] = [fewest, maxBytes / 2];
  while (tooMany - kept > 1) {
    const middle = Math.floor((kept + tooMany) / 2);
    if (fits(cutTo(middle))) kept = middle;
    else tooMany = middle;
  }
  for (const list of longerThan(kept).filter(({ inRef }) => !inRef)) {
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

function clipTexts(draft: Draft): Draft {
  let clipped = false;
  const shorten = (_key: string, value: unknown): unknown => {
    if (typeof value !== "string" || value.length <= LONGEST_CLIPPED_TEXT) return value;
    clipped = true;
    return clip(value, LONGEST_CLIPPED_TEXT);
  };
  const result = JSON.parse(JSON.stringify(draft.result, shorten));
  if (!clipped) return draft;
  return { result, notices: [...draft.notices, "Long values are cut short at “…”."] };
}

function fieldName(path: string): string {
  return path.split(".").findLast((key) => key !== "*")!;
}

function valuesAt(root: unknown, path: string): unknown[] {
  return path.split(".").reduce(
    (values, key) =>
      values.flatMap((value) => key === "*" ? Object.values(Object(value)) : [Object(value)[key]])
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
    const keys = key === "*" ? Object.keys(value) : [key];
    return { ...value, ...Object.fromEntries(keys.map((k) => [k, visit(Object(value)[k], rest)])) };
  };
  return visit(root, path.split(".")) as T;
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** Values are counted first, which spares a large one from being serialised to learn its size. */
export function jsonFits(root: unknown, limit: number): boolean {
  let values = 0;
  const overflows = (value: unknown): boolean =>
    (value !== undefined && ++values > limit / 2) ||
    (typeof value === "object" && value !== null &&
      (Array.isArray(value) ? value : Object.values(value)).some(overflows));
  return !overflows(root) && byteLength(JSON.stringify(root)) < limit;
}
