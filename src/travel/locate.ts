import { ToolError } from "../errors.ts";
import { formatPosition, join, quote } from "../format.ts";
import type { Position } from "../geo/types.ts";
import { BATCH_LIMIT, geocodable, geocodeBatch } from "../mapbox/geocoding.ts";
import { labelOf, type Place } from "../mapbox/place.ts";
import { searchText } from "../mapbox/search.ts";
import { fanOut, slices } from "./fan_out.ts";
import type { Job, Notes } from "./job.ts";
import { doubtAbout, namesakes, resembles } from "./match_quality.ts";

/** From this many names on, one batch beats Search Box's ten requests a second. */
const BATCH_FROM = 5;

/** Finds the place that each name or address stands for, and notes what it was taken to mean. */
export async function locate(
  job: Job,
  names: string[],
  near?: Position,
): Promise<Map<string, Place>> {
  const found = await findAddresses(job, names, near);
  // In a long list, repeating each address that matched as written would bury the others.
  const asWritten = new Set(names.filter((name) => repeats(name, found.get(name))));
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
  if (job.notes.partial) throw new ToolError("Not every place name could be looked up.");

  const missing = names.filter((name) => !found.has(name));
  if (missing.length > 0) {
    throw new ToolError(
      `No place was found for ${missing.slice(0, 10).map(quote).join(", ")}. ` +
        "Check the spelling, add the town, or give coordinates.",
    );
  }
  for (const name of names) if (!asWritten.has(name)) report(job, name, found.get(name)!);
  for (const [town, { length }] of Map.groupBy(asWritten, (name) => townOf(found.get(name)!))) {
    job.notes.resolved.push(`${length} as written, in ${town}`);
  }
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
      if (match && !doubtAbout(batch[index]!, match)) found.set(batch[index]!, match);
    });
  });
  return found;
}

function townOf({ properties: { context } }: Place): string {
  return join(", ", context?.place?.name, context?.region?.name, context?.country?.name);
}

function repeats(name: string, place: Place | undefined): boolean {
  return place !== undefined && labelOf(place).toLowerCase().startsWith(name.toLowerCase());
}

function report({ notes }: Job, name: string, place: Place): void {
  const found = `${labelOf(place)} ${formatPosition(place.geometry.coordinates)}`;
  notes.resolved.push(repeats(name, place) ? found : `${quote(name)} is ${found}`);
  warnIfLoose(notes, name, place);
}

export function warnIfLoose(notes: Notes, name: string, place: Place): void {
  const label = labelOf(place);
  if (resembles(name, label)) return;
  notes.warn(`${quote(name)} matched only loosely: ${label}. Check that this is the place meant.`);
}
