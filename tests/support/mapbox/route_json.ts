/** Writes paths as the route objects of Directions, Map Matching and Optimization. */
import type { Params } from "./checks.ts";
import {
  bearing,
  encodePolyline,
  pairs,
  type Point,
  round,
  simplify,
  sum,
  toPosition,
} from "./plane.ts";
import type { Snap } from "./roads.ts";
import {
  brokenRule,
  byCar,
  type Costing,
  type Hop,
  hopsOf,
  lineOf,
  searchFrom,
  speedOn,
} from "./routing.ts";

export interface Leg {
  start: Snap;
  hops: Hop[];
}

/** Consecutive hops that share a value, and the index of the first within the leg. */
interface Run {
  value: string;
  index: number;
  hops: Hop[];
}

const ENGLISH = {
  depart: (road: string) => `Head along ${road}.`,
  left: (road: string) => `Turn left onto ${road}.`,
  right: (road: string) => `Turn right onto ${road}.`,
  straight: (road: string) => `Continue onto ${road}.`,
  uturn: (road: string) => `Make a U-turn onto ${road}.`,
  arrive: () => "You have arrived at your destination.",
};

const PHRASES: Record<string, typeof ENGLISH> = {
  fr: {
    depart: (road) => `Suivez ${road}.`,
    left: (road) => `Tournez à gauche sur ${road}.`,
    right: (road) => `Tournez à droite sur ${road}.`,
    straight: (road) => `Continuez sur ${road}.`,
    uturn: (road) => `Faites demi-tour sur ${road}.`,
    arrive: () => "Vous êtes arrivé à destination.",
  },
  de: {
    depart: (road) => `Fahren Sie auf ${road}.`,
    left: (road) => `Links abbiegen auf ${road}.`,
    right: (road) => `Rechts abbiegen auf ${road}.`,
    straight: (road) => `Weiter auf ${road}.`,
    uturn: (road) => `Wenden auf ${road}.`,
    arrive: () => "Sie haben Ihr Ziel erreicht.",
  },
};

const heading = (hop?: Hop) => hop ? Math.round(bearing(hop.from, hop.to)) % 360 : 0;

const ANNOTATIONS: Record<string, (hop: Hop) => unknown> = {
  distance: (hop) => round(hop.distance),
  duration: (hop) => round(hop.duration, 3),
  speed: (hop) => round(hop.distance / hop.duration),
  maxspeed: ({ segment: { road } }) =>
    road.kind === "ferry" ? { unknown: true } : { speed: round(road.speed, -1), unit: "km/h" },
  congestion: ({ segment: { road } }) =>
    road.incident ? "heavy" : road.kind === "ferry" ? "unknown" : "low",
  congestion_numeric: ({ segment: { road } }) =>
    road.incident ? 70 : road.kind === "ferry" ? null : 4,
};

function runsOf(hops: Hop[], valueOf: (hop: Hop) => string | undefined): Run[] {
  const runs: Run[] = [];
  for (const [index, hop] of hops.entries()) {
    const [value, last] = [valueOf(hop), runs.at(-1)];
    if (value === undefined) continue;
    if (last?.value === value && last.index + last.hops.length === index) last.hops.push(hop);
    else runs.push({ value, index, hops: [hop] });
  }
  return runs;
}

const span = ({ index, hops }: Run) => ({
  geometry_index_start: index,
  geometry_index_end: index + hops.length,
});

function encode(line: Point[], { geometries }: Params) {
  const geometry = { coordinates: line.map(toPosition), type: "LineString" };
  if (geometries === "geojson") return geometry;
  return encodePolyline(geometry.coordinates, geometries === "polyline6" ? 6 : 5);
}

function totals(hops: Hop[], { profile }: Costing) {
  const duration = round(sum(hops, (hop) => hop.duration));
  const typical = round(
    sum(hops, (hop) => hop.distance / speedOn(hop.segment, { profile: "driving" })),
  );
  return {
    ...profile === "driving-traffic" && { weight_typical: typical, duration_typical: typical },
    weight: duration,
    duration,
    distance: round(sum(hops, (hop) => hop.distance)),
  };
}

function intersections({ index, hops }: Run) {
  return hops.flatMap((hop, i) => {
    const { a, b, road } = hop.segment;
    const node = Math.hypot(a.point[0] - hop.from[0], a.point[1] - hop.from[1]) < 1 ? a : b;
    if (i > 0 && node.segments.length < 3 && i % 20 > 0) return [];
    const others = node.segments.map((s) => bearing(node.point, (s.a === node ? s.b : s.a).point));
    const bearings = i > 0 ? others.map((b) => Math.round(b) % 360) : [heading(hop)];
    return {
      ...road.kind && road.kind !== "unpaved" && { classes: [road.kind] },
      entry: bearings.map(() => true),
      bearings,
      out: Math.max(0, bearings.indexOf(heading(hop))),
      duration: round(hop.duration, 3),
      weight: round(hop.duration, 3),
      mapbox_streets_v8: { class: road.kind === "motorway" ? "motorway" : "street" },
      is_urban: !road.kind,
      admin_index: 0,
      geometry_index: index + i,
      location: toPosition(hop.from),
    };
  });
}

