import { ToolError } from "../errors.ts";
import { sum } from "../format.ts";
import { distance } from "../geo/sphere.ts";
import type { Position } from "../geo/types.ts";
import type { Cost } from "../mapbox/budget.ts";
import { isNoResult } from "../mapbox/failures.ts";
import { OPTIMIZATION_LIMIT, optimizedTrip, type TripOptions } from "../mapbox/navigation.ts";
import type { Profile, Waypoint } from "../mapbox/route.ts";
import { fanOut, indexes } from "./fan_out.ts";
import type { Job } from "./job.ts";
import { type Journey, journeyRequests, planJourney, stitch } from "./journey.ts";
import { type Hop, matrixCost, type TravelTimes, travelTimes } from "./matrix.ts";
import { solveTour } from "./tour.ts";

const MAX_STOPS = 200;

/** Stands for a hop with no route: worse than any real tour, yet safe to add up. */
const IMPOSSIBLE_SECONDS = 1e8;

export interface Trip {
  /** Indexes of the stops, in visiting order. Those left out cannot be reached. */
  order: number[];
  journey: Journey;
  /** In input order. */
  waypoints: (Waypoint | undefined)[];
}

type Pair = [pickup: number, dropoff: number];

function suitsApi(stops: number, { roundtrip, source, destination, pairs }: TripOptions): boolean {
  return stops <= OPTIMIZATION_LIMIT && pairs.length <= 25 && !pairs.some(([, b]) => b === 0) &&
    (roundtrip || (source === "first" && destination === "last"));
}

/** Checks that a trip makes sense, and prices it. */
export function tripCost(job: Job, profile: Profile, stops: number, options: TripOptions): Cost {
  if (stops < 2 || stops > MAX_STOPS) {
    throw new ToolError(`coordinates: expected 2 to ${MAX_STOPS} stops, got ${stops}.`);
  }
  checkPairs(stops, options);
  if (suitsApi(stops, options)) return { requests: 1 };
  const all = indexes(stops);
  const { requests, elements } = matrixCost(job, profile, { sources: all, destinations: all });
  return { requests: requests + journeyRequests(stops + 1), elements };
}

function checkPairs(stops: number, options: TripOptions): void {
  const { first, last } = fixedEnds(stops, options);
  if (options.pairs.flat().some((stop) => stop >= stops)) {
    throw new ToolError(`pairs: stops are indexed from 0 to ${stops - 1}.`);
  }
  for (const [pickup, dropoff] of chain(options.pairs)) {
    const fault = pickup === dropoff
      ? `stop ${pickup} would have to come before itself`
      : dropoff === first
      ? "the trip starts at stop 0, so that cannot be a drop-off"
      : pickup === last && `the trip ends at stop ${last}, so that cannot be a pickup`;
    if (fault) throw new ToolError(`pairs: ${fault}.`);
  }
}

/** A round trip that may start anywhere is the same loop from the first stop. */
function fixedEnds(stops: number, options: TripOptions): { first?: number; last?: number } {
  const last = options.destination === "last" ? stops - 1 : undefined;
  const startsFirst = options.source === "first" || (options.roundtrip && last === undefined);
  return { first: startsFirst ? 0 : undefined, last };
}

/** Adds the pairs that follow from others: a before b and b before c puts a before c. */
function chain(pairs: Pair[]): Pair[] {
  const next = Map.groupBy(pairs, ([pickup]) => pickup);
  return [...next.keys()].flatMap((pickup) => {
    const later = new Set(next.get(pickup)!.map(([, dropoff]) => dropoff));
    for (const stop of later) next.get(stop)?.forEach(([, dropoff]) => later.add(dropoff));
    return [...later].map((dropoff): Pair => [pickup, dropoff]);
  });
}

/** The quickest order to visit stops in: from Mapbox where it can, otherwise solved here. */
export async function planTrip(
  job: Job,
  profile: Profile,
  stops: Position[],
  options: TripOptions,
): Promise<Trip> {
  if (suitsApi(stops.length, options)) {
    try {
      const { trips, waypoints } = await optimizedTrip(job.mapbox, profile, stops, options);
      const place = (stop: number): number => waypoints[stop]!.waypoint_index;
      const order = indexes(waypoints.length).sort((a, b) => place(a) - place(b));
      return { order, journey: stitch([trips[0]]), waypoints };
    } catch (error) {
      // The API does not say which stops are cut off. A matrix does.
      if (!isNoResult(error) || error.code === "NoSegment") throw error;
    }
  }
  const all = indexes(stops.length);
  const times = await travelTimes(job, profile, stops, { sources: all, destinations: all });
  // An estimate would be of a drive that cannot be made.
  if (times.offRoad) throw times.offRoad;
  const isEstimated = job.notes.partial;
  const hop = withEstimates(job, stops, times);
  const order = await bestOrder(job, stops.length, hop, options);
  const visits = options.roundtrip ? [...order, order[0]!] : order;

  // The matrix allows turning back at a stop, so the route must too.
  const { steps, language, annotations } = options;
  const routing = { steps, language, annotations, continue_straight: false };
  const [routed] = await fanOut(
    job,
    [visits.map((stop) => stops[stop]!)],
    (positions) => planJourney(job, profile, positions, routing),
    { earlier: true },
  );
  const journey = routed?.journeys[0];
  const isWhole = journey?.legs.length === visits.length - 1;
  if (isEstimated && !isWhole) job.notes.warn("The legs and totals include those estimates.");
  return {
    order,
    journey: isWhole ? journey : { ...fromMatrix(visits, hop), lines: journey?.lines ?? [] },
    waypoints: times.waypoints,
  };
}

