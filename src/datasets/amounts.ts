import { ToolError } from "../errors.ts";
import { count, quote } from "../format.ts";
import { type DecimalMark, isAmbiguous, isBlank, marksIn, parseNumber } from "./numbers.ts";

/** A column read as numbers, though its cells may be text such as -$1,200 or 12.5 kg. */

export interface ColumnReading {
  /** The column's name, for messages. */
  name: string;
  decimal?: DecimalMark;
}

interface Amount {
  digits: string;
  /** In lower case and the singular. Empty for a bare number. */
  unit: string;
}

const AMOUNT = /^([-−(]?)(\p{Sc}?) ?([-−(]?\d[\d.,\s]{0,30}?) ?([\p{L}\p{Sc}%°/]*)(\)?)$/u;
const CURRENCY = /^\p{Sc}$/u;
/** Units that are surely measures, unlike the letters of 12 A or 1012 AB. */
const MEASURE =
  /\p{Sc}|^([km]?g|lb|oz|[kcm]?m|mi|mile|ft|m?l|[kmgt]b|h|sec|min|minute|hour|day|week|month|year)$/u;

function amountOf(value: unknown): Amount | undefined {
  if (typeof value !== "string") return undefined;
  const [, sign, currency, digits, suffix, bracket] = AMOUNT.exec(value) ?? [];
  if (!digits) return undefined;
  const unit = currency + suffix!.toLowerCase().replace(/(?<=..)s$/, "");
  return { digits: sign + digits + bracket, unit };
}

/** The values as numbers in one unit, with NaN for any other. Undefined for a column of text. */
export function toNumbers(
  values: unknown[],
  { name, decimal }: ColumnReading,
): { numbers: number[]; unit: string } | undefined {
  const filled = values.filter((value) => !isBlank(value)).length;
  const cells = values.map(amountOf);
  const unit = unitOf(cells, filled, name);
  // Beside 1.2k, a bare 900 is in no known unit. Beside $12, it is dollars.
  const takesBare = !unit || CURRENCY.test(unit);
  const texts = cells.map((cell) =>
    cell && (cell.unit === unit || (!cell.unit && takesBare)) ? cell.digits : ""
  );

  const [shown, rival] = marksIn(texts);
  // Where the unit is $ or £, a comma before three digits marks thousands.
  const isDoubtful = (text: string): boolean =>
    isAmbiguous(text) && !(/[$£]/.test(unit) && text.includes(","));
  const mark = decimal ?? (rival ? undefined : shown);
  const doubtful = mark ? -1 : texts.findIndex(isDoubtful);
  if (doubtful >= 0) {
    throw new ToolError(
      `In ${name}, ${quote(values[doubtful])} could hold a decimal mark or a thousands mark. ` +
        "Repeat the call with decimal set to point or comma.",
    );
  }
  const numbers = values.map((value, index) =>
    typeof value === "number"
      ? takesBare || value === 0 ? value : NaN
      : texts[index]
      ? parseNumber(texts[index], mark ?? "point")
      : NaN
  );
  const found = numbers.filter((number) => !Number.isNaN(number)).length;
  return found * 2 > filled ? { numbers, unit } : undefined;
}

/** The unit that the column is in, or "" if it has none. */
function unitOf(cells: (Amount | undefined)[], filled: number, name: string): string {
  const marked = cells.flatMap((cell) => cell?.unit || []);
  const [unit = "", ...others] = new Set(marked);
  const areMost = marked.length * 2 > filled;
  if (others.length === 0) return areMost || CURRENCY.test(unit) ? unit : "";
  if (!areMost || ![unit, ...others].every((each) => MEASURE.test(each))) return "";
  throw new ToolError(
    `${name} mixes units (${unit}, ${others[0]}), so its amounts cannot be compared. ` +
      "Filter with contains to keep one unit.",
  );
}

/** An amount that a caller typed. Its number is NaN if it is none. */
export function typedAmount(
  text: string,
  decimal: DecimalMark = "point",
): { number: number; unit: string } {
  // A caller's own number has a decimal point, whatever the column has.
  if (String(Number(text)) === text) return { number: Number(text), unit: "" };
  const { digits, unit } = amountOf(text) ?? { digits: text, unit: "" };
  const number = parseNumber(digits, decimal);
  if (!Number.isNaN(number)) return { number, unit };
  return { number: parseNumber(digits, decimal === "point" ? "comma" : "point"), unit };
}

export function warnOfNonNumbers(
  values: unknown[],
  numbers: number[],
  name: string,
  warn: (message: string) => void,
): void {
  const odd = values.filter((value, index) => Number.isNaN(numbers[index]) && !isBlank(value));
  if (odd.length === 0) return;
  warn(`Left out ${count(odd.length, "row")} whose ${name} is no number: ${quote(odd[0])}.`);
}
