import { ToolError } from "../errors.ts";
import { count, quote } from "../format.ts";
import { isAmbiguous, isBlank, marksIn, parseNumber } from "./numbers.ts";

/** Filters and sorts, each over one column's values. */

export const OPERATORS = ["=", "!=", "<", "<=", ">", ">=", "contains"] as const;

export type Operator = (typeof OPERATORS)[number];

/** A number and what stands round it, as in $1,200 or 12.5 kg. */
const AMOUNT = /^(\p{Sc}?) ?([-−]?\d[\d.,\s]{0,30}?) ?([\p{L}\p{Sc}%°/]*)$/u;
const LOCAL_DATE = /^\d\d?([./ -])(\d\d?|[a-z]{3,9})\1\d{2,4}\b/i;

const collator = new Intl.Collator("en", { numeric: true, sensitivity: "accent" });

/** A value as filters compare it. */
export function toText(value: unknown): string {
  return (typeof value === "object" ? JSON.stringify(value) : String(value)).normalize()
    .toLowerCase();
}

/** The values as numbers, with NaN for any that is not one. Undefined for a column of text. */
export function toNumbers(values: unknown[], column: string): number[] | undefined {
  const texts = values.filter((value) => typeof value === "string" && !isBlank(value)) as string[];
  const unitOf = (text = ""): string | undefined =>
    AMOUNT.test(text) ? text.replace(AMOUNT, "$1$3") : undefined;
  const unit = unitOf(texts[0]);
  const sharesUnit = unit && texts.every((text) => unitOf(text) === unit);
  const bare = (text: string): string => sharesUnit ? text.replace(AMOUNT, "$2") : text;

  const [mark, rival] = marksIn(texts.values().map(bare));
  const doubtful = (!mark || rival) && texts.find((text) => isAmbiguous(bare(text)));
  if (doubtful) {
    throw new ToolError(
      `In ${column}, ${quote(doubtful)} could hold a decimal mark or a thousands mark. ` +
        "Load the data again with decimal set.",
    );
  }
  const numbers = values.map((value) =>
    typeof value === "number"
      ? value
      : typeof value === "string"
      ? parseNumber(bare(value), mark ?? "point")
      : NaN
  );
  const found = numbers.filter((number) => !Number.isNaN(number)).length;
  if (found * 2 > values.filter((value) => !isBlank(value)).length) return numbers;
  const date = texts.find((text) => LOCAL_DATE.test(text));
  if (!date) return undefined;
  throw new ToolError(
    `${column} holds dates such as ${quote(date)}, which have no order as text. Write them as ` +
      "YYYY-MM-DD, or filter with contains.",
  );
}

function wantedNumber(text: string): number {
  const number = parseNumber(text, "point");
  return Number.isNaN(number) ? parseNumber(text, "comma") : number;
}

/** Whether each value passes. A list equals each item. With nothing wanted, = tests for empty. */
export function matches(
  values: unknown[],
  { column, op, value: wanted }: { column: string; op: Operator; value?: string },
  warn: (message: string) => void,
): boolean[] {
  const isEquality = op === "=" || op === "!=";
  if (wanted === undefined) {
    if (isEquality) return values.map((value) => ((value ?? "") === "") === (op === "="));
    throw new ToolError(`The filter ${column} ${op} needs a value.`);
  }
  const [text, number] = [toText(wanted), wantedNumber(wanted)];
  if (op === "contains") return values.map((value) => toText(value ?? "").includes(text));
  if (isEquality) {
    const equals = (value: unknown): boolean =>
      typeof value === "number"
        ? value === number
        : (Array.isArray(value) && value.some(equals)) || toText(value ?? "") === text;
    return values.map((value) => equals(value) === (op === "="));
  }

  const passes = (order: number): boolean =>
    order === 0 ? op.endsWith("=") : op.startsWith("<") ? order < 0 : order > 0;
  const numbers = toNumbers(values, column);
  if (!numbers) {
    if (!Number.isNaN(number)) warn(`${column} holds text, so it was compared as text.`);
    return values.map((value) => !isBlank(value) && passes(collator.compare(toText(value), text)));
  }
  if (Number.isNaN(number)) {
    throw new ToolError(`${column} holds numbers, and ${quote(wanted)} is not one.`);
  }
  warnOfNonNumbers(values, numbers, column, warn);
  return numbers.map((value) => passes(value - number));
}

export function warnOfNonNumbers(
  values: unknown[],
  numbers: number[],
  column: string,
  warn: (message: string) => void,
): void {
  const odd = values.filter((value, index) => Number.isNaN(numbers[index]) && !isBlank(value));
  if (odd.length === 0) return;
  warn(`Left out ${count(odd.length, "row")} whose ${column} is no number: ${quote(odd[0])}.`);
}

/** The indexes of the values in order. Ties keep their order, and empty cells come last. */
export function sortOrder(values: unknown[], column: string, descending: boolean): Uint32Array {
  const keys = toNumbers(values, column) ?? ranks(values);
  const sign = descending ? -1 : 1;
  const signed = Float64Array.from(keys, (key) => Number.isNaN(key) ? Infinity : key * sign);
  return Uint32Array.from(values.keys()).sort((a, b) => signed[a]! - signed[b]! || a - b);
}

/** Collation is slow, so each distinct text is ranked once. */
function ranks(values: unknown[]): number[] {
  const texts = values.map((value) => toText(value ?? ""));
  const sorted = [...new Set(texts)].sort(collator.compare);
  const rank = new Map(sorted.map((text, index) => [text, text === "" ? NaN : index]));
  return texts.map((text) => rank.get(text)!);
}
