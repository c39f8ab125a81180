import type { Feature } from "../geo/types.ts";
import { columnsOf, propertyNames } from "./columns.ts";

const NAME_HEADINGS = ["name", "title", "label", "address"];
/** So many rows are enough to tell a column of names from one of kinds. */
const SAMPLE = 100;
/** Short text with a letter in it, which is no colour, link, date or GUID. */
const NAME_LIKE = /^(?!#|https?:|\d{4}-\d\d|\{?[\da-fA-F]{8}-)(?=.{1,80}$).*\p{L}/u;
const NEVER_NAMES = /fill|stroke|colou?r|status|mapbox_id/i;
/** Among columns that tell the rows apart, the likeliest to be what people call them. */
const PREFERRED = [/name|zone/i, /^id$/i, /(?<!id)$/i, /id$/i];

/** The feature's name, under any of the headings that people give that column. */
export function nameOf({ properties }: Feature): string | undefined {
  const keys = Object.keys(properties);
  for (const wanted of NAME_HEADINGS) {
    const key = keys.find((key) => key.toLowerCase() === wanted);
    const value = key && properties[key];
    if (value && typeof value !== "object") return String(value);
  }
}

/** Like {@link nameOf}, but falls back on a column that tells these features apart. */
export function namer(features: Feature[]): (feature: Feature) => string | undefined {
  const sample = features.slice(0, SAMPLE);
  // Every column tells a lone feature apart, so there only a lone column is trusted.
  const isTrusted = sample.length > 1 || propertyNames(sample).size === 1;
  const candidates = columnsOf(sample).filter(({ name, value }) => {
    const values = sample.map(value);
    const isNameLike = (cell: unknown): boolean => typeof cell === "string" && NAME_LIKE.test(cell);
    return !NEVER_NAMES.test(name) && new Set(values).size >= 0.9 * values.length &&
      (/^zone$/i.test(name) || (isTrusted && values.every(isNameLike)));
  });
  const [column] = PREFERRED.flatMap((like) => candidates.filter(({ name }) => like.test(name)));
  return (feature) => {
    const fallback = column?.value(feature);
    return nameOf(feature) ??
      (fallback && typeof fallback !== "object" ? String(fallback) : undefined);
  };
}

/** A name for an added property that is none of the caller's, in any letter case. */
export function freeKey(features: Feature[], wanted: string): string {
  const taken = new Set(propertyNames(features).values().map((name) => name.toLowerCase()));
  let key = wanted;
  for (let n = 2; taken.has(key); n++) key = `${wanted}_${n}`;
  return key;
}
