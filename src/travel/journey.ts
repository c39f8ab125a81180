import { ToolError } from "../errors.ts";
import { sum } from "../format.ts";
import type { Line, Position } from "../geo/types.ts";
import {
  type Directions,
  directions,
  DIRECTIONS_LIMIT,
  type DirectionsOptions,
} from "../mapbox/navigation.ts";
import type { Leg, Profile, Route, Waypoint } from "../mapbox/route.ts";
import { fanOut, sliceCount, slices } from "./fan_out.ts";
import type { Job } from "./job.ts";

/** A route through any number of stops. */
export interface Journey {
  distance: number;
  duration: number;
  duration_typical?: number;
  /** Each with the index of the stop that it leaves. */
  legs: (Leg & { from: number })[];
  /** One line, unless a failed request left a gap. */
  lines: Line[];
}

export function journeyRequests(stops: number): number {
  return sliceCount(stops, DIRECTIONS_LIMIT, 1);
}

/** The best journey, then any alternatives. More stops than one request takes are stitched. */
export async function planJourney(
  job: Job,
  profile: Profile,
  stops: Position[],
  options: DirectionsOptions = {},
): Promise<{ journeys: [Journey, ...Journey[]]; waypoints: (Waypoint | undefined)[] }> {
  const pieces = slices(stops, DIRECTIONS_LIMIT, 1);
  if (pieces.length === 1) {
    const { routes: [best, ...others], waypoints } = await directions(
      job.mapbox,
      profile,
      stops,
      options,
    );
    return { journeys: [stitch([best]), ...others.map((route) => stitch([route]))], waypoints };
  }

  const limit = `more than ${DIRECTIONS_LIMIT} stops`;
  if (options.arrive_by) {
    throw new ToolError(`arrive_by cannot be used with ${limit}. Give depart_at.`);
  }
  if (options.alternatives) job.notes.warn(`Ignored alternatives: there are none with ${limit}.`);
  job.mapbox.budget.plan({ requests: pieces.length });

  // With a set time, each piece has to wait to learn when the one before it arrives.
  let departure = Promise.resolve(options.depart_at);
  const answers = await fanOut(job, pieces, (piece): Promise<Directions> => {
    const leaving = departure;
    const answer = leaving.then((depart_at) =>
      directions(job.mapbox, profile, piece, { ...options, depart_at, alternatives: false })
    );
    if (options.depart_at) {
      departure = answer.then(async ({ routes }) => later((await leaving)!, routes[0].duration));
      // Later pieces fail with this one, but the last has none to hear of it.
      departure.catch(() => {});
    }
    return answer;
  });
  const waypoints = Array<Waypoint | undefined>(stops.length).fill(undefined);
  answers.forEach((answer, piece) =>
    answer?.waypoints.forEach((waypoint, index) => waypoints[firstStop(piece) + index] = waypoint)
  );
  return { journeys: [stitch(answers.map((answer) => answer?.routes[0]))], waypoints };
}

function firstStop(piece: number): number {
  return piece * (DIRECTIONS_LIMIT - 1);
}

export function stitch(pieces: (Route | undefined)[]): Journey {
  const routes = pieces.filter((route) => route !== undefined);
  const lines: Line[] = [];
  pieces.forEach((route, index) => {
    if (!route) return;
    lines.push(pieces[index - 1] ? lines.pop()!.concat(route.geometry.slice(1)) : route.geometry);
  });
  return {
    distance: sum(routes, (route) => route.distance),
    duration: sum(routes, (route) => route.duration),
    duration_typical: sum(routes, (route) => route.duration_typical ?? NaN) || undefined,
    legs: pieces.flatMap((route, piece) =>
      route?.legs.map((leg, index) => ({ ...leg, from: firstStop(piece) + index })) ?? []
    ),
    lines: lines.filter((line) => line.length > 1),
  };
}

/** Moves the clock on, and keeps the time's zone or its lack of one. */
function later(time: string, seconds: number): string {
  const [, clock = "", zone] = /^(.*T[\d:]+)(.*)$/.exec(time)!;
  return new Date(Date.parse(`${clock}Z`) + seconds * 1000).toISOString().slice(0, clock.length) +
    zone;
}