type HopBetween = (from: number, to: number) => Hop | null;

/** Fills the cells of a partial matrix from the way back or, failing that, the straight line. */
function withEstimates({ notes }: Job, stops: Position[], { between }: TravelTimes): HopBetween {
  if (!notes.partial) return (from, to) => between(from, to) ?? null;
  notes.warn("Missing travel times were estimated, so a better order may exist.");
  const straight = (from: number, to: number): number => distance(stops[from]!, stops[to]!);
  const known = stops.flatMap((_, from) =>
    stops.flatMap((_, to) => between(from, to) ? { ...between(from, to)!, from, to } : [])
  );
  const crowFlies = sum(known, ({ from, to }) => straight(from, to)) || 1;
  const pace = sum(known, (hop) => hop.duration) / crowFlies;
  const winding = sum(known, (hop) => hop.distance ?? 0) / crowFlies;
  return (from, to) => {
    const measured = [between(from, to), between(to, from)].find((hop) => hop !== undefined);
    if (measured !== undefined) return measured;
    return { duration: straight(from, to) * pace, distance: straight(from, to) * winding };
  };
}

async function bestOrder(
  { notes, signal }: Job,
  stops: number,
  hop: HopBetween,
  options: TripOptions,
): Promise<number[]> {
  const ends = fixedEnds(stops, options);
  const joinedTo = (stop: number): number[] =>
    indexes(stops).filter((other) => hop(stop, other) && hop(other, stop));
  const anchor = options.source === "first" ? 0 : ends.last;
  const visited = anchor !== undefined
    ? joinedTo(anchor)
    : indexes(stops).map(joinedTo).reduce((a, b) => b.length > a.length ? b : a);
  if (visited.length < 2 || (ends.last !== undefined && !visited.includes(ends.last))) {
    const what = visited.length < 2 ? "any other" : "the last";
    throw new ToolError(
      `No route joins stop ${anchor ?? 0} to ${what}. Check the points, or try another profile.`,
    );
  }

  const pairs = chain(options.pairs);
  const stranded = options.pairs.filter(([a, b]) => visited.includes(a) !== visited.includes(b));
  if (stranded.length > 0) {
    notes.warn(`Only one stop of these pairs can be reached: ${JSON.stringify(stranded)}.`);
  }

  // A free end is a node that costs nothing to reach; a round trip ends at a copy of its start.
  const canStart = (stop: number): boolean =>
    !pairs.some(([pickup, dropoff]) => dropoff === stop && visited.includes(pickup));
  const first = ends.first === undefined ? undefined : visited.find(canStart);
  const middle = visited.filter((stop) => stop !== first && stop !== ends.last);
  const nodes = options.roundtrip
    ? [first ?? ends.last, ...middle, ends.last ?? first]
    : [first, ...middle, ends.last];
  const costs = nodes.map((from) =>
    nodes.map((to) =>
      from === undefined || to === undefined ? 0 : hop(from, to)?.duration ?? IMPOSSIBLE_SECONDS
    )
  );
  const precedence = pairs
    .filter((pair) => pair.every((stop) => middle.includes(stop)))
    .map(([pickup, dropoff]): Pair => [nodes.indexOf(pickup), nodes.indexOf(dropoff)]);
  const path = await solveTour({ costs, precedence }, signal);
  return [first, ...path.slice(1, -1).map((node) => nodes[node]), ends.last]
    .filter((stop) => stop !== undefined);
}

/** The legs of a trip whose route could not be fetched. */
function fromMatrix(visits: number[], hop: HopBetween): Omit<Journey, "lines"> {
  const legs = visits.slice(1).map((to, from) => {
    const { duration = 0, distance = 0 } = hop(visits[from]!, to) ?? {};
    const nothing = { steps: [], admins: [], incidents: [], closures: [], notifications: [] };
    return { from, duration, distance, ...nothing };
  });
  return {
    legs,
    duration: sum(legs, (leg) => leg.duration),
    distance: sum(legs, (leg) => leg.distance),
  };
}
