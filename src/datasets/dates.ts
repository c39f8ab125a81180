/** Dates and times as people and spreadsheets write them. */

const MONTHS = `january february march april may june july august september october november
  december`.split(/\s+/);
const LONGEST_DATE = 60;
/** A year of two digits below this is in the 2000s. */
const CENTURY_PIVOT = 50;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* /;
const FORMS = [
  /^(?<year>\d{4})[./-](?<month>\d\d?)(?:[./-](?<day>\d\d?))?(?![\d./-])/,
  /^(?<first>\d\d?)(?<mark>[./-])(?<second>\d\d?)\k<mark>(?<year>\d{4}|\d\d)\b/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.| de)?[ -](?<name>\p{L}{3,10})(?:\.| de)?[ -](?<year>\d{4}|\d\d)\b/u,
  /^(?<name>\p{L}{3,9})\.? (?:(?<day>\d\d?)(?:st|nd|rd|th)?,? )?(?<year>\d{4})\b/u,
  /^(?<name>\p{L}{3})-(?<year>\d{4}|\d\d)$/u,
  /^(?<month>0?[1-9]|1[0-2])\/(?<year>\d{4})$/,
];
/** What follows, such as a zone, is passed over: times compare by the clock as written. */
const CLOCK =
  /^(?:t|,? (?:at )?)?(\d\d?)(?=:| ?[ap]\.?m\b)(?::(\d\d))?(?::(\d\d)([.,]\d+)?)? ?(?:([ap])\.?m\b)?/;

type Fields = Partial<
  Record<"year" | "month" | "day" | "name" | "first" | "second" | "mark" | "time", string>
>;

/** Reads the dates of one column, which between them show whether the day comes first. */
export class Dates {
  /** Whether most of the column is dates or times. */
  readonly areMost: boolean;
  readonly #order: "day first" | "month first" | undefined;
  /** Parsing is slow, so each distinct date of the column is parsed once. */
  readonly #parsed = new Map<unknown, Fields>();

  constructor(values: unknown[]) {
    let [filled, dated, dayFirst, monthFirst, dotted] = [0, 0, false, false, false];
    for (const value of values) {
      if (value) filled++;
      const fields = this.#fieldsOf(value);
      if (!fields) continue;
      this.#parsed.set(value, fields);
      dated++;
      dayFirst ||= Number(fields.first) > 12;
      monthFirst ||= Number(fields.second) > 12;
      dotted ||= fields.mark === ".";
    }
    this.areMost = dated * 2 > filled;
    // Nobody who writes dates with dots puts the month first.
    dayFirst ||= dotted && !monthFirst;
    if (dayFirst !== monthFirst) this.#order = dayFirst ? "day first" : "month first";
  }

  /** The value in a form of ISO 8601 that sorts as text, unless its day or month is in doubt. */
  toIso(value: unknown): string | undefined {
    const { year, name, first, second, time = "", ...known } = this.#fieldsOf(value) ?? {};
    if (!year) return time || undefined;
    let { month, day } = known;
    if (name) month = String(monthNumber(name) || "");
    if (first && this.#order) {
      [day, month] = this.#order === "day first" ? [first, second] : [second, first];
    }
    if (!month) return undefined;
    const century = year.length === 4 ? "" : Number(year) < CENTURY_PIVOT ? "20" : "19";
    return `${century}${year}-${pad(month)}${day ? `-${pad(day)}` : ""}${time && `t${time}`}`;
  }

  #fieldsOf(value: unknown): Fields | undefined {
    return this.#parsed.get(value) ?? fieldsOf(value);
  }
}

export function isDate(value: unknown): boolean {
  return fieldsOf(value) !== undefined;
}

const pad = (value: string | number): string => String(value).padStart(2, "0");
const monthNumber = (name: string): number => MONTHS.findIndex((m) => m.startsWith(name)) + 1;

function fieldsOf(value: unknown): Fields | undefined {
  if (typeof value !== "string" || value.length > LONGEST_DATE) return undefined;
  if (!/\d[./:-]\d|\d{4}|\d ?[ap]\.?m|^\d.* \d|\p{L}-\d/iu.test(value)) return undefined;
  const text = value.toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const date = FORMS.values().map((form) => form.exec(text)).find(Boolean);
  const fields: Fields = date?.groups ?? {};
  // With a day, any word may be a month in some language. Without, "Market 2024" is no date.
  if (fields.name && !fields.day && !monthNumber(fields.name)) return undefined;
  const time = timeOf(text.slice(date?.[0].length));
  return date || time ? { ...fields, time } : undefined;
}

function timeOf(text: string): string | undefined {
  const [, hour, minute = "00", second = "00", fraction = "", half] = CLOCK.exec(text) ?? [];
  if (!hour) return undefined;
  const hours = half ? Number(hour) % 12 + (half === "p" ? 12 : 0) : hour;
  return `${pad(hours)}:${minute}:${second}.${fraction.slice(1).padEnd(9, "0")}`;
}
