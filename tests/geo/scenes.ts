/** Shapes for the geometry tests and benchmarks. Countries are Natural Earth's (public domain). */

import { feature } from "topojson-client";
import { destination, wrapLongitude } from "../../src/geo/sphere.ts";

/** Each country's polygons, by name. */
export async function countries(scale: "10m" | "50m" | "110m") {
  const { default: atlas } = await {
    "10m": () => import("world-atlas/countries-10m.json", { with: { type: "json" } }),
    "50m": () => import("world-atlas/countries-50m.json", { with: { type: "json" } }),
    "110m": () => import("world-atlas/countries-110m.json", { with: { type: "json" } }),
  }[scale]();
  return new Map(
    feature(atlas, atlas.objects.countries).features.map(({ properties, geometry }) => [
      properties.name,
      mapPositions(
        geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates,
        (position) => position.map((value) => Number(value.toFixed(6))),
      ),
    ]),
  );
}

export function mapPositions(value, change) {
  return typeof value[0] === "number"
    ? change(value)
    : value.map((item) => mapPositions(item, change));
}

export const rotate = (value, degrees: number) =>
  mapPositions(value, ([x, y]) => [wrapLongitude(x + degrees), y]);

/** A closed ring with a vertex at each of the distances from a centre, in metres. */
export function star(centre, radii: number[]) {
  const ring = radii.map((metres, i) => destination(centre, metres, 360 * i / radii.length));
  return [...ring, ring[0]];
}

export const circle = (centre, metres: number, sides = 64) =>
  star(centre, Array(sides).fill(metres));

export const box = (
  west: number,
  south: number,
  east: number,
  north: number,
) => [[west, south], [east, south], [east, north], [west, north], [west, south]];

/** Repeatable numbers from 0 to 1. */
export function randomFrom(seed: number) {
  return () => (seed = seed * 48271 % 2147483647) / 2147483647;
}
