import { ToolError } from "../errors.ts";
import { formatMeters, formatPosition, quote } from "../format.ts";
import { distance } from "../geo/sphere.ts";
import type { Position } from "../geo/types.ts";
import { BATCH_LIMIT, geocodable, geocodeBatch } from "../mapbox/geocoding.ts";
import { labelOf, type Place } from "../mapbox/place.ts";
import { searchText } from "../mapbox/search.ts";
import { fanOut, slices } from "./fan_out.ts";
import type { Job } from "./job.ts";

/** Namesakes further apart than this are different places, not two entries for one. */
const NAMESAKE_METERS = 25_000;

/** From this many names on, one batch beats Search Box's ten requests a second. */
const BATCH_FROM = 5;

/** Finds the place that each name or address stands for, and notes what it was taken to mean. */
export async function locate(
  job: Job,
  names: string[],
  near?: Position,
): Promise<Map<string, Place>> {
  const found = await findAddresses(job, names, near);
  const search = async (name: string): Promise<void> => {
    if (name.length > 256) throw new ToolError(`${quote(name)} is too long for a place name.`);
    const { features } = await searchText(job.mapbox, name, { limit: 5, proximity: near });
    if (features[0]) found.set(name, features[0]);
    const rival = namesakes(name, features)[1];
    if (rival) {
      job.notes.warn(
        `${quote(name)} is ambiguous: it could also be ${labelOf(rival)}. Add a region if so.`,
      );
    }
  };

  // Without a hint the API favours wherever the server runs, so the first find guides the rest.
  near ??= found.values().next().value?.geometry.coordinates;
  const pending = names.filter((name) => !found.has(name));
  if (!near && pending[0]) {
    await search(pending.shift()!);
    near = found.values().next().value?.geometry.coordinates;
  }
  await fanOut(job, pending, search);
  if (job.notes.partial) throw new ToolError([...job.notes.warnings].at(-1));

  const missing = names.filter((name) => !found.has(name));
  if (missing.length > 0) {
    throw new ToolError(
      `No place was found for ${missing.slice(0, 10).map(quote).join(", ")}. ` +
        "Check the spelling, add the town, or give coordinates.",
    );
  }
  for (const name of names) report(job, name, found.get(name)!);
  return found;
}

/** Street addresses in bulk. Whatever is not matched with confidence is left for Search Box. */
async function findAddresses(
  job: Job,
  names: string[],
  proximity?: Position,
): Promise<Map<string, Place>> {
  const found = new Map<string, Place>();
  const addresses = names.filter((name) => /\d/.test(name) && geocodable(name));
  if (addresses.length < BATCH_FROM) return found;
  await fanOut(job, slices(addresses, BATCH_LIMIT), async (batch) => {
    const queries = batch.map((address) => geocodable(address)!);
    const { matches } = await geocodeBatch(job.mapbox, queries, { proximity });
    matches.forEach((match, index) => {
      if (match && !doubtAbout(match)) found.set(batch[index]!, match);
    });
  });
  return found;
}

function report({ notes }: Job, name: string, place: Place): void {
  const label = labelOf(place);
  const position = formatPosition(place.geometry.coordinates);
  const repeatsName = label.toLowerCase().startsWith(name.toLowerCase());
  notes.resolved.push(`${repeatsName ? "" : `${quote(name)} is `}${label} ${position}`);
  if (!resembles(name, label)) {
    notes.warn(
      `${quote(name)} matched only loosely: ${label}. Check that this is the place meant.`,
    );
  }
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether a result has every number of the query and most of its words, abbreviated or not. */
function resembles(query: string, label: string): boolean {
  const offered = wordsOf(label);
  const words = wordsOf(query);
  const absent = words.filter((word) =>
    /^\d+$/.test(word) ? !offered.includes(word) : !offered.some((other) => other.startsWith(word))
  );
  return !absent.some((word) => /^\d+$/.test(word)) && absent.length < words.length / 2;
}

/** Why a Geocoding match may not be the address that was asked for, if it may not. */
export function doubtAbout({ properties }: Place): string | undefined {
  const { feature_type: type, match_code: code = {} } = properties;
  if (type !== "address" && type !== "secondary_address") return `matched only a ${type ?? "area"}`;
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

const FAR_SNAP_METERS = 250;

/** Warns when a point had to be moved a long way to reach a road. */
export function warnIfSnappedFar({ notes }: Job, label: string, meters: number | undefined): void {
  if (meters === undefined || meters <= FAR_SNAP_METERS) return;
  notes.warn(`${label} is ${formatMeters(meters)} from the nearest road, and was moved there.`);
}
