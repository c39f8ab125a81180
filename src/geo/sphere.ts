import type { Line, Position } from "./types.ts";

/** The mean radius of the Earth, in metres. */
export const EARTH_RADIUS = 6_371_008.8;

/** Radians in a degree. */
export const RADIANS = Math.PI / 180;

/** A direction from the centre of the Earth. */
export type Vector = [x: number, y: number, z: number];

/** The same meridian, written within 180 degrees of `reference`. */
export function wrapLongitude(longitude: number, reference = 0): number {
  const offset = longitude - reference;
  return Math.abs(offset) <= 180 ? longitude : longitude - 360 * Math.round(offset / 360);
}

export function toVector([longitude, latitude]: Position): Vector {
  const radius = Math.cos(latitude * RADIANS);
  const angle = longitude * RADIANS;
  return [radius * Math.cos(angle), radius * Math.sin(angle), Math.sin(latitude * RADIANS)];
}

/** The vector may have any length. */
export function toPosition(vector: Vector): Position {
  const x = vector[0], y = vector[1], z = vector[2];
  return [Math.atan2(y, x) / RADIANS, Math.atan2(z, Math.sqrt(x * x + y * y)) / RADIANS];
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** The great-circle distance in metres. */
export function distance(a: Position, b: Position): number {
  const haversine = Math.sin((b[1] - a[1]) * RADIANS / 2) ** 2 +
    Math.cos(a[1] * RADIANS) * Math.cos(b[1] * RADIANS) *
      Math.sin(wrapLongitude(b[0] - a[0]) * RADIANS / 2) ** 2;
  return 2 * EARTH_RADIUS * Math.asin(Math.min(1, Math.sqrt(haversine)));
}

/** The direction in which to set out from `a`, in degrees clockwise from north: 0 to under 360. */
export function bearing(a: Position, b: Position): number {
  const from = a[1] * RADIANS, to = b[1] * RADIANS;
  const turn = wrapLongitude(b[0] - a[0]) * RADIANS;
  const east = Math.sin(turn) * Math.cos(to);
  const north = Math.sin(to - from) + 2 * Math.sin(from) * Math.cos(to) * Math.sin(turn / 2) ** 2;
  return (Math.atan2(east, north) / RADIANS + 360) % 360;
}

/** The circle of so many metres round a centre, as the position at each bearing. */
export function circle(centre: Position, metres: number): (bearing: number) => Position {
  const ahead = Math.cos(metres / EARTH_RADIUS), aside = Math.sin(metres / EARTH_RADIUS);
  const sin = Math.sin(centre[1] * RADIANS), cos = Math.cos(centre[1] * RADIANS);
  return (bearing) => {
    const north = aside * Math.cos(bearing * RADIANS), east = aside * Math.sin(bearing * RADIANS);
    // With a vector, unlike the textbook's arcsine, precision holds at the poles.
    const arrival = toPosition([ahead * cos - north * sin, east, ahead * sin + north * cos]);
    arrival[0] = wrapLongitude(centre[0] + arrival[0]);
    return arrival;
  };
}

export function destination(origin: Position, metres: number, bearing: number): Position {
  return circle(origin, metres)(bearing);
}

export function midpoint(a: Position, b: Position): Position {
  return destination(a, distance(a, b) / 2, bearing(a, b));
}

/** The length in metres, with a great-circle arc between each pair of positions. */
export function lineLength(line: Line): number {
  let metres = 0;
  for (let i = 1; i < line.length; i++) metres += distance(line[i - 1]!, line[i]!);
  return metres;
}

/** The `k` points closest to the target, closest first. Ties keep their order. */
export function nearestPoints(
  points: readonly Position[],
  target: Position,
  k: number,
): { index: number; metres: number }[] {
  const all = points.map((point, index) => ({ index, metres: distance(point, target) }));
  const limit = Float64Array.from(all, ({ metres }) => metres).sort()[k - 1] ?? Infinity;
  const closest = all.filter(({ metres }) => metres <= limit);
  return closest.sort((a, b) => a.metres - b.metres).slice(0, k);
}
