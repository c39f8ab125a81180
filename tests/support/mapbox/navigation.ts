/** What the navigation APIs share: profiles, coordinates, option rules and failures. */
import {
  boolean,
  type Call,
  demand,
  either,
  integer,
  language,
  listOf,
  number,
  numbers,
  oneOf,
  type Params,
  parsePosition,
  rising,
  type Rule,
  type Rules,
  slots,
  tuple,
} from "./checks.ts";
import { type Position, round, toPosition } from "./plane.ts";
import { type Snap, snap } from "./roads.ts";
import { byCar, type Profile } from "./routing.ts";

const isProfile = oneOf("driving", "driving-traffic", "walking", "cycling");

export const navigationPath = (base: string) =>
  new RegExp(`^/${base}/([^/]+/[^/]+)(?:/([^/]+?)(?:\\.json)?)?/?$`);

/** Reads the profile and the coordinates, which come in the path or in a posted form. */
export function readTrip({ method, parts, params: all }: Call, fewest: number, most: number) {
  const [owner, profile] = parts[0]!.split("/");
  demand(owner === "mapbox" && isProfile(profile!), "Profile not found", 404, "ProfileNotFound");
  const { coordinates: posted, ...params } = all;
  const [given, misplaced] = method === "POST" ? [posted, parts[1]] : [parts[1], posted];
  demand(given && !misplaced, "Coordinates go in the path of a GET, or the body of a POST");
  const positions = decodeURIComponent(given).split(";").map(parsePosition);
  demand(positions.length >= fewest, `Not enough input coordinates given; minimum is ${fewest}.`);
  demand(
    positions.length <= most,
    `Too many coordinates; maximum number of coordinates is ${most}.`,
    422,
    most === 100 ? "TooManyCoordinates" : "InvalidInput",
  );
  return { profile: profile as Profile, positions, params: params as Params };
}

export const approachRules = (count: number) => ({
  approaches: slots(count, oneOf("curb", "unrestricted")),
  bearings: slots(count, tuple(number(0, 360), number(0, 180))),
});

export const radiuses = (count: number) => slots(count, either(number(1e-9), oneOf("unlimited")));

export const annotations = (profile: Profile, ...inTraffic: string[]) =>
  listOf(oneOf(
    ...["distance", "duration", "speed"],
    ...byCar(profile) ? ["maxspeed"] : [],
    ...profile === "driving-traffic" ? ["congestion", "congestion_numeric", ...inTraffic] : [],
  ));

export const SHAPE_RULES: Rules = {
  geometries: oneOf("polyline", "polyline6", "geojson"),
  overview: oneOf("simplified", "full", "false"),
  steps: boolean,
  language,
};

export const GUIDANCE_RULES: Rules = {
  roundabout_exits: boolean,
  banner_instructions: boolean,
  voice_instructions: boolean,
  voice_units: oneOf("imperial", "british_imperial", "metric"),
  waypoint_names: (value) => value.length <= 500,
};

/** Rising indices of the coordinates that end legs, the first and last among them. */
export const legEnds = (count: number): Rule => (value) => {
  const indices = numbers(value, ";");
  return listOf(integer(0), ";")(value) && rising(indices) && indices[0] === 0 &&
    indices.at(-1) === count - 1;
};

export function checkDependencies(params: Params, needingSteps: string[]) {
  for (const name of needingSteps) {
    demand(!params[name] || params.steps === "true", `${name} requires steps=true`);
  }
  demand(!params.annotations || params.overview === "full", "annotations require overview=full");
}

/** Undefined when any position has no road within its radius. */
export function snapAll(positions: Position[], { radiuses }: Params): Snap[] | undefined {
  const snaps = positions.map((p, i) => snap(p, Number(radiuses?.split(";")[i]) || undefined));
  return snaps.every((found) => found !== undefined) ? snaps : undefined;
}

export const waypoint = ({ segment, point, gap }: Snap) => ({
  distance: round(gap, 3),
  name: segment.road.name,
  location: toPosition(point),
});

export const NO_ROUTE = { code: "NoRoute", message: "No route found" };
export const NO_SEGMENT = {
  code: "NoSegment",
  message: "Could not find a matching segment for input coordinates",
};
