import { bboxOf } from "../geo/bbox.ts";
import { containment } from "../geo/contains.ts";
import { nearestOnLine } from "../geo/line.ts";
import { partsOf } from "../geo/parts.ts";
import { destination, distance } from "../geo/sphere.ts";
import type { Box, Polygon, Position } from "../geo/types.ts";
import { type Contour, matrixLimit } from "../mapbox/navigation.ts";
import type { Place } from "../mapbox/place.ts";
import type { Profile } from "../mapbox/route.ts";
import { fanOut } from "./fan_out.ts";
import type { Finder } from "./finder.ts";
import type { Job } from "./job.ts";
import { type Hop, timesBetween } from "./matrix.ts";

/** Without a duration if its request failed. */
export interface TimedPlace extends Partial<Hop> {
  place: Place;
}

export interface Reach {
  origin: Position;
  profile: Profile;
  minutes: number;
  /** The isochrone for those minutes. */
  contour: Contour;
}

/** An isochrone is an approximation, so places just outside it are timed too. */
const MARGIN_SHARE = 0.04;
const LEAST_MARGIN_METERS = 100;

/** A cell this small that is still full is one building, which no further split will part. */
const SMALLEST_CELL_METERS = 25;
const CELLS_AT_ONCE = 8;

export function contourPolygons({ geometry }: Contour): Polygon[] {
  const { polygons, lines } = partsOf([geometry]);
  return [...polygons, ...lines.map((ring) => [ring])];
}

/**
 * The places within so many minutes, by real travel time, quickest first. A search that comes
 * back full is split in four, nearest the origin first, for at most `maxSearches` searches.
 */
export async function reachablePlaces(
  job: Job,
  finder: Finder,
  { origin, profile, minutes, contour }: Reach,
  maxSearches = Infinity,
): Promise<{ places: TimedPlace[]; complete: boolean }> {
  const { box, contains, isNear } = searchArea(contourPolygons(contour));
  const candidates = new Set<Place>();
  const remoteness = (cell: Box): number => distance(origin, centreOf(cell)) - radiusOf(cell);
  const pending = splitAtAntimeridian(box);
  let crowded = false;

  for (let searches = 0; pending.length > 0 && !job.notes.partial;) {
    const affordable = affordableSearches(job, profile, candidates.size, finder.limit);
    // The first search goes ahead regardless: if the budget is too small for it, it says so.
    const allowed = Math.min(Math.max(affordable, searches === 0 ? 1 : 0), maxSearches - searches);
    if (allowed <= 0) break;
    const cells = pending.sort((a, b) => remoteness(a) - remoteness(b))
      .splice(0, Math.min(allowed, CELLS_AT_ONCE));
    await fanOut(job, cells, async (cell) => {
      const places = await finder.search({ bbox: cell, proximity: origin });
      for (const place of places) if (isNear(place.geometry.coordinates)) candidates.add(place);
      if (places.length < finder.limit) return;
      if (radiusOf(cell) < SMALLEST_CELL_METERS) crowded = true;
      else pending.push(...quarters(cell).filter((part) => isNear(centreOf(part), radiusOf(part))));
    }, { earlier: searches > 0 });
    searches += cells.length;
  }

  const timed = await timePlaces(job, profile, origin, [...candidates]);
  return {
    places: timed.filter(({ place, duration }) =>
      duration === undefined ? contains(place.geometry.coordinates) : duration <= minutes * 60
    ),
    complete: pending.length === 0 && !crowded && !job.notes.partial,
  };
}

/** The places that can be reached at all, quickest first, then any that could not be timed. */
export async function timePlaces(
  job: Job,
  profile: Profile,
  origin: Position,
  places: Place[],
): Promise<TimedPlace[]> {
  const targets = places.map((place) => place.geometry.coordinates);
  const [hops = []] = await timesBetween(job, profile, [origin], targets);
  const seconds = ({ duration }: TimedPlace): number => duration ?? Number.MAX_VALUE;
  return places.flatMap((place, index) => hops[index] === null ? [] : { place, ...hops[index] })
    .sort((a, b) => seconds(a) - seconds(b));
}

/** Each search may bring a full page of new places, and every place must still be timed. */
function affordableSearches(job: Job, profile: Profile, toTime: number, page: number): number {
  const { requests, elements } = job.mapbox.budget.left;
  const perRequest = matrixLimit(profile) - 1;
  return Math.floor(Math.min(
    (requests - 1 - toTime / perRequest) / (1 + page / perRequest),
    (elements - 1 - toTime) / page,
  ));
}

interface SearchArea {
  box: Box;
  contains(at: Position): boolean;
  /** Inside, or within the margin and `slack` metres more. */
  isNear(at: Position, slack?: number): boolean;
}

function searchArea(polygons: Polygon[]): SearchArea {
  const [west, south, east, north] = bboxOf({ points: [], lines: [], polygons });
  const diagonal = distance([west, south], [east, north]);
  const margin = Math.max(LEAST_MARGIN_METERS, diagonal * MARGIN_SHARE);
  const contains = containment(polygons);
  const rings = polygons.flat();
  return {
    box: [
      ...destination([west, south], margin * Math.SQRT2, 225),
      ...destination([east, north], margin * Math.SQRT2, 45),
    ],
    contains,
    isNear: (at, slack = 0) =>
      contains(at) || rings.some((ring) => nearestOnLine(ring, at).distance <= margin + slack),
  };
}

function splitAtAntimeridian([west, south, east, north]: Box): Box[] {
  return west <= east
    ? [[west, south, east, north]]
    : [[west, south, 180, north], [-180, south, east, north]];
}

function centreOf([west, south, east, north]: Box): Position {
  return [(west + east) / 2, (south + north) / 2];
}

function radiusOf([west, south, east, north]: Box): number {
  return distance([west, south], [east, north]) / 2;
}

function quarters(cell: Box): Box[] {
  const [west, south, east, north] = cell;
  const [x, y] = centreOf(cell);
  return [[west, south, x, y], [x, south, east, y], [west, y, x, north], [x, y, east, north]];
}
