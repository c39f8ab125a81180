import * as is from "./checks.ts";
import { check, demand, type Endpoint, numbers } from "./checks.ts";
import * as navigation from "./navigation.ts";
import { range, sortBy } from "./plane.ts";
import { legsThrough, routeJson } from "./route_json.ts";
import { searchFrom } from "./routing.ts";

interface Tour {
  time: number;
  order: number[];
}

/** The exact best order from stop 0, by Held and Karp. `before[i]` is a bit set of earlier stops. */
function bestOrder(times: number[][], before: number[], roundtrip: boolean): number[] | undefined {
  const count = times.length;
  const tours: Tour[][] = range(1 << count).map(() => []);
  tours[1] = [{ time: 0, order: [0] }];
  for (const [visited, byLastStop] of tours.entries()) {
    byLastStop.forEach(({ time, order }, last) => {
      for (let next = 0; next < count; next++) {
        if (visited & 1 << next || before[next]! & ~visited) continue;
        const [rivals, total] = [tours[visited | 1 << next]!, time + times[last]![next]!];
        if (total < (rivals[next]?.time ?? Infinity)) {
          rivals[next] = { time: total, order: [...order, next] };
        }
      }
    });
  }
  const whole = ({ time, order }: Tour) => time + (roundtrip ? times[order.at(-1)!]![0]! : 0);
  return sortBy(tours.at(-1)!.filter((tour) => whole(tour) < Infinity), whole)[0]?.order;
}

export const optimization: Endpoint = {
  api: "optimization",
  path: navigation.navigationPath("optimized-trips/v1"),
  answer(call) {
    const { profile, positions, params } = navigation.readTrip(call, 2, 12);
    const count = positions.length;
    check(params, {
      ...navigation.SHAPE_RULES,
      ...navigation.approachRules(count),
      radiuses: navigation.radiuses(count),
      annotations: is.listOf(is.oneOf("duration", "distance", "speed")),
      roundtrip: is.boolean,
      source: is.oneOf("any", "first"),
      destination: is.oneOf("any", "last"),
      distributions: is.listOf(
        is.tuple(is.integer(0, count - 1), is.integer(1, count - 1)),
        ";",
        25,
      ),
    });
    const before = positions.map(() => 0);
    for (const [pickup, dropoff] of params.distributions?.split(";").map((d) => numbers(d)) ?? []) {
      demand(pickup !== dropoff, "A pickup and its dropoff must differ");
      before[dropoff!]! |= 1 << pickup!;
    }
    if (params.destination === "last") before[count - 1] = (1 << count - 1) - 1;
    const roundtrip = params.roundtrip !== "false";
    if (!roundtrip && (params.source !== "first" || params.destination !== "last")) {
      return { code: "NotImplemented", message: "This request is not supported" };
    }

    const stops = navigation.snapAll(positions, params);
    if (!stops) return { ...navigation.NO_SEGMENT, trips: [] };
    const times = stops.map((from) =>
      stops.map((to) => searchFrom(from, { profile }).to(to)?.duration ?? Infinity)
    );
    const order = bestOrder(times, before, roundtrip);
    if (!order) return { code: "NoTrips", message: "No trip visits every coordinate", trips: [] };

    const visits = (roundtrip ? [...order, 0] : order).map((i) => stops[i]!);
    return {
      code: "Ok",
      waypoints: stops.map((stop, i) => ({
        ...navigation.waypoint(stop),
        waypoint_index: order.indexOf(i),
        trips_index: 0,
      })),
      trips: [routeJson(legsThrough(visits, { profile })!, { profile }, params)],
    };
  },
};
