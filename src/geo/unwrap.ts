// Lays lines and rings out on the longitude-latitude plane, where plane geometry can work on them.
// Longitudes carry on past 180 instead of jumping. docs/geometry.md states the conventions.

import { RADIANS, wrapLongitude } from "./sphere.ts";
import type { Line, Position } from "./types.ts";

const jumps = (a: Position, b: Position) => Math.abs(b[0] - a[0]) > 180;
const alongPole = (a: Position, b: Position) => Math.abs(a[1]) === 90 && a[1] === b[1];

/** Whether the edge ending at `i` is the top or bottom of a band drawn right round the world. */
function spansWorld(ring: Line, i: number): boolean {
  const [a, b] = [ring[i - 1]!, ring[i]!];
  const [before, after] = [ring[i - 2] ?? ring.at(-2)!, ring[i + 1] ?? ring[1]!];
  return Math.abs(b[0] - a[0]) === 360 && before[0] === a[0] && after[0] === b[0] &&
    (before[1] - a[1]) * (after[1] - b[1]) > 0;
}

/** The line with no jump in longitude, but for the edges that `isLiteral` picks by their end. */
export function unwrapLine(line: Line, isLiteral?: (index: number) => boolean): Line {
  let shift = 0;
  return line.map((position, i) => {
    if (i > 0 && jumps(line[i - 1]!, position) && !isLiteral?.(i)) {
      shift += Math.round(wrapLongitude(position[0], line[i - 1]![0]) - position[0]);
    }
    return shift ? [position[0] + shift, position[1]] : position;
  });
}

/** A closed plane ring. One that circles a pole is closed along the pole on its smaller side. */
export function unwrapRing(closed: Line): Line {
  if (!closed.some((position, i) => i > 0 && jumps(closed[i - 1]!, position))) return closed;
  const ring = closed.filter(([x, y], i) => x !== closed[i - 1]?.[0] || y !== closed[i - 1]?.[1]);
  const unwrapFrom = (start: number) => {
    const turned = [...ring.slice(start, -1), ...ring.slice(0, start + 1)];
    return unwrapLine(
      turned,
      (i) => alongPole(turned[i - 1]!, turned[i]!) || spansWorld(turned, i),
    );
  };

  // An edge along a pole has no length, so it spans whatever the other edges leave.
  const seam = ring.findIndex((b, i) => i && alongPole(ring[i - 1]!, b) && jumps(ring[i - 1]!, b));
  if (seam > 0) return unwrapFrom(seam).with(-1, ring[seam]!);

  const flat = unwrapFrom(0);
  const winding = flat.at(-1)![0] - flat[0]![0];
  if (winding === 0) return flat;

  // From the vertex nearest the pole, the way there crosses no edge.
  const pole = sweptArea(flat) * winding < 0 ? -90 : 90;
  const rim = unwrapFrom(
    ring.reduce((top, p, i) => p[1] * pole > ring[top]![1] * pole ? i : top, 0),
  );
  return [...rim, [rim.at(-1)![0], pole], [rim[0]![0], pole], rim[0]!];
}

/**
 * The area between an unwrapped line and the equator, on the unit sphere. For a ring this is the
 * area inside, positive when clockwise. Exact for edges that are straight on the plane.
 */
export function sweptArea(line: Line): number {
  let area = 0;
  for (let i = 1; i < line.length; i++) {
    const [a, b] = [line[i - 1]!, line[i]!];
    const halfRise = (b[1] - a[1]) * RADIANS / 2;
    const meanSine = Math.sin(a[1] * RADIANS + halfRise) * (Math.sin(halfRise) / halfRise || 1);
    area += (b[0] - a[0]) * RADIANS * meanSine;
  }
  return area;
}
