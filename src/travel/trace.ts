import { sum } from "../format.ts";
import { sliceLine } from "../geo/line.ts";
import { distance, lineLength } from "../geo/sphere.ts";
import type { Line, Position } from "../geo/types.ts";
import { isNoResult } from "../mapbox/failures.ts";
import {
  type Matching,
  MATCHING_LIMIT,
  type MatchingOptions,
  matchTrace,
} from "../mapbox/navigation.ts";
import type { Leg, Profile } from "../mapbox/route.ts";
import { fanOut, indexes, slices } from "./fan_out.ts";
import type { Job } from "./job.ts";

/** A match is least sure at its ends, so pieces overlap and are joined in the middle. */
const OVERLAP = 10;

/** An unbroken stretch of matched road. */
export interface Run {
  /** Indexes into the trace: the points that its legs join. */
  points: number[];
  legs: Leg[];
  line: Line;
  distance: number;
  duration: number;
  confidence: number;
}

type Tracepoint = NonNullable<Matching["tracepoints"][number]>;

interface Piece {
  runs: Run[];
  /** By index into the whole trace. */
  matched: Map<number, Tracepoint>;
}

/** Matches a trace of any length. Consecutive runs are parted by a real gap. */
export async function matchWholeTrace(
  job: Job,
  profile: Profile,
  trace: Position[],
  { radiuses, timestamps, annotations }: MatchingOptions,
): Promise<Piece> {
  const all = indexes(trace.length);
  const windows = all.length > MATCHING_LIMIT ? slices(all, MATCHING_LIMIT, OVERLAP) : [all];
  job.mapbox.budget.plan({ requests: windows.length });
  let noMatch: unknown;
  const match = async (window: number[]): Promise<Piece | undefined> => {
    const part = <T>(values: T[]): T[] => window.map((index) => values[index]!);
    try {
      const options = {
        radiuses: part(radiuses),
        timestamps: timestamps && part(timestamps),
        annotations,
      };
      return toPiece(await matchTrace(job.mapbox, profile, part(trace), options), window[0]!);
    } catch (error) {
      // One stretch off the road is a gap, not a failure.
      if (!isNoResult(error)) throw error;
      noMatch = error;
    }
  };
  const answers = await fanOut(job, windows, match);
  if (!answers.some(Boolean)) throw noMatch;

  // Where bad fixes fill an overlap, neither piece saw both sides, so a third is laid across.
  const seams = indexes(windows.length - 1, 1).filter((next) => {
    const [a, b] = [answers[next - 1], answers[next]];
    return a && b && !windows[next]!.some((at) => a.matched.has(at) && b.matched.has(at));
  }).slice(0, job.notes.partial ? 0 : job.mapbox.budget.left.requests).reverse();
  const spans = seams.map((next) => {
    const middle = windows[next]![0]! + OVERLAP / 2;
    return all.slice(middle - MATCHING_LIMIT / 2, middle + MATCHING_LIMIT / 2);
  });
  (await fanOut(job, spans, match, { earlier: true })).forEach((bridge, index) => {
    if (!bridge) return;
    windows.splice(seams[index]!, 0, spans[index]!);
    answers.splice(seams[index]!, 0, bridge);
  });
  return joinPieces(windows, answers);
}

function joinPieces(windows: number[][], answers: (Piece | undefined)[]): Piece {
  const whole: Piece = { runs: [], matched: new Map() };
  let from = 0;
  answers.forEach((piece, index) => {
    const overlap = windows[index + 1]?.filter((at) => at >= from && at <= windows[index]!.at(-1)!);
    const to = overlap ? handover(overlap, piece, answers[index + 1]) : Infinity;
    for (const run of piece?.runs ?? []) append(whole.runs, trim(run, from, to));
    for (const [at, point] of piece?.matched ?? []) {
      if (at >= from && at <= to) whole.matched.set(at, point);
    }
    from = to;
  });
  return whole;
}

function toPiece({ matchings, tracepoints }: Matching, offset: number): Piece {
  const matched = new Map(
    tracepoints.flatMap((point, index) => point ? [[offset + index, point] as const] : []),
  );
  const runs = matchings.map(({ geometry: line, ...run }, index) => {
    const points = [...matched]
      .filter(([, point]) => point.matchings_index === index && point.waypoint_index !== undefined)
      .map(([at]) => at);
    return { ...run, line, points };
  });
  return { runs, matched };
}

/** The point at which the next piece takes over: where both agree, as near the middle as can be. */
function handover(overlap: number[], piece?: Piece, next?: Piece): number {
  if (!piece || !next) return overlap.at(piece ? -1 : 0)!;
  const middle = overlap[overlap.length >> 1]!;
  const doubt = (at: number): number => {
    const [a, b] = [piece.matched.get(at), next.matched.get(at)];
    return (a && b ? distance(a.location, b.location) : 1e6) + Math.abs(at - middle);
  };
  return overlap.reduce((best, at) => doubt(at) < doubt(best) ? at : best);
}

/** The part of a run between two points of the trace. */
function trim(run: Run, from: number, to: number): Run | undefined {
  const points = run.points.filter((at) => at >= from && at <= to);
  if (points.length === run.points.length) return run;
  if (points.length < 2) return undefined;
  const first = run.points.indexOf(points[0]!);
  const legs = run.legs.slice(first, first + points.length - 1);
  const metres = (legs: Leg[]): number => sum(legs, (leg) => leg.distance);
  // Mapbox measures on a slightly different Earth, so its distances are scaled to the line.
  const scale = lineLength(run.line) / (metres(run.legs) || 1);
  const start = metres(run.legs.slice(0, first));
  return {
    points,
    legs,
    line: sliceLine(run.line, start * scale, (start + metres(legs)) * scale),
    distance: metres(legs),
    duration: sum(legs, (leg) => leg.duration),
    confidence: run.confidence,
  };
}

function append(runs: Run[], run: Run | undefined): void {
  const last = runs.at(-1);
  if (!run) return;
  if (!last || run.points.length === 0 || last.points.at(-1) !== run.points[0]) {
    runs.push(run);
    return;
  }
  const share = run.legs.length / (last.legs.length + run.legs.length);
  last.confidence += (run.confidence - last.confidence) * share;
  last.points.push(...run.points.slice(1));
  last.legs.push(...run.legs);
  last.line = last.line.concat(run.line.slice(1));
  last.distance += run.distance;
  last.duration += run.duration;
}
