/** Dates and times as people and spreadsheets write them. */

const MONTHS = `january february march april may june july august september october november
  december`.split(/\s+/);
const LONGEST_DATE = 50;

const CLOCK = /(?:^|,? |t)(\d\d?):(\d\d)(?::(\d\d))? ?(?:([ap])\.?m\.?)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* /;
const YEAR_FIRST = /^(\d{4})[./-](\d\d?)[./-](\d\d?)$/;
const NUMERIC = /^(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)$/;
const NAMED =
  /^(?:(\d\d?)(?:[a-z]{2}|\.)?[ -])?(\p{L}{3,9})\.?[ -](?:(\d\d?)(?:[a-z]{2})?,? )?(\d{4}|\d\d)$/u;

type Parts = [year: string, month: string | number, day: string];

/**
 * Returns the function that rewrites a column's dates and times as ISO 8601, which sorts as text.
 * It gives undefined for anything else, and null for a date that it cannot be sure of.
 */
export function dateReader(values: unknown[]): (value: unknown) => string | null | undefined {
  let [dayFirst, monthFirst, dotted] = [false, false, false];
  for (const value of values) {
    const [, first, separator, second] = NUMERIC.exec(split(value)?.date ?? "") ?? [];
    dayFirst ||= Number(first) > 12;
    monthFirst ||= Number(second) > 12;
    dotted ||= separator === ".";
  }
  // Nobody who writes dates with dots puts the month first.
  dayFirst ||= dotted && !monthFirst;

  const partsOf = (date: string): Parts | null | undefined => {
    const iso = YEAR_FIRST.exec(date);
    if (iso) return iso.slice(1) as Parts;
    const [, first, , second, year] = NUMERIC.exec(date) ?? [];
    if (year) {
      if (dayFirst === monthFirst) return null;
      return dayFirst ? [year, second!, first!] : [year, first!, second!];
    }
    const [, before, name = "", after, ending] = NAMED.exec(date) ?? [];
    if (!ending || (!before && !after && ending.length < 4)) return undefined;
    const month = MONTHS.findIndex((month) => month.startsWith(name)) + 1;
    // A day, a word and a year are a date in some other language.
    if (!month) return before && ending.length === 4 ? null : undefined;
    return [ending, month, before ?? after ?? "1"];
  };
  return (value) => {
    const { date, time } = split(value) ?? {};
    if (!date) return time;
    const parts = partsOf(date);
    if (!parts) return parts;
    const [year, month, day] = parts;
    // Two digits are read as spreadsheets read them.
    const century = year.length === 4 ? "" : Number(year) < 30 ? "20" : "19";
    return `${century}${year}-${pad(month)}-${pad(day)}${time ? `t${time}` : ""}`;
  };
}

const pad = (value: string | number): string => String(value).padStart(2, "0");

function split(value: unknown): { date: string; time?: string } | undefined {
  if (typeof value !== "string" || value.length > LONGEST_DATE || !/\d$|m\.?$/i.test(value)) return;
  const text = value.toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const clock = CLOCK.exec(text);
  if (!clock) return { date: text };
  const [, hour, minute, second = "00", half] = clock;
  const hours = half ? Number(hour) % 12 + (half === "p" ? 12 : 0) : hour!;
  return { date: text.slice(0, clock.index), time: `${pad(hours)}:${minute}:${second}` };
}
