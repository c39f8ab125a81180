import { EARTH_RADIUS } from "./sphere.ts";
import type { Polygon } from "./types.ts";
import { sweptArea, unwrapRing } from "./unwrap.ts";

/** Square metres. Polygons that may overlap, or cross themselves, need a `union` first. */
export function areaOf(polygons: Polygon[]): number {
  let area = 0;
  for (const rings of polygons) {
    rings.forEach((ring, i) => area += (i ? -1 : 1) * Math.abs(sweptArea(unwrapRing(ring))));
  }
  return Math.max(0, area) * EARTH_RADIUS ** 2;
}
