/** The world is laid out in metres east and north of the town centre, and served in degrees. */
import codec from "@googlemaps/polyline-codec";

export type Position = [longitude: number, latitude: number];
export type Point = [east: number, north: number];

export const CENTER: Position = [-95, 45];
export const RADIANS = Math.PI / 180;
const EARTH_RADIUS = 6_371_008.8;
const DEGREE_NORTH = EARTH_RADIUS * RADIANS;
const DEGREE_EAST = DEGREE_NORTH * Math.cos(CENTER[1] * RADIANS);

export const round = (value: number, digits = 1) => Math.round(value * 10 ** digits) / 10 ** digits;

export const sum = <T>(items: T[], of: (item: T) => number) =>
  items.reduce((total, item) => total + of(item), 0);

export const pairs = <T>(items: T[]) => items.slice(1).map((b, i): [T, T] => [items[i]!, b]);

export const range = (length: number) => Array.from({ length }, (_, i) => i);

export const sortBy = <T>(items: T[], key: (item: T) => number) =>
  items.map((item) => ({ item, key: key(item) })).sort((a, b) => a.key - b.key).map((e) => e.item);

export function toPosition([east, north]: Point): Position {
  return [round(CENTER[0] + east / DEGREE_EAST, 6), round(CENTER[1] + north / DEGREE_NORTH, 6)];
}

export function toPoint([longitude, latitude]: Position): Point {
  return [(longitude - CENTER[0]) * DEGREE_EAST, (latitude - CENTER[1]) * DEGREE_NORTH];
}

/** Great-circle distance. */
export function metres(a: Position, b: Position): number {
  const h = Math.sin((b[1] - a[1]) * RADIANS / 2) ** 2 +
    Math.cos(a[1] * RADIANS) * Math.cos(b[1] * RADIANS) *
      Math.sin((b[0] - a[0]) * RADIANS / 2) ** 2;
  return 2 * EARTH_RADIUS * Math.asin(Math.sqrt(h));
}

/** Degrees clockwise from north, from 0 up to 360. */
export const bearing = (a: Point, b: Point) =>
  (Math.atan2(b[0] - a[0], b[1] - a[1]) / RADIANS + 360) % 360;

export const between = (a: Point, b: Point, share: number): Point => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
];

/** How far along `a`-`b` its nearest point to `p` is (0 to 1), and the gap between the two. */
export function project(p: Point, a: Point, b: Point): { share: number; gap: number } {
  const [dx, dy, px, py] = [b[0] - a[0], b[1] - a[1], p[0] - a[0], p[1] - a[1]];
  const share = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy || 1)));
  return { share, gap: Math.sqrt((px - share * dx) ** 2 + (py - share * dy) ** 2) };
}

/** Douglas-Peucker, with a tolerance in metres. */
export function simplify(line: Point[], tolerance: number): Point[] {
  const [first, last] = [line[0]!, line.at(-1)!];
  const gaps = line.map((point) => project(point, first, last).gap);
  const widest = gaps.reduce((best, gap, i) => gap > gaps[best]! ? i : best, 0);
  if (gaps[widest]! <= tolerance) return [first, last];
  return [
    ...simplify(line.slice(0, widest + 1), tolerance).slice(0, -1),
    ...simplify(line.slice(widest), tolerance),
  ];
}

export const encodePolyline = (line: Position[], precision: number) =>
  codec.encode(line.map(([longitude, latitude]) => [latitude, longitude]), precision);

export const decodePolyline = (text: string, precision: number) =>
  codec.decode(text, precision).map(([latitude, longitude]): Position => [longitude, latitude]);

/** A repeatable stream of numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
