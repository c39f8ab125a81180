// Curves at a true distance from a line, drawn on the sphere itself: no projection distorts them.

import { side } from "./crossings.ts";
import {
  bearing,
  circle,
  destination,
  EARTH_RADIUS,
  midpoint,
  RADIANS,
  wrapLongitude,
} from "./sphere.ts";
import type { Line, Position } from "./types.ts";

export const METRES_PER_DEGREE = EARTH_RADIUS * RADIANS;

/** Degrees of turn between the vertices of a round corner: 48 to a circle. */
const ARC_STEP = 360 / 48;

/** A notch this share of the distance wide dents the curve by no more than 0.2% of it. */
const NOTCH_WIDTH = 0.125;

/** How far each step of the drawing may stray, in metres. */
export function toleranceFor(metres: number): number {
  return Math.max(0.005, metres / 1000);
}

function roughDistance(a: Position, b: Position): number {
  const east = wrapLongitude(b[0] - a[0]) * Math.cos((a[1] + b[1]) / 2 * RADIANS);
  return Math.sqrt(east ** 2 + (b[1] - a[1]) ** 2) * METRES_PER_DEGREE;
}

/** Whether the great circle and the edge that is straight on the plane agree. */
function isShort(a: Position, b: Position, tolerance: number): boolean {
  const length = roughDistance(a, b);
  return length < 500_000 &&
    length * Math.abs(wrapLongitude(b[0] - a[0])) * RADIANS < 4 * tolerance;
}

/** Halves each edge, along a great circle or on the plane, until both would be the same. */
export function densify(line: Line, edges: "arcs" | "straight", tolerance: number): Line {
  const dense = [line[0]!];
  const reach = (a: Position, b: Position): void => {
    if (isShort(a, b, tolerance)) return void dense.push(b);
    const middle: Position = edges === "arcs"
      ? midpoint(a, b)
      : [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
    reach(a, middle);
    reach(middle, b);
  };
  for (let i = 1; i < line.length; i++) reach(line[i - 1]!, line[i]!);
  return dense;
}

/** The ring's corners, less the notches too narrow to show. They cause most of the work. */
export function cornersOf(ring: Line, metres: number): Line {
  const kept: Line = [];
  const isNotch = (a: Position, b: Position, c: Position) =>
    side(a, b, c) * metres < 0 && roughDistance(a, c) < NOTCH_WIDTH * Math.abs(metres) &&
    isShort(a, c, toleranceFor(Math.abs(metres)));
  for (const next of ring) {
    while (kept.length > 1 && isNotch(kept.at(-2)!, kept.at(-1)!, next)) kept.pop();
    if (next[0] !== kept.at(-1)?.[0] || next[1] !== kept.at(-1)?.[1]) kept.push(next);
  }
  return kept.length > 1 ? kept.slice(0, -1) : kept;
}

/**
 * The closed curve so many metres to the right of a ring's corners, or to the left if negative.
 * It loops at inner corners. Its winding round a point counts the pieces of the ring's inside
 * that are within reach, less the holes that are wholly within reach.
 */
export function offsetCurve(corners: Line, metres: number): Line {
  const [radius, hand] = [Math.abs(metres), Math.sign(metres)];
  const curve: Line = [];
  corners.forEach((corner, i) => {
    const before = corners.at(i - 1)!, after = corners[i + 1] ?? corners[0]!;
    const start = bearing(corner, before) - 90 * hand;
    // Degrees turned away from the curve's side. A line's end turns right round.
    let turn = wrapLongitude(hand * (start - bearing(corner, after)) - 90);
    if (Math.abs(turn) > 179.999) turn = corners.length === 1 ? 360 : 180;

    const isRound = turn > ARC_STEP / 2;
    const overlap = radius * Math.tan(-turn / 2 * RADIANS);
    if (
      !isRound &&
      2 * overlap <= Math.min(roughDistance(before, corner), roughDistance(corner, after))
    ) {
      const mitre = radius / Math.cos(turn / 2 * RADIANS);
      curve.push(destination(corner, mitre, start - hand * turn / 2));
    } else {
      const at = circle(corner, radius), steps = isRound ? Math.ceil(turn / ARC_STEP) : 1;
      for (let step = 0; step <= steps; step++) curve.push(at(start - hand * turn * step / steps));
    }
  });
  return densify([...curve, curve[0]!], "arcs", toleranceFor(radius));
}
