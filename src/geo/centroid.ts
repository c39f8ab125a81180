import { ToolError } from "../errors.ts";
import { mend } from "./overlay.ts";
import type { Parts } from "./parts.ts";
import {
  distance,
  dot,
  EARTH_RADIUS,
  midpoint,
  RADIANS,
  toPosition,
  toVector,
  type Vector,
} from "./sphere.ts";
import type { Line, Position } from "./types.ts";
import { sweptArea, unwrapRing } from "./unwrap.ts";

/** Simpson's rule: where along a step to sample, and with what weight. */
const SAMPLES = [[0, 1 / 6], [0.5, 4 / 6], [1, 1 / 6]] as const;

/** Sums directions from the Earth's centre, each with a weight. */
class Balance {
  readonly sum: Vector = [0, 0, 0];
  weight = 0;

  add(vector: Vector, factor: number): void {
    for (const axis of [0, 1, 2] as const) this.sum[axis] += vector[axis] * factor;
  }

  addPoint(position: Position, weight: number): void {
    this.add(toVector(position), weight);
    this.weight += weight;
  }

  addLine(line: Line): void {
    line.slice(1).forEach((end, i) => {
      const chord = 2 * Math.sin(distance(line[i]!, end) / EARTH_RADIUS / 2);
      this.addPoint(midpoint(line[i]!, end), chord);
    });
  }

  /** Green's theorem turns the integral over the inside into one along the edges. */
  addRing(ring: Line, sign: number): void {
    const area = sweptArea(ring);
    const base = ring[0]![1] * RADIANS;
    this.weight += sign * Math.abs(area);
    ring.slice(1).forEach((end, i) => {
      const [x, y] = ring[i]!;
      const [dx, dy] = [end[0] - x, end[1] - y];
      const steps = Math.ceil(Math.max(Math.abs(dx), Math.abs(dy)));
      for (let step = 0; step < steps; step++) {
        for (const [offset, share] of SAMPLES) {
          const t = (step + offset) / steps;
          const [longitude, latitude] = [(x + t * dx) * RADIANS, (y + t * dy) * RADIANS];
          const rise = Math.sin(latitude - base);
          const outward = (latitude - base + rise * Math.cos(latitude + base)) / 2;
          const upward = rise * Math.sin(latitude + base) / 2;
          this.add(
            [outward * Math.cos(longitude), outward * Math.sin(longitude), upward],
            sign * Math.sign(area) * share * dx * RADIANS / steps,
          );
        }
      }
    });
  }
}

/** The centre of mass: by area if there is any, or else by length, or else of the points. */
function centroid({ points, lines, polygons }: Parts): Position {
  const balance = new Balance();
  for (const rings of polygons.length > 0 ? mend(polygons) : []) {
    rings.forEach((ring, i) => balance.addRing(unwrapRing(ring), i ? -1 : 1));
  }
  const outlines = [...lines, ...polygons.flat()];
  if (!balance.weight) outlines.forEach((line) => balance.addLine(line));
  if (!balance.weight) [...points, ...outlines.flat()].forEach((p) => balance.addPoint(p, 1));
  if (Math.sqrt(dot(balance.sum, balance.sum)) > 1e-9 * balance.weight) {
    return toPosition(balance.sum);
  }
  throw new ToolError("The geometry is spread evenly round the Earth, so it has no centroid.");
}

/** The centroid of each feature, and of them all. */
export function centroids(features: Parts[]): { each: Position[]; whole: Position } {
  const each = features.map(centroid);
  const whole = each.length === 1 ? each[0]! : centroid({
    points: features.flatMap(({ points }) => points),
    lines: features.flatMap(({ lines }) => lines),
    polygons: features.flatMap(({ polygons }) => polygons),
  });
  return { each, whole };
}
