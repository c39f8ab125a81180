import { sum } from "../format.ts";
import { nearestOnLine, pointAlong, sliceLine } from "../geo/line.ts";
import { encodePolyline } from "../geo/polyline.ts";
import { simplifyLine } from "../geo/simplify.ts";
import type { Line, Position } from "../geo/types.ts";
import { isNoResult } from "../mapbox/failures.ts";
import { directions } from "../mapbox/navigation.ts";
import type { Place } from "../mapbox/place.ts";
import type { Leg, Profile } from "../mapbox/route.ts";
import { fanOut, indexes } from "./fan_out.ts";
import type { Finder } from "./finder.ts";
import type { Job } from "./job.ts";

export interface Wayside {
  place: Place;
  /** Metres from the route's start to where it passes closest. */
  along: number;
  /** Metres from the route, in a straight line. */
  offset: number;
  /** Extra seconds of travel. Undefined if its request failed. */
  detour?: number;
}

export interface WaysideOptions {
  profile: Profile;
  maxDetourMinutes: number;
  limit: number;
  /** The part of the route to search, in metres from its start. */
  span: [from: number, to: number];
}

const STRETCH_METERS = 75_000;
const MOST_STRETCHES = 16;
/** Even fully percent-encoded, a polyline this long fits in a URL. */
const LONGEST_POLYLINE = 2_400;
/** A detour is timed from this far before a place to this far after, to allow for distant exits. */
const LEAST_APPROACH_METERS = 5_000;

/** Places spread along a route, in the order they are passed, and how many were seen in all. */
export async function placesAlong(
  job: Job,
  finder: Finder,
  route: Line,
  { profile, maxDetourMinutes, limit, span: [from, to] }: WaysideOptions,
): Promise<{ places: Wayside[]; seen: number; tooFar: number }> {
  // One search returns a single page, which a town on the way could fill.
  const length = to - from;
  const stretches = Math.ceil(
    Math.min(MOST_STRETCHES, Math.max(length / STRETCH_METERS, Math.min(4, length / 2_000), 1)),
  );
  job.mapbox.budget.plan({ requests: stretches + limit });
  const nearest = new Map<Place, Wayside>();
  await fanOut(job, indexes(stretches), async (index) => {
    const start = from + length * index / stretches;
    const stretch = sliceLine(route, start, start + length / stretches);
    const along = { line: fitInUrl(stretch), minutes: maxDetourMinutes };
    for (const place of await finder.search({ along })) {
      const { distance: offset, along } = nearestOnLine(stretch, place.geometry.coordinates);
      if (offset >= (nearest.get(place)?.offset ?? Infinity)) continue;
      nearest.set(place, { place, along: start + along, offset });
    }
  });

  // Some turn out too far once timed, so the next best take their turn while the budget lasts.
  const queue = spread([...nearest.values()], from, length / limit);
  const places: Wayside[] = [];
  let tooFar = 0;
  for (let round = 0; round < 2 && !(round > 0 && job.notes.partial); round++) {
    const chosen = queue.splice(
      0,
      Math.min(limit - places.length, job.mapbox.budget.left.requests),
    );
    const detours = await fanOut(job, chosen, (stop) => timeDetour(job, profile, route, stop), {
      earlier: true,
    });
    chosen.forEach((stop, index) => {
      const detour = detours[index];
      if (detour === undefined || detour <= maxDetourMinutes * 60) places.push({ ...stop, detour });
      else tooFar++;
    });
  }
  return { places: places.sort((a, b) => a.along - b.along), seen: nearest.size, tooFar };
}

function fitInUrl(line: Line): Line {
  for (let tolerance = 0.0001;; tolerance *= 2) {
    const simple = simplifyLine(line, tolerance);
    if (encodePolyline(simple, 5).length <= LONGEST_POLYLINE) return simple;
  }
}

/** The closest place of each section of the route, then the second closest of each, and so on. */
function spread(places: Wayside[], from: number, sectionMeters: number): Wayside[] {
  const byOffset = places.toSorted((a, b) => a.offset - b.offset);
  const sections = Map.groupBy(byOffset, ({ along }) => Math.floor((along - from) / sectionMeters));
  return [...sections.values()]
    .flatMap((section) => section.map((place, rank) => ({ place, rank })))
    .sort((a, b) => a.rank - b.rank || a.place.offset - b.place.offset)
    .map(({ place }) => place);
}

/**
 * One request covers the same stretch twice: by way of the place, then by way of the route, which
 * on a loop is not the quickest way. Infinite if there is no way there and back.
 */
async function timeDetour(job: Job, profile: Profile, route: Line, stop: Wayside): Promise<number> {
  const approach = Math.max(LEAST_APPROACH_METERS, 3 * stop.offset);
  const at = (meters: number): Position => pointAlong(route, stop.along + meters);
  const [before, after] = [at(-approach), at(approach)];
  const stops = [before, stop.place.geometry.coordinates, after, before, at(0), after];
  try {
    const { routes } = await directions(job.mapbox, profile, stops, { continue_straight: false });
    const seconds = (legs: Leg[]): number => sum(legs, (leg) => leg.duration);
    return Math.max(0, seconds(routes[0].legs.slice(0, 2)) - seconds(routes[0].legs.slice(3)));
  } catch (error) {
    if (isNoResult(error)) return Infinity;
    throw error;
  }
}
