import { ToolError } from "../errors.ts";
import { quote } from "../format.ts";
import { type ColumnReading, toNumbers, typedAmount, warnOfNonNumbers } from "./amounts.ts";
import { Dates, isDate } from "./dates.ts";
import { isAmbiguous, isBlank } from "./numbers.ts";

/** Filters and sorts, each over one column's values. */

export const OPERATORS = ["=", "!=", "<", "<=", ">", ">=", "contains"] as const;

export type Operator = (typeof OPERATORS)[number];

const collator = new Intl.Collator("en", { numeric: true, sensitivity: "accent" });

/** A value as filters compare it. */
export function toText(value: unknown): string {
  return (typeof value === "object" ? JSON.stringify(value) : String(value)).normalize()
    .toLowerCase();
}

/** Returns the function that gives each value as text that sorts rightly, dates included. */
function sortableText(values: unknown[], name: string): (value: unknown) => string {
  const dates = new Dates(values);
  if (!dates.areMost) return (value) => toText(value ?? "");
  return (value) => {
    const iso = dates.toIso(value);
    if (iso || !isDate(value)) return iso ?? toText(value ?? "");
    throw new ToolError(
      `${name} holds dates such as ${quote(value)}, whose day and month cannot be told for sure. ` +
        "Write them as YYYY-MM-DD, or filter with contains.",
    );
  };
}

/** Whether each value passes. A list equals each item. With nothing wanted, = tests for empty. */
export function matches(
  values: unknown[],
  column: ColumnReading,
  { op, value: wanted }: { op: Operator; value?: string },
  warn: (message: string) => void,
): boolean[] {
  const { name, decimal } = column;
  const isEquality = op === "=" || op === "!=";
  if (wanted === undefined) {
    if (isEquality) return values.map((value) => ((value ?? "") === "") === (op === "="));
    throw new ToolError(`The filter ${name} ${op} needs a value.`);
  }
  const text = toText(wanted);
  const { number, unit } = typedAmount(wanted, decimal);
  if (op === "contains") return values.map((value) => toText(value ?? "").includes(text));
  if (isEquality) {
    const dates = isDate(wanted) ? new Dates(values) : undefined;
    const date = dates?.toIso(wanted);
    const equals = (value: unknown): boolean =>
      typeof value === "number" ? value === number && !unit : (
        toText(value ?? "") === text || (date !== undefined && dates?.toIso(value) === date) ||
        (Array.isArray(value) && value.some(equals))
      );
    return values.map((value) => equals(value) === (op === "="));
  }

  const passes = (order: number): boolean =>
    order === 0 ? op.endsWith("=") : op.startsWith("<") ? order < 0 : order > 0;
  const amounts = toNumbers(values, column);
  if (!amounts) {
    if (!Number.isNaN(number) && !isDate(wanted)) {
      warn(`${name} holds text, so it was compared as text.`);
    }
    const sortable = sortableText(values, name), bound = sortable(wanted);
    return values.map((value) =>
      !isBlank(value) && passes(collator.compare(sortable(value), bound))
    );
  }
  if (Number.isNaN(number)) {
    throw new ToolError(`${name} holds numbers, and ${quote(wanted)} is not one.`);
  }
  if (unit && unit !== amounts.unit) {
    throw new ToolError(`${name} is in ${amounts.unit || "no unit"}, and ${quote(wanted)} is not.`);
  }
  if (!decimal && isAmbiguous(wanted) && String(number) !== wanted) {
    warn(`Read ${quote(wanted)} as ${number}.`);
  }
  warnOfNonNumbers(values, amounts.numbers, name, warn);
  return amounts.numbers.map((value) => passes(value - number));
}

/** The indexes of the values in order. Ties keep their order, and empty cells come last. */
export function sortOrder(
  values: unknown[],
  column: ColumnReading,
  descending: boolean,
): Uint32Array {
  const keys = toNumbers(values, column)?.numbers ??
    ranks(values.map(sortableText(values, column.name)));
  const sign = descending ? -1 : 1;
  const signed = Float64Array.from(keys, (key) => Number.isNaN(key) ? Infinity : key * sign);
  return Uint32Array.from(values.keys()).sort((a, b) => signed[a]! - signed[b]! || a - b);
}

/** Collation is slow, so each distinct text is ranked once. */
function ranks(texts: string[]): number[] {
  const sorted = [...new Set(texts)].sort(collator.compare);
  const rank = new Map(sorted.map((text, index) => [text, text === "" ? NaN : index]));
  return texts.map((text) => rank.get(text)!);
}
