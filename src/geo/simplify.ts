import { checkpoint } from "./checkpoint.ts";
import type { Line } from "./types.ts";
import { unwrapLine } from "./unwrap.ts";

/** The vertex between two others that lies farthest from the edge joining them, and how far. */
export function farthest(line: Line, from: number, to: number): { index: number; degrees: number } {
  const [x, y] = line[from]!;
  const dx = line[to]![0] - x, dy = line[to]![1] - y;
  const middle = (from + to) / 2;
  let index = from, most = -1;
  for (let i = from + 1; i < to; i++) {
    const px = line[i]![0] - x, py = line[i]![1] - y;
    const t = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy) || 0));
    const squared = (px - t * dx) ** 2 + (py - t * dy) ** 2;
    // Ties go to the middle, or a regular zigzag would take quadratic time.
    if (squared > most || squared === most && i <= middle) [index, most] = [i, squared];
  }
  return { index, degrees: Math.sqrt(Math.max(0, most)) };
}

/** Douglas-Peucker: marks the vertices between two kept ones that must stay as well. */
export function keepBetween(
  line: Line,
  kept: Uint8Array,
  [first, last]: [number, number],
  tolerance: number,
): void {
  const pending: [number, number][] = [[first, last]];
  for (const [from, to] of pending) {
    if (to - from < 2) continue;
    checkpoint();
    const { index, degrees } = farthest(line, from, to);
    // An edge over 180 degrees wide would be read as going the other way round the world.
    if (degrees <= tolerance && Math.abs(line[to]![0] - line[from]![0]) < 180) continue;
    kept[index] = 1;
    pending.push([from, index], [index, to]);
  }
}

/** Drops the vertices that stray no more than the tolerance. The result may cross itself. */
export function simplifyLine(line: Line, toleranceDegrees: number): Line {
  const kept = new Uint8Array(line.length);
  kept[0] = kept[line.length - 1] = 1;
  keepBetween(unwrapLine(line), kept, [0, line.length - 1], toleranceDegrees);
  return line.filter((_, i) => kept[i]);
}
