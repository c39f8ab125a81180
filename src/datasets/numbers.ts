/** Numbers as people and spreadsheets write them. */

export type DecimalMark = "point" | "comma";

/** Not part of a number, and no reason to take a column for text. */
const BLANK = /^(|-+|\?|#?n\/?a|nan|null|none)$/i;
const LONGEST_NUMBER = 40;

const SPELLINGS = {
  point: /^-?(\d+|[1-9]\d{0,2}([, '’]\d{3})+|(?=\.))(\.\d+(e[+-]?\d+)?|e[+-]\d+)?$/i,
  comma: /^-?(\d+|[1-9]\d{0,2}([. '’]\d{3})+|(?=,))(,\d+(e[+-]?\d+)?|e[+-]\d+)?$/i,
};

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && BLANK.test(value));
}

/** The number that the text spells with this decimal mark, or NaN. */
export function parseNumber(text: string, mark: DecimalMark): number {
  if (text.length > LONGEST_NUMBER || /[a-df-z]/i.test(text)) return NaN;
  if (mark === "point" && /^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  // Accountants write a negative as (12) or 12-.
  const plain = text.normalize("NFKC").replace("−", "-").replace(/^\((.+)\)$|^(.+)-$/, "-$1$2");
  if (!SPELLINGS[mark].test(plain)) return NaN;
  const digits = plain.replace(mark === "point" ? /[, '’]/g : /[. '’]/g, "");
  const number = Number(digits.replace(",", "."));
  return Number.isFinite(number) ? number : NaN;
}

/** The marks that these values prove to be in use. 1,5 proves the comma; 1,500 proves nothing. */
export function marksIn(values: Iterable<unknown>): Set<DecimalMark> {
  const marks = new Set<DecimalMark>();
  for (const value of values) {
    if (typeof value !== "string" || !/[.,]/.test(value)) continue;
    // A value that suits a mark already proved can prove no other.
    if (marks.size === 1 && !Number.isNaN(parseNumber(value, [...marks][0]!))) continue;
    const suited = (["point", "comma"] as const)
      .filter((mark) => !Number.isNaN(parseNumber(value, mark)));
    if (suited.length === 1) marks.add(suited[0]!);
  }
  return marks;
}

/** Whether the text is a different number under each mark, as 1,500 is. */
export function isAmbiguous(text: string): boolean {
  return /[.,]/.test(text) &&
    !Number.isNaN(parseNumber(text, "point") + parseNumber(text, "comma"));
}

/** Digits that a number would lose: a leading zero, or more than a double holds. */
export function isCode(text: string): boolean {
  return /^(0\d+|-?\d{16,})$/.test(text);
}
