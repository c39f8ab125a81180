import { ToolError } from "../errors.ts";
import { formatPosition, join, quote } from "../format.ts";
import type { Position } from "../geo/types.ts";
import { BATCH_LIMIT, geocodable, geocodeBatch } from "../mapbox/geocoding.ts";
import { labelOf, type Place } from "../mapbox/place.ts";
import { searchText } from "../mapbox/search.ts";
import { fanOut, slices } from "./fan_out.ts";
import { type Job, Notes } from "./job.ts";
import { doubtAbout, namesakes, resembles } from "./match_quality.ts";

interface WeakMatch {
  match: Place;
  doubt: string;
}

/** From this many names on, one batch beats Search Box's ten requests a second. */
const BATCH_FROM = 5;

/**
 * Finds the place that each name or address stands for, and notes what it was taken to mean.
 * `reserve` is the number of requests that the caller has yet to make.
 */
export async function locate(
  job: Job,
  names: string[],
  { near, reserve = 0 }: { near?: Position; reserve?: number },
): Promise<Map<string, Place>> {
  const { found, doubtful } = await findAddresses(job, names, near);
  const { budget } = job.mapbox;
  // A second opinion must not take the requests that the work itself needs.
  for (const [name, { match, doubt }] of doubtful) {
    if (names.length - found.size <= budget.left.requests - reserve) break;
    found.set(name, match);
    job.notes.warn(`${quote(name)} is a weak match (${doubt}): ${labelOf(match)}.`);
  }
  budget.plan({ requests: names.length - found.size + reserve });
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
): Promise<{ found: Map<string, Place>; doubtful: Map<string, WeakMatch> }> {
  const found = new Map<string, Place>();
  const doubtful = new Map<string, WeakMatch>();
  const addresses = names.filter((name) => /\d/.test(name) && geocodable(name));
  if (addresses.length < BATCH_FROM) return { found, doubtful };
  // Search Box makes up for a batch that fails, so that leaves the result whole.
  await fanOut({ ...job, notes: new Notes() }, slices(addresses, BATCH_LIMIT), async (batch) => {
    const queries = batch.map((address) => geocodable(address)!);
    const { matches } = await geocodeBatch(job.mapbox, queries, { proximity });
    matches.forEach((match, index) => {
      if (!match) return;
      const name = batch[index]!, doubt = doubtAbout(name, match);
      if (doubt) doubtful.set(name, { match, doubt });
      else found.set(name, match);
    });
  });
  return { found, doubtful };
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
