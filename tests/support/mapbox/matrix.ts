import * as is from "./checks.ts";
import { check, demand, type Endpoint, numbers } from "./checks.ts";
import * as navigation from "./navigation.ts";
import { metres, range, round } from "./plane.ts";
import { searchFrom } from "./routing.ts";

export const matrix: Endpoint = {
  api: "matrix",
  path: navigation.navigationPath("directions-matrix/v1"),
  answer(call) {
    const most = call.parts[0] === "mapbox/driving-traffic" ? 10 : 25;
    const { profile, positions, params } = navigation.readTrip(call, 2, most);
    const count = positions.length;
    const indices = is.either(is.oneOf("all"), is.listOf(is.integer(0, count - 1), ";", most));
    check(params, {
      ...navigation.approachRules(count),
      annotations: is.listOf(is.oneOf("duration", "distance")),
      sources: indices,
      destinations: indices,
      fallback_speed: is.integer(1),
      depart_at: is.time,
    });
    const chosen = (value = "all") => value === "all" ? range(count) : numbers(value, ";");
    const [sources, destinations] = [chosen(params.sources), chosen(params.destinations)];
    const elements = sources.length * destinations.length;
    demand(elements > 1, "Not enough elements; a matrix needs at least 2.");
    demand(
      new Set([...sources, ...destinations]).size === count,
      "Every coordinate must be used as a source or a destination.",
    );

    const stops = navigation.snapAll(positions, params);
    if (!stops) return navigation.NO_SEGMENT;
    call.bill.matrixElements = elements;

    const estimate = (from: number, to: number) => {
      if (!params.fallback_speed) return undefined;
      const distance = metres(positions[from]!, positions[to]!);
      return { distance, duration: distance / Number(params.fallback_speed) * 3.6 };
    };
    const cells = sources.map((from) => {
      const search = searchFrom(stops[from]!, { profile });
      return destinations.map((to) => search.to(stops[to]!) ?? estimate(from, to));
    });
    const tables = (params.annotations ?? "duration").split(",").map((name) => [
      `${name}s`,
      cells.map((row) => row.map((cell) => cell ? round(cell[name as "duration"]) : null)),
    ]);
    return {
      code: "Ok",
      ...Object.fromEntries(tables),
      destinations: destinations.map((i) => navigation.waypoint(stops[i]!)),
      sources: sources.map((i) => navigation.waypoint(stops[i]!)),
    };
  },
};
