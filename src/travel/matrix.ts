import { sum } from "../format.ts";
import type { Position } from "../geo/types.ts";
import type { Cost } from "../mapbox/budget.ts";
import { isNoResult, type MapboxError } from "../mapbox/failures.ts";
import { matrix, matrixLimit, type MatrixOptions } from "../mapbox/navigation.ts";
import type { Profile, Waypoint } from "../mapbox/route.ts";
import { fanOut, indexes } from "./fan_out.ts";
import type { Job } from "./job.ts";
import { isSingleCell, type Tile, tileMatrix } from "./tiling.ts";

/** Seconds and metres. A distance is absent only if the API left it out. */
export interface Hop {
  duration: number;
  distance?: number;
}

export interface TravelTimes {
  /** By index of point. Null if there is no route; undefined if its request failed. */
  between(from: number, to: number): Hop | null | undefined;
  /** Where each point met the road. */
  waypoints: (Waypoint | undefined)[];
  /** Why some requests failed, if it was for a point far from any road. */
  offRoad?: MapboxError;
}

function planTiles({ mapbox }: Job, profile: Profile, { sources, destinations }: Tile): Tile[] {
  // Checked first, because tiling takes time in proportion to the elements.
  mapbox.budget.plan({ requests: 0, elements: sources.length * destinations.length });
  if (sources.length * destinations.length === 0) return [];
  return tileMatrix(sources, destinations, matrixLimit(profile)).flatMap((tile) => {
    if (!isSingleCell(tile)) return tile;
    const [from, to] = [tile.sources[0]!, tile.destinations[0]!];
    return from === to ? [] : { sources: [from], destinations: [to, from] };
  });
}

function costOf(tiles: Tile[]): Required<Cost> {
  const elements = sum(tiles, ({ sources, destinations }) => sources.length * destinations.length);
  return { requests: tiles.length, elements };
}

export function matrixCost(job: Job, profile: Profile, cells: Tile): Required<Cost> {
  return costOf(planTiles(job, profile, cells));
}

/**
 * Travel from each source to each destination, in as many requests as it takes. `earlier` says
 * that other paid work would be lost by throwing, so even a total failure is only noted.
 */
export async function travelTimes(
  job: Job,
  profile: Profile,
  points: Position[],
  { approaches, bearings, earlier, ...cells }: MatrixOptions & { earlier?: boolean },
): Promise<TravelTimes> {
  const tiles = planTiles(job, profile, cells);
  job.mapbox.budget.plan(costOf(tiles));
  const hops = new Map<number, Hop | null>();
  const key = (from: number, to: number): number => from * points.length + to;
  const waypoints: TravelTimes["waypoints"] = [];
  let offRoad: MapboxError | undefined;

  await fanOut(job, tiles, async ({ sources, destinations }) => {
    const named = [...new Set([...sources, ...destinations])];
    const answer = await matrix(job.mapbox, profile, named.map((point) => points[point]!), {
      sources: sources.map((point) => named.indexOf(point)),
      destinations: destinations.map((point) => named.indexOf(point)),
      approaches: approaches && named.map((point) => approaches[point]!),
      bearings: bearings && named.map((point) => bearings[point]!),
    }).catch((error) => {
      if (isNoResult(error) && error.code === "NoSegment") offRoad ??= error;
      // The API's way of saying that every cell of this tile is null.
      if (!isNoResult(error) || error.code !== "NoRoute") throw error;
    });
    sources.forEach((from, row) => {
      waypoints[from] ??= answer?.sources[row];
      destinations.forEach((to, column) => {
        waypoints[to] ??= answer?.destinations[column];
        const duration = answer?.durations[row]?.[column] ?? null;
        const distance = answer?.distances?.[row]?.[column] ?? undefined;
        hops.set(key(from, to), duration === null ? null : { duration, distance });
      });
    });
  }, { earlier });

  return {
    between: (from, to) => from === to ? { duration: 0, distance: 0 } : hops.get(key(from, to)),
    waypoints,
    offRoad,
  };
}

/** Travel from each origin to each target: one row per origin. */
export async function timesBetween(
  job: Job,
  profile: Profile,
  origins: Position[],
  targets: Position[],
  earlier = true,
): Promise<(Hop | null | undefined)[][]> {
  const sources = indexes(origins.length);
  const destinations = indexes(targets.length, origins.length);
  const points = [...origins, ...targets];
  const { between } = await travelTimes(job, profile, points, { sources, destinations, earlier });
  return sources.map((from) => destinations.map((to) => between(from, to)));
}
