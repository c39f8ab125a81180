import * as is from "./checks.ts";
import { check, demand, type Endpoint, numbers, type Rule } from "./checks.ts";
import { navigationPath, NO_SEGMENT, readTrip } from "./navigation.ts";
import { bearing, between, type Point, RADIANS, range, simplify, toPosition } from "./plane.ts";
import { snap } from "./roads.ts";
import { byCar, searchFrom } from "./routing.ts";

const COLORS = ["bf4040", "bfaa40", "40bf40", "40aabf"];
/** How far an outline stands off the roads inside it, in metres. */
const MARGIN = 60;

/** A ring around every stretch: for each degree, the farthest one in that direction. */
function outline(origin: Point, stretches: [Point, Point][]): Point[] {
  const radii = range(360).map(() => MARGIN);
  for (const [from, to] of stretches) {
    const samples = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / MARGIN) || 1;
    for (let i = 1; i <= samples; i++) {
      const point = between(from, to, i / samples);
      const radius = Math.hypot(point[0] - origin[0], point[1] - origin[1]);
      const spread = 3 + Math.ceil(Math.atan2(MARGIN, radius) / RADIANS);
      const middle = Math.round(bearing(origin, point)) + 360;
      for (let angle = middle - spread; angle <= middle + spread; angle++) {
        radii[angle % 360] = Math.max(radii[angle % 360]!, radius + MARGIN);
      }
    }
  }
  const ring = radii.map((radius, angle): Point => [
    origin[0] + radius * Math.sin(angle * RADIANS),
    origin[1] + radius * Math.cos(angle * RADIANS),
  ]);
  return [...ring, ring[0]!].reverse();
}

/** Simplifies as far as the tolerance allows without collapsing the ring. */
function generalize(ring: Point[], tolerance: number): Point[] {
  const coarse = simplify(ring, tolerance);
  return coarse.length > 4 ? coarse : generalize(ring, tolerance / 2);
}

const contours = (most: number): Rule => (value) =>
  is.listOf(is.integer(1, most), ",", 4)(value) && is.rising(numbers(value));

export const isochrone: Endpoint = {
  api: "isochrone",
  path: navigationPath("isochrone/v1"),
  answer(call) {
    const { profile, positions, params } = readTrip(call, 1, 1);
    check(params, {
      contours_minutes: contours(60),
      contours_meters: contours(100_000),
      contours_colors: is.listOf(is.matches(/^[\da-f]{6}$/i)),
      polygons: is.boolean,
      denoise: is.number(0, 1),
      generalize: is.number(1e-9),
      depart_at: is.time,
      ...byCar(profile) &&
        { exclude: is.listOf(is.oneOf("motorway", "toll", "ferry", "unpaved", "cash_only_tolls")) },
    });
    const { contours_minutes: minutes, contours_meters: meters } = params;
    demand(!minutes !== !meters, "You must supply one of contours_minutes or contours_meters");
    const values = numbers((minutes ?? meters)!);
    const colors = params.contours_colors?.split(",") ?? COLORS.slice(0, values.length);
    demand(colors.length === values.length, "There must be one color for each contour");

    const origin = snap(positions[0]!);
    if (!origin) return { message: NO_SEGMENT.message };
    const exclude = params.exclude?.split(",");
    const search = searchFrom(origin, { profile, exclude, shortest: !minutes });
    const features = values.map((contour, i) => {
      const exact = outline(origin.point, search.reach(minutes ? contour * 60 : contour));
      const ring = (params.generalize ? generalize(exact, Number(params.generalize)) : exact)
        .map(toPosition);
      const color = `#${colors[i]}`;
      return {
        properties: {
          ...{ "fill-opacity": 0.33, fillColor: color, opacity: 0.33, fill: color },
          ...{ fillOpacity: 0.33, color, contour, metric: minutes ? "time" : "distance" },
        },
        geometry: params.polygons === "true"
          ? { coordinates: [ring], type: "Polygon" }
          : { coordinates: ring, type: "LineString" },
        type: "Feature",
      };
    });
    return { features: features.reverse(), type: "FeatureCollection" };
  },
};
