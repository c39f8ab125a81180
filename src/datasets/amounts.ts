import { ToolError } from "../errors.ts";
import { count, quote } from "../format.ts";
import { type DecimalMark, isAmbiguous, isBlank, marksIn, parseNumber } from "./numbers.ts";

/** A column read as numbers, though its cells may be text such as -$1,200 or 12.5 kg. */

export interface ColumnReading {
  /** The column's name, for messages. */
  name: string;
  decimal?: DecimalMark;
}

const AMOUNT = /^([-−(]?)(\p{Sc}?) ?([-−(]?\d[\d.,\s]{0,30}?)( ?)([\p{L}\p{Sc}%°/]*)(\)?)$/u;

const bare = (text: string): string => text.replace(AMOUNT, "$1$3$6");

/** The values as numbers, with NaN for any that is not one. Undefined for a column of text. */
export function toNumbers(
  values: unknown[],
  { name, decimal }: ColumnReading,
): number[] | undefined {
  const texts = values.filter((value) => typeof value === "string" && !isBlank(value)) as string[];
  const isMost = (amount: number): boolean =>
    amount * 2 > values.filter((value) => !isBlank(value)).length;
  const amounts = texts.filter((text) => AMOUNT.test(text));
  const units = new Set(amounts.map((text) => text.replace(AMOUNT, "$2$5")).filter(Boolean));
  // House numbers such as 12a and 14b are text, but 500 g and 2 kg are measures.
  if (units.size > 1 && isMost(amounts.filter((text) => /\p{Sc}| \D+$/u.test(text)).length)) {
    const some = [...units].slice(0, 3).map(quote).join(", ");
    throw new ToolError(`${name} mixes units (${some}), so its amounts cannot be compared.`);
  }
  const digitsOf = units.size === 1 ? bare : (text: string): string => text;

  const [shown, rival] = marksIn(amounts.values().map(digitsOf));
  const mark = decimal ?? (rival ? undefined : shown);
  // Where $ or £ stands first, a comma never marks decimals.
  const doubtful = !mark &&
    amounts.find((text) => isAmbiguous(digitsOf(text)) && !/^\W?[$£]\d+,/.test(text));
  if (doubtful) {
    throw new ToolError(
      `In ${name}, ${quote(doubtful)} could hold a decimal mark or a thousands mark. ` +
        "Repeat the call with decimal set to point or comma.",
    );
  }
  const numbers = values.map((value) =>
    typeof value === "number"
      ? value
      : typeof value === "string"
      ? parseNumber(digitsOf(value), mark ?? "point")
      : NaN
  );
  return isMost(numbers.filter((number) => !Number.isNaN(number)).length) ? numbers : undefined;
}

/** A number that a caller typed, with or without its unit, or NaN. */
export function typedNumber(text: string, decimal: DecimalMark = "point"): number {
  // A caller's own number has a decimal point, whatever the column has.
  if (String(Number(text)) === text) return Number(text);
  const number = parseNumber(bare(text), decimal);
  if (!Number.isNaN(number)) return number;
  return parseNumber(bare(text), decimal === "point" ? "comma" : "point");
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
