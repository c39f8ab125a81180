import { bboxOf } from "./bbox.ts";
import { side } from "./crossings.ts";
import { densify, METRES_PER_DEGREE, toleranceFor } from "./offset.ts";
import { type Region, region, union } from "./overlay.ts";
import { toVector, wrapLongitude } from "./sphere.ts";
import type { Line, Position } from "./types.ts";

/** Andrew's monotone chain. The result is a closed anticlockwise ring of indexes. */
function planeHull(points: Position[]): number[] {
  const order = points.map((_, i) => i)
    .sort((i, j) => points[i]![0] - points[j]![0] || points[i]![1] - points[j]![1]);
  const chain = (indexes: number[]): number[] => {
    const kept: number[] = [];
    const turnsLeft = (c: Position) => {
      const [a, b] = [points[kept.at(-2)!]!, points[kept.at(-1)!]!];
      // Rounding alone must not make a corner of points that are in line.
      return side(a, b, c) > 1e-13 * (Math.abs(c[0] - a[0]) + Math.abs(c[1] - a[1]));
    };
    for (const index of indexes) {
      while (kept.length > 1 && !turnsLeft(points[index]!)) kept.pop();
      kept.push(index);
    }
    return kept;
  };
  return [...chain(order), ...chain(order.reverse()).slice(1)];
}

/** The convex hull. It is empty where the points are all in line. */
export function hull(points: Position[]): Region {
  const [west, south, east, north] = bboxOf({ points, lines: [], polygons: [] });
  const width = east - west + (east < west ? 360 : 0);

  // Round a pole the plane misleads. Seen from the Earth's centre, great circles are straight.
  if (width > 90 && (south > 60 || north < -60)) {
    const seen = points.map(toVector).map(([x, y, z]): Position => [x / z, y / z]);
    const ring = planeHull(seen).map((i) => points[i]!);
    const reach = (90 - Math.min(Math.abs(south), Math.abs(north))) * METRES_PER_DEGREE;
    return union(ring.length < 4 ? [] : [[densify(ring, "arcs", toleranceFor(reach))]]);
  }

  const flat = points.map(([x, y]): Position => [wrapLongitude(x, west + width / 2), y]);
  const ring = planeHull(flat).map((i) => flat[i]!).flatMap((b, i, corners): Line => {
    const a = corners[i - 1];
    return a && Math.abs(b[0] - a[0]) > 180 ? [[(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], b] : [b];
  });
  if (ring.length < 4) return region([]);
  return ring.some(([x]) => x > 180) ? union([[ring]]) : region([[ring]]);
}
