import { distance } from "../geo/sphere.ts";
import { labelOf, type Place } from "../mapbox/place.ts";

/** Namesakes further apart than this are different places, not two entries for one. */
const NAMESAKE_METERS = 25_000;

function wordsOf(text: string): string[] {
  return text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether a result has every number of the query and most of its words, abbreviated or not. */
export function resembles(query: string, label: string): boolean {
  const offered = wordsOf(label);
  const words = wordsOf(query);
  const absent = words.filter((word) =>
    /^\d+$/.test(word) ? !offered.includes(word) : !offered.some((other) => other.startsWith(word))
  );
  return !absent.some((word) => /^\d+$/.test(word)) && absent.length < words.length / 2;
}

/** Why a Geocoding match may not be the address that was asked for, if it may not. */
export function doubtAbout(query: string, match: Place): string | undefined {
  const { feature_type: type = "area", match_code: code } = match.properties;
  if (!code) return resembles(query, labelOf(match)) ? undefined : `matched only a ${type}`;
  if (code.confidence !== "low" && code.confidence !== "medium") return undefined;
  const unmatched = Object.keys(code).filter((part) => code[part] === "unmatched");
  return `${code.confidence} confidence${
    unmatched.length ? `; wrong ${unmatched.join(", ")}` : ""
  }`;
}

/**
 * The results that the query names equally well but that lie far apart: every Springfield, but
 * not the branches of a chain, nor results that the rest of the query rules out.
 */
export function namesakes(query: string, results: Place[]): Place[] {
  const words = wordsOf(query);
  const named = results.filter((place) => {
    const { name, feature_type } = place.properties;
    const offered = wordsOf(labelOf(place));
    return feature_type !== "poi" && wordsOf(name).every((word) => words.includes(word)) &&
      words.every((word) => offered.includes(word));
  });
  if (named[0] !== results[0]) return [];
  const apart = (a: Place, b: Place): boolean =>
    distance(a.geometry.coordinates, b.geometry.coordinates) > NAMESAKE_METERS;
  const distinct = named.filter((place, i) => named.slice(0, i).every((b) => apart(place, b)));
  return distinct.length > 1 ? distinct : [];
}
