import type { Parts } from "./parts.ts";
import { wrapLongitude } from "./sphere.ts";
import type { Box, Position } from "./types.ts";
import { unwrapLine, unwrapRing } from "./unwrap.ts";

/** The least and greatest coordinates, with no regard for the antimeridian. */
export function extentOf(positions: Position[], from = 0, to = Infinity): Box {
  let west = Infinity, south = Infinity, east = -Infinity, north = -Infinity;
  for (let i = from, end = Math.min(to, positions.length); i < end; i++) {
    const position = positions[i]!;
    west = Math.min(west, position[0]);
    south = Math.min(south, position[1]);
    east = Math.max(east, position[0]);
    north = Math.max(north, position[1]);
  }
  return [west, south, east, north];
}

/** The narrowest box round everything. There must be at least one position. */
export function bboxOf({ points, lines, polygons }: Parts): Box {
  const extents = [
    ...points.map(([x, y]): Box => [x, y, x, y]),
    ...lines.map((line) => extentOf(unwrapLine(line))),
    ...polygons.flat().map((ring) => extentOf(unwrapRing(ring))),
  ];
  const south = extents.reduce((least, box) => Math.min(least, box[1]), Infinity);
  const north = extents.reduce((most, box) => Math.max(most, box[3]), -Infinity);

  // Each part covers a span of longitudes. The box is what the widest gap between them leaves.
  const starts: number[] = [], ends: number[] = [];
  for (const [from, , to] of extents) {
    const shift = from === 180 && to > from ? -360 : Math.round(wrapLongitude(from) - from);
    starts.push(from + shift);
    ends.push(Math.min(180, to + shift));
    if (to + shift > 180) {
      starts.push(-180);
      ends.push(Math.min(180, to + shift - 360));
    }
  }
  const [wests, easts] = [Float64Array.from(starts).sort(), Float64Array.from(ends).sort()];
  let [west, east] = [wests[0]!, easts.at(-1)!];
  let widest = west + 360 - east;
  for (let i = 1; i < wests.length; i++) {
    const gap = wests[i]! - easts[i - 1]!;
    if (gap > widest + 1e-9) [widest, west, east] = [gap, wests[i]!, easts[i - 1]!];
  }
  if (west === 180 && east < west) west = -180;
  if (east === -180 && east < west) east = 180;
  // Unwrapping leaves noise in the last digits.
  return [Number(west.toFixed(12)), south, Number(east.toFixed(12)), north];
}
