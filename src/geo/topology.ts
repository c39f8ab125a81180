// Simplification that keeps each feature valid, and the borders between features shared.

import { extentOf } from "./bbox.ts";
import { indexBoxes, ringLocator } from "./contains.ts";
import { crossings, hasCrossing } from "./crossings.ts";
import { partsOf } from "./parts.ts";
import { farthest, keepBetween } from "./simplify.ts";
import { wrapLongitude } from "./sphere.ts";
import type { Geometry, Line, Position } from "./types.ts";
import { unwrapLine } from "./unwrap.ts";

/** A line or a ring, unwrapped, with a mark on each vertex that stays. */
interface Strand {
  source: Line;
  line: Line;
  kept: Uint8Array;
  isRing: boolean;
}

const same = (a: Position, b: Position) => a[0] === b[0] && a[1] === b[1];
const onSeam = ([x, y]: Position) => Math.abs(x) === 180 || Math.abs(y) === 90;

function keptIndexes({ kept }: Strand): number[] {
  const indexes = [];
  for (let i = 0; i >= 0; i = kept.indexOf(1, i + 1)) indexes.push(i);
  return indexes;
}

function strandOf(source: Line, isRing: boolean, near = source[0]![0]): Strand {
  const shift = Math.round(wrapLongitude(source[0]![0], near) - source[0]![0]);
  const line = unwrapLine(source, (i) => onSeam(source[i - 1]!) && onSeam(source[i]!))
    .map(([x, y]): Position => [x + shift, y]);
  const kept = Uint8Array.from(source, (position) => Number(onSeam(position)));
  const last = line.length - 1;
  kept[0] = kept[last] = 1;
  if (same(line[0]!, line[last]!)) {
    // A loop keeps at least a triangle.
    const { index } = farthest(line, 0, last);
    const [out, back] = [farthest(line, 0, index), farthest(line, index, last)];
    kept[index] = kept[out.degrees > back.degrees ? out.index : back.index] = 1;
  }
  return { source, line, kept, isRing };
}

function strandsOf(geometry: Geometry): Strand[] {
  const { lines, polygons } = partsOf([geometry]);
  return [
    ...lines.map((line) => strandOf(line, false)),
    ...polygons.flatMap(([shell, ...holes]) => {
      const outer = strandOf(shell!, true);
      const [west, , east] = extentOf(outer.line);
      return [outer, ...holes.map((hole) => strandOf(hole, true, (west + east) / 2))];
    }),
  ];
}

/** The vertices that are in one place, grouped. Those where the strands part ways are kept. */
function sharedVertices(strands: Strand[]): [Strand, number][][] {
  const places = new Map<string, [Strand, number][]>();
  for (const strand of strands.length > 1 ? strands : []) {
    strand.source.forEach(([x, y], i) => places.getOrInsert(`${x} ${y}`, []).push([strand, i]));
  }
  const neighbours = ([{ source }, i]: [Strand, number]) =>
    [String(source[i - 1]), String(source[i + 1])].sort().join();
  const shared = places.values().filter((group) => group.length > 1).toArray();
  for (const group of shared) {
    if (new Set(group.map(neighbours)).size > 1) group.forEach(([{ kept }, i]) => kept[i] = 1);
  }
  return shared;
}

/** Puts a vertex back in each shortcut that crosses an edge or cuts off another vertex. */
function untangle(strands: Strand[]): void {
  const indexes = strands.map(keptIndexes);
  const lines = strands.map(({ line }, n) => indexes[n]!.map((i) => line[i]!));
  const restore = (n: number, edge: number) => {
    const { line, kept } = strands[n]!;
    kept[farthest(line, indexes[n]![edge]!, indexes[n]![edge + 1]!).index] = 1;
  };
  for (const pair of crossings(lines)) pair.forEach((edge) => restore(...edge));

  const vertices = lines.flat();
  const search = indexBoxes(vertices.map(([x, y]) => [x, y, x, y]));
  strands.forEach(({ line }, n) =>
    indexes[n]!.slice(1).forEach((to, edge) => {
      const from = indexes[n]![edge]!;
      if (to - from < 2) return;
      const near = search(...extentOf(line, from, to + 1)).map((i) => vertices[i]!)
        .filter((vertex) => !same(vertex, line[from]!) && !same(vertex, line[to]!));
      if (near.length === 0) return;
      const locate = ringLocator([...line.slice(from, to + 1), line[from]!]);
      if (near.some(([x, y]) => locate(x, y) !== "outside")) restore(n, edge);
    })
  );
}

function mapLines(geometry: Geometry, change: (line: Line) => Line): Geometry {
  switch (geometry.type) {
    case "LineString":
      return { ...geometry, coordinates: change(geometry.coordinates) };
    case "MultiLineString":
    case "Polygon":
      return { ...geometry, coordinates: geometry.coordinates.map(change) };
    case "MultiPolygon":
      return { ...geometry, coordinates: geometry.coordinates.map((rings) => rings.map(change)) };
    case "GeometryCollection":
      return { ...geometry, geometries: geometry.geometries.map((g) => mapLines(g, change)) };
    default:
      return geometry;
  }
}

/** Drops the vertices that stray no more than the tolerance and that validity does not need. */
export function simplify(geometries: Geometry[], degrees: number): Geometry[] {
  const features = geometries.map(strandsOf);
  const strands = features.flat();
  const shared = sharedVertices(strands);
  // A track that already crosses itself has nothing to protect.
  const guarded = features.map((own) =>
    hasCrossing(own.filter(({ isRing }) => !isRing).map(({ line }) => line))
      ? own.filter(({ isRing }) => isRing)
      : own
  );

  const countKept = () => strands.reduce((total, strand) => total + keptIndexes(strand).length, 0);
  for (
    let before = 0, after = countKept();
    after > before;
    [before, after] = [after, countKept()]
  ) {
    for (const strand of strands) {
      keptIndexes(strand).forEach((to, i, all) =>
        keepBetween(strand.line, strand.kept, [all[i - 1] ?? 0, to], degrees)
      );
    }
    guarded.forEach(untangle);
    for (const group of shared) {
      if (group.some(([{ kept }, i]) => kept[i])) group.forEach(([{ kept }, i]) => kept[i] = 1);
    }
  }

  const results = new Map(strands.map((strand) => {
    const { source, line, isRing } = strand;
    // A ring carries on past 180, so that any map draws it the short way.
    const from = isRing && same(line[0]!, line.at(-1)!) ? line : source;
    return [source, keptIndexes(strand).map((i) => from[i]!)];
  }));
  return geometries.map((geometry) => mapLines(geometry, (line) => results.get(line)!));
}
