import { extentOf } from "./bbox.ts";
import { checkpoint } from "./checkpoint.ts";
import { indexBoxes } from "./contains.ts";
import type { Box, Line, Position } from "./types.ts";

const EDGES_PER_BOX = 8;

/** An edge, by the index of its line and of the position at which it starts. */
export type Edge = [line: number, start: number];

/** Twice the area of a plane triangle: positive when `c` is to the left of the way from a to b. */
export function side(a: Position, b: Position, c: Position): number {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

function apart(a: number, b: number, c: number, d: number): boolean {
  return (a < c && a < d && b < c && b < d) || (a > c && a > d && b > c && b > d);
}

/** The pairs of plane edges that cross, and optionally those that touch without being neighbours. */
export function* crossings(lines: Line[], { touching = false } = {}): Generator<[Edge, Edge]> {
  const runs: Edge[] = [];
  const boxes: Box[] = [];
  lines.forEach((line, index) => {
    for (let start = 0; start < line.length - 1; start += EDGES_PER_BOX) {
      runs.push([index, start]);
      boxes.push(extentOf(line, start, start + EDGES_PER_BOX + 1));
    }
  });
  const search = indexBoxes(boxes);

  const between = ([m, from]: Edge, [n, to]: Edge): [Edge, Edge][] => {
    const found: [Edge, Edge][] = [];
    const p = lines[m]!, q = lines[n]!;
    for (let i = from; i < from + EDGES_PER_BOX && i < p.length - 1; i++) {
      const a = p[i]!, b = p[i + 1]!;
      const end = Math.min(to + EDGES_PER_BOX, q.length - 1);
      for (let j = m === n ? Math.max(to, i + 2) : to; j < end; j++) {
        const c = q[j]!, d = q[j + 1]!;
        if (apart(a[0], b[0], c[0], d[0]) || apart(a[1], b[1], c[1], d[1])) continue;
        const worst = Math.max(side(a, b, c) * side(a, b, d), side(c, d, a) * side(c, d, b));
        const closesRing = m === n && j - i === p.length - 2;
        if (worst < 0 || (touching && worst === 0 && !closesRing)) found.push([[m, i], [n, j]]);
      }
    }
    return found;
  };

  for (let run = 0; run < runs.length; run++) {
    checkpoint();
    for (const other of search(...boxes[run]!)) {
      if (other < run) continue;
      const found = between(runs[run]!, runs[other]!);
      if (found.length > 0) yield* found;
    }
  }
}

export function hasCrossing(lines: Line[]): boolean {
  return !crossings(lines).next().done;
}

/** Whether an unwrapped ring never meets itself, not even by going right round the world. */
export function isSimple(ring: Line): boolean {
  const [west, , east] = extentOf(ring);
  return east - west < 360 && crossings([ring], { touching: true }).next().done === true;
}
