import * as is from "./checks.ts";
import { check, demand, type Endpoint, numbers, type Params, type Rules } from "./checks.ts";
import * as navigation from "./navigation.ts";
import { uuid } from "./places.ts";
import { metres, pairs, type Position, range, sum } from "./plane.ts";
import type { Snap } from "./roads.ts";
import { joinLegs, type Leg, legsThrough, routeJson } from "./route_json.ts";
import { byCar, type Costing, type Profile } from "./routing.ts";

const EXCLUDED_POINT = /^point\((-?[\d.]+) (-?[\d.]+)\)$/;
const ANY_EXCLUSION = is.oneOf("ferry", "cash_only_tolls");
const CAR_EXCLUSION = is.either(
  ANY_EXCLUSION,
  is.oneOf("motorway", "toll", "unpaved", "tunnel", "country_border", "state_border"),
  is.matches(EXCLUDED_POINT),
);
const LONGEST_KM = { driving: 10_000, "driving-traffic": 10_000, cycling: 1500, walking: 1000 };

function rulesFor(profile: Profile, count: number): Rules {
  return {
    ...navigation.SHAPE_RULES,
    ...navigation.GUIDANCE_RULES,
    ...navigation.approachRules(count),
    alternatives: is.boolean,
    continue_straight: is.boolean,
    radiuses: navigation.radiuses(count),
    layers: is.slots(count, is.integer(-Infinity)),
    waypoints: navigation.legEnds(count),
    waypoint_targets: is.slots(count, is.position),
    annotations: navigation.annotations(profile, "closure"),
    exclude: is.listOf(byCar(profile) ? CAR_EXCLUSION : ANY_EXCLUSION),
    ...profile !== "cycling" && { waypoints_per_route: is.boolean },
    ...byCar(profile) && {
      include: is.listOf(is.oneOf("hov2", "hov3", "hot")),
      depart_at: is.time,
      max_height: is.number(0, 10),
      max_width: is.number(0, 10),
      max_weight: is.number(0, 100),
      notifications: is.oneOf("all", "none"),
      avoid_maneuver_radius: is.number(1, 1000),
    },
    ...profile === "driving" && { arrive_by: is.time, alley_bias: is.number(-1, 1) },
    ...profile === "driving-traffic" && {
      snapping_include_closures: is.slots(count, is.boolean),
      snapping_include_static_closures: is.slots(count, is.boolean),
    },
    ...profile === "walking" &&
      { walking_speed: is.number(0.14, 6.94), walkway_bias: is.number(-1, 1) },
  };
}

function costingFor(profile: Profile, params: Params): Costing {
  const exclude = params.exclude?.split(",");
  const excludePoints = exclude?.map((value) => EXCLUDED_POINT.exec(value))
    .flatMap((match): Position[] => match ? [[Number(match[1]), Number(match[2])]] : []);
  demand((excludePoints?.length ?? 0) <= 50, "At most 50 points can be excluded");
  const height = Number(params.max_height) || undefined;
  const walkingSpeed = Number(params.walking_speed) || undefined;
  return { profile, exclude, excludePoints, height, walkingSpeed };
}

/** Adds up to two routes that are mostly on other roads and not much slower. */
function withAlternatives(best: Leg[], stops: Snap[], costing: Costing): Leg[][] {
  const duration = ([leg]: Leg[]) => sum(leg!.hops, (hop) => hop.duration);
  const routes = [best];
  while (routes.length < 3) {
    const taken = new Set(routes.flat().flatMap((leg) => leg.hops.map((hop) => hop.segment)));
    const other = legsThrough(stops, { ...costing, taken })!;
    const shared = sum(other[0]!.hops, (hop) => taken.has(hop.segment) ? hop.duration : 0);
    if (shared >= 0.75 * duration(other) || duration(other) > 1.5 * duration(best)) break;
    routes.push(other);
  }
  return routes;
}

export const directions: Endpoint = {
  api: "directions",
  path: navigation.navigationPath("directions/v5"),
  post: "form",
  answer(call) {
    const { profile, positions, params } = navigation.readTrip(call, 2, 25);
    check(params, rulesFor(profile, positions.length));
    navigation.checkDependencies(params, [
      ...Object.keys(navigation.GUIDANCE_RULES),
      ...["language", "waypoints", "waypoint_targets"],
    ]);
    const timing = [params.depart_at, params.arrive_by, params.avoid_maneuver_radius];
    demand(
      timing.filter(Boolean).length <= 1,
      "depart_at, arrive_by and avoid_maneuver_radius cannot be combined",
    );
    demand(
      sum(pairs(positions), ([a, b]) => metres(a, b)) <= LONGEST_KM[profile] * 1000,
      "Route exceeds maximum distance limitation",
    );
    const costing = costingFor(profile, params);

    const stops = navigation.snapAll(positions, params);
    if (!stops) return { ...navigation.NO_SEGMENT, routes: [] };
    const best = legsThrough(stops, costing);
    if (!best) return { ...navigation.NO_ROUTE, routes: [] };

    const ends = params.waypoints ? numbers(params.waypoints, ";") : range(stops.length);
    const waypoints = ends.map((i) => navigation.waypoint(stops[i]!));
    const perRoute = params.waypoints_per_route === "true";
    const wanted = params.alternatives === "true" && stops.length === 2;
    const routes = (wanted ? withAlternatives(best, stops, costing) : [best]).map((legs) => ({
      ...routeJson(joinLegs(legs, ends), costing, params),
      ...perRoute && { waypoints },
    }));
    return { routes, ...!perRoute && { waypoints }, code: "Ok", uuid: uuid(positions.join()) };
  },
};
