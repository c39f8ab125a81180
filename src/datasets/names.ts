import type { Feature } from "../geo/types.ts";
import { propertyNames } from "./columns.ts";

const NAME_HEADINGS = ["name", "title", "label", "zone", "address"];
/** So many rows are enough to tell a column of names from one of kinds. */
const SAMPLE = 100;
/** Short text with a letter in it, which is no colour, link or date. */
const NAME_LIKE = /^(?!#|https?:|\d{4}-\d\d)(?=.{1,80}$).*\p{L}/u;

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
  const keys = [...propertyNames(sample)];
  // A lone feature's text columns all tell it apart, so only a lone column is trusted.
  const candidates = keys.filter((key) => {
    const values = sample.map(({ properties }) => properties[key]);
    return !/^(mapbox_)?id$/i.test(key) && (sample.length > 1 || keys.length === 1) &&
      values.every((value) => typeof value === "string" && NAME_LIKE.test(value)) &&
      new Set(values).size >= 0.9 * values.length;
  });
  const key = candidates.find((key) => /name/i.test(key)) ?? candidates[0];
  return (feature) => {
    const fallback = key && feature.properties[key];
    return nameOf(feature) ?? (fallback && typeof fallback === "string" ? fallback : undefined);
  };
}

/** A name for an added property that is none of the caller's, in any letter case. */
export function freeKey(features: Feature[], wanted: string): string {
  const taken = new Set(propertyNames(features).values().map((name) => name.toLowerCase()));
  let key = wanted;
  for (let n = 2; taken.has(key); n++) key = `${wanted}_${n}`;
  return key;
}
