import { ToolError } from "../errors.ts";
import { join, quote, sum } from "../format.ts";
import { feature } from "../geo/parts.ts";
import type { Feature } from "../geo/types.ts";
import { toNumbers, warnOfNonNumbers } from "./amounts.ts";
import type { Column } from "./columns.ts";
import { type DecimalMark, isBlank } from "./numbers.ts";
import { toText } from "./query.ts";

/** A row for each value of `by`, or one for all, with the number of rows and each column's sum. */
export function totals(
  features: Feature[],
  by: Column | undefined,
  summed: Column[],
  decimal: DecimalMark | undefined,
  warn: (message: string) => void,
): Feature[] {
  const amounts = summed.map(({ name, value }) => {
    const values = features.map(value);
    const { numbers, unit = "" } = toNumbers(values, { name, decimal }) ?? {};
    const example = values.find((cell) => !isBlank(cell));
    if (numbers) warnOfNonNumbers(values, numbers, name, warn);
    else if (example !== undefined) {
      throw new ToolError(`sum: ${name} holds text, such as ${quote(example)}.`);
    }
    // The sum of $1.2M and $3M would mislead without its M.
    return { heading: join("_", "sum", name, /\p{L}/u.test(unit) && unit), numbers };
  });

  const groups = by ? groupsOf(features.map(by.value)) : [{ rows: [...features.keys()] }];
  if (sum(groups, ({ rows }) => rows.length) > features.length) {
    warn("A row in several groups counts in each.");
  }
  return groups.map(({ label = null, rows }) =>
    feature(null, {
      ...by && { [by.name]: label },
      [by?.name === "count" ? "rows" : "count"]: rows.length,
      ...Object.fromEntries(amounts.map(({ heading, numbers }) => [
        heading,
        // Fifteen digits are all that a double keeps, and hide the 0.30000000000000004.
        Number(Math.sumPrecise(rows.map((row) => numbers?.[row] || 0)).toPrecision(15)) || 0,
      ])),
    })
  );
}

interface Group {
  label?: unknown;
  rows: number[];
}

/** Values that a filter takes for equal share a group. A list is in the group of each item. */
function groupsOf(values: unknown[]): Group[] {
  const groups = new Map<string, Group>();
  values.forEach((value, row) => {
    for (const label of Array.isArray(value) && value.length > 0 ? new Set(value) : [value]) {
      groups.getOrInsertComputed(toText(label ?? ""), () => ({ label, rows: [] })).rows.push(row);
    }
  });
  return [...groups.values()];
}