function turn(before: Hop | undefined, after: Hop | undefined) {
  if (!after) return "arrive";
  if (!before) return "depart";
  const angle = (heading(after) - heading(before) + 360) % 360;
  if (Math.abs(angle - 180) < 10) return "uturn";
  return angle < 30 || angle > 330 ? "straight" : angle < 180 ? "right" : "left";
}

function steps({ start, hops }: Leg, roads: Run[], costing: Costing, params: Params) {
  const phrases = PHRASES[params.language?.slice(0, 2) ?? "en"] ?? ENGLISH;
  const mode = byCar(costing.profile) ? "driving" : costing.profile;
  const arrival = { value: roads.at(-1)?.value ?? "", index: hops.length, hops: [] };
  return [...roads, arrival].map((run) => {
    const [before, after] = [hops[run.index - 1], hops[run.index]];
    const point = after?.from ?? before?.to ?? start.point;
    const kind = turn(before, after);
    return {
      intersections: after ? intersections(run) : [
        { bearings: [heading(before)], entry: [true], in: 0, location: toPosition(point) },
      ],
      maneuver: {
        ...before && after ? { type: "turn", modifier: kind } : { type: kind },
        instruction: phrases[kind](run.value),
        bearing_after: heading(after),
        bearing_before: heading(before),
        location: toPosition(point),
      },
      name: run.value,
      ...totals(run.hops, costing),
      driving_side: "right",
      mode: after?.segment.road.kind === "ferry" ? "ferry" : mode,
      geometry: encode(lineOf(point, run.hops), params),
    };
  });
}

function incident(run: Run) {
  return {
    id: "4815162342",
    type: "construction",
    description: `${run.value}: roadworks`,
    long_description: `One lane closed for roadworks on ${run.value}.`,
    impact: "major",
    start_time: "2026-01-05T07:00:00Z",
    end_time: "2036-01-05T17:00:00Z",
    closed: false,
    affected_road_names: [run.value],
    ...span(run),
  };
}

function violation(run: Run, { height }: Costing) {
  const details = run.value === "maxHeight"
    ? {
      requested_value: String(height),
      actual_value: String(run.hops[0]!.segment.road.maxHeight),
      unit: "meters",
      message: "The height of the vehicle is greater than the road allows.",
    }
    : { message: `The route could not honour the exclusion: ${run.value}.` };
  return { type: "violation", subtype: run.value, details, ...span(run) };
}

function legJson(leg: Leg, costing: Costing, params: Params) {
  const { hops } = leg;
  const roads = runsOf(hops, (hop) => hop.segment.road.name);
  const length = (run: Run) => sum(run.hops, (hop) => hop.distance);
  const longest = roads.toSorted((a, b) => length(b) - length(a)).slice(0, 2);
  const incidents = runsOf(hops, ({ segment: { road } }) => road.incident ? road.name : undefined)
    .filter(() => costing.profile === "driving-traffic").map(incident);
  // A ferry that could not be avoided shows only in the mode of its step.
  const notifications = runsOf(hops, (hop) => brokenRule(hop.segment, costing))
    .filter((run) => run.value !== "ferry" && params.notifications !== "none")
    .map((run) => violation(run, costing));
  const annotation = params.annotations?.split(",").filter((name) => name in ANNOTATIONS)
    .map((name) => [name, hops.map(ANNOTATIONS[name]!)]);
  return {
    via_waypoints: [],
    admins: [{ iso_3166_1_alpha3: "USA", iso_3166_1: "US" }],
    ...annotation && { annotation: Object.fromEntries(annotation) },
    ...incidents.length > 0 && { incidents },
    ...notifications.length > 0 && { notifications },
    ...totals(hops, costing),
    steps: params.steps === "true" ? steps(leg, roads, costing, params) : [],
    summary: roads.filter((run) => longest.includes(run)).map((run) => run.value).join(", "),
  };
}

export function routeJson(legs: Leg[], costing: Costing, params: Params) {
  const hops = legs.flatMap((leg) => leg.hops);
  const line = lineOf(legs[0]!.start.point, hops);
  const total = totals(hops, costing);
  const overview = params.overview === "full" ? line : simplify(line, 1 + total.distance / 2000);
  return {
    weight_name: costing.profile === "walking" ? "pedestrian" : "auto",
    ...total,
    legs: legs.map((leg) => legJson(leg, costing, params)),
    ...params.overview !== "false" && { geometry: encode(overview, params) },
  };
}

/** Merges legs so that only the stops at these indices end one. */
export const joinLegs = (legs: Leg[], ends: number[]): Leg[] =>
  ends.slice(1).map((end, i) => ({
    start: legs[ends[i]!]!.start,
    hops: legs.slice(ends[i], end).flatMap((leg) => leg.hops),
  }));

/** The legs through some stops, or undefined when one cannot be travelled. */
export function legsThrough(stops: Snap[], costing: Costing): Leg[] | undefined {
  const paths = pairs(stops).map(([from, to]) => searchFrom(from, costing).to(to));
  if (!paths.every((path) => path !== undefined)) return undefined;
  return paths.map((path, i) => ({ start: stops[i]!, hops: hopsOf(path) }));
}
