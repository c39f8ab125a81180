import {
  bearing,
  cross,
  destination,
  distance,
  dot,
  lineLength,
  toPosition,
  toVector,
  type Vector,
} from "./sphere.ts";
import type { Line, Position } from "./types.ts";

export interface LinePoint {
  position: Position;
  /** Metres from the point that was asked about. */
  distance: number;
  /** Metres along the line from its start. */
  along: number;
  /** The index of the position at which this stretch of the line starts. */
  segment: number;
}

const minus = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** The foot of the perpendicular from `target` to an arc, if it falls between the arc's ends. */
function footOnArc(start: Vector, end: Vector, target: Vector): Vector | undefined {
  const normal = cross(start, minus(end, start));
  if (dot(cross(normal, start), target) <= 0 || dot(cross(end, normal), target) <= 0) return;
  const foot = cross(cross(normal, target), normal);
  const size = Math.sqrt(dot(foot, foot));
  return [foot[0] / size, foot[1] / size, foot[2] / size];
}

/** The place on a line, at a vertex or between two, that is closest to `point`. */
export function nearestOnLine(line: Line, point: Position): LinePoint {
  const target = toVector(point);
  let start = toVector(line[0]!);
  let [position, segment] = [line[0]!, 0];
  let least = dot(minus(start, target), minus(start, target));
  for (let i = 1; i < line.length; i++) {
    const end = toVector(line[i]!);
    const foot = footOnArc(start, end, target);
    const chord = minus(foot ?? end, target);
    if (dot(chord, chord) < least) {
      least = dot(chord, chord);
      position = foot ? toPosition(foot) : line[i]!;
      segment = i - 1;
    }
    start = end;
  }
  const along = lineLength(line.slice(0, segment + 1)) + distance(line[segment]!, position);
  return { position, distance: distance(point, position), along, segment };
}

/** The closest place on any of the lines, and which of them it is on. */
export function nearestOnLines(lines: Line[], point: Position): LinePoint & { line: number } {
  return lines.map((line, index) => ({ ...nearestOnLine(line, point), line: index }))
    .reduce((best, next) => next.distance < best.distance ? next : best);
}

function locate(line: Line, metres: number): { position: Position; segment: number } {
  let left = Math.max(0, metres);
  for (let segment = 0; segment < line.length - 1; segment++) {
    const [start, end] = [line[segment]!, line[segment + 1]!];
    const length = distance(start, end);
    if (left < length) {
      return { position: left ? destination(start, left, bearing(start, end)) : start, segment };
    }
    left -= length;
  }
  return { position: line.at(-1)!, segment: line.length - 2 };
}

/** The position so far along a line, or the nearer end if the line does not reach it. */
export function pointAlong(line: Line, metres: number): Position {
  return locate(line, metres).position;
}

/** The stretch between two distances along a line. It always has two positions or more. */
export function sliceLine(line: Line, fromMetres: number, toMetres: number): Line {
  const [from, to] = [locate(line, fromMetres), locate(line, toMetres)];
  const between = line.slice(from.segment + 1, to.segment + 1);
  if (between.at(-1) === to.position) between.pop();
  return [from.position, ...between, to.position];
}
