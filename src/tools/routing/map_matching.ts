import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { count, formatMeters, join, round, sum } from "../../format.ts";
import { feature, lineString, partsOf, point } from "../../geo/parts.ts";
import { distance } from "../../geo/sphere.ts";
import type { Geometry, Position } from "../../geo/types.ts";
import type { Leg } from "../../mapbox/route.ts";
import { matchWholeTrace, type Run } from "../../travel/trace.ts";
import { plainProfileArg, pointsArg, record } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { ignoreFor } from "./options.ts";
import {
  describeAnnotations,
  describeGeometry,
  describeMeasures,
  inlineArgs,
  inlineGeometry,
  type Measures,
  measures,
} from "./routes.ts";

/** The API's own 5 m would drop many points of a phone's GPS. */
const DEFAULT_RADIUS = 25;
const LARGEST_RADIUS = 50;
const LOW_CONFIDENCE = 0.5;
/** Past this many points, the list of them goes behind a ref. */
const MOST_INLINE_POINTS = 25;

interface MatchingData extends Measures {
  confidence: number;
  geometry?: Geometry | string;
  legs?: (Measures & Pick<Leg, "annotation">)[];
}

/** Between two points of the trace, by index, with the straight distance in metres. */
interface Gap {
  from: number;
  to: number;
  distance: number;
}

export const mapMatchingTool = defineTool({
  name: "map_matching_tool",
  title: "Snap a trace to roads",
  description: "Snap a GPS trace of any length to roads, and report gaps. To plan a new route " +
    "use directions_tool.",
  toolset: "routing",
  input: z.object({
    coordinates: pointsArg,
    profile: plainProfileArg.default("driving"),
    timestamps: z.array(z.int()).optional().describe("Unix s"),
    radiuses: z.array(z.number().min(0)).optional().describe(
      "GPS error in m; one, or one per point",
    ),
    annotations: z.array(z.enum(["speed", "distance", "duration", "congestion"])).optional(),
    ...inlineArgs,
  }),
  output: z.object({
    code: z.string(),
    distance: z.number(),
    duration: z.number(),
    matchings: z.array(record<MatchingData>()),
    gaps: z.array(record<Gap>()),
    tracepoints: z.array(record<object>().nullable()).optional(),
    tracepoints_ref: z.string().optional(),
  }),
  overflow: {
    geometry: ["matchings.*.geometry"],
    rows: ["matchings"],
    tables: ["matchings.*.legs", "matchings.*.legs.*.annotation.*", "gaps", "tracepoints"],
  },
  async run({ profile, annotations = [], geometries, overview, ...args }, context) {
    const { notes, datasets } = context;
    const { trace, times } = await readTrace(args.coordinates, context);
    const offered = annotations.filter((name) =>
      name !== "congestion" || profile === "driving-traffic"
    );
    if (offered.length < annotations.length) ignoreFor(notes, profile, { congestion: true });
    const { runs, matched } = await matchWholeTrace(context, profile, trace, {
      radiuses: readRadiuses(args.radiuses, trace.length, context),
      timestamps: readTimestamps(args.timestamps, trace.length) ?? times,
      annotations: offered,
    });

    const gaps = gapsOf(runs, trace);
    const dropped = trace.length - matched.size;
    const fate = notes.partial ? "were not fetched, or not matched" : "were not matched to a road";
    if (dropped > 0) notes.warn(`${dropped} of ${trace.length} points ${fate}.`);
    if (gaps.length > 0) {
      notes.warn(`${count(gaps.length, "gap")} in the match, not counted in the distance.`);
    }
    if (runs.some(({ confidence }) => confidence < LOW_CONFIDENCE)) {
      notes.warn("Confidence is low, so the match may follow the wrong roads. Check the profile.");
    }

    const places = new Map(
      runs.flatMap(({ points }, matchings_index) =>
        points.map((at, waypoint_index) => [at, { matchings_index, waypoint_index }] as const)
      ),
    );
    const tracepoints = trace.map((_, at) => {
      const { name, location, alternatives_count } = matched.get(at) ?? {};
      return location ? { name, location, alternatives_count, ...places.get(at) } : null;
    });
    const isShort = trace.length <= MOST_INLINE_POINTS;
    const pointRows = tracepoints.map((tracepoint) => {
      const { location, ...properties } = tracepoint ?? {};
      return feature(location ? point(location) : null, properties);
    });
    const summary = (run: Run): MatchingData => ({
      confidence: round(run.confidence, 3),
      ...measures(run),
    });
    return {
      data: {
        code: "Ok",
        ...measures({
          distance: sum(runs, (run) => run.distance),
          duration: sum(runs, (run) => run.duration),
        }),
        matchings: runs.map((run) => ({
          ...summary(run),
          geometry: inlineGeometry([run.line], { geometries, overview }),
          legs: isShort || offered.length > 0
            ? run.legs.map((leg) => ({ ...measures(leg), annotation: leg.annotation }))
            : undefined,
        })),
        gaps,
        ...isShort ? { tracepoints } : {
          tracepoints_ref: await datasets.save({
            kind: "data",
            title: "Matched points",
            features: pointRows,
          }),
        },
      },
      dataset: {
        kind: "match",
        title: "Matched trace",
        features: runs.map((run) => feature(lineString(run.line), { ...summary(run), profile })),
        backdrop: [feature(lineString(trace), { role: "trace", name: "Recorded trace" })],
      },
      wantsGeometry: Boolean(geometries ?? overview),
    };
  },
  text: ({ matchings, gaps, tracepoints_ref, ...totals }, { geometries, overview }) =>
    join(
      "\n",
      `Matched ${describeMeasures(totals)} at usual speeds.`,
      ...matchings.flatMap((matching, index) => [
        `${index + 1}. ${describeMeasures(matching)}, confidence ${matching.confidence}`,
        describeAnnotations(matching.legs),
        describeGeometry(matching.geometry, geometries ?? overview),
      ]),
      ...gaps.map((gap) =>
        `Gap of ${formatMeters(gap.distance)} from point ${gap.from} to ${gap.to}`
      ),
      tracepoints_ref && `Each point's match: ${tracepoints_ref}`,
    ),
});

/** A file's track rather than its waypoints, with its times if every point has a later one. */
async function readTrace(
  value: unknown,
  { resolve }: ToolContext,
): Promise<{ trace: Position[]; times?: number[] }> {
  const features = await resolve.features(value, "coordinates", "points");
  const tracks = features.filter(({ geometry }) => partsOf([geometry]).lines.length > 0);
  const sources = tracks.length > 0 ? tracks : features;
  const { points, lines } = partsOf(sources.map(({ geometry }) => geometry));
  const trace = tracks.length > 0 ? lines.flat() : points;
  if (trace.length < 2) throw new ToolError("coordinates: a trace needs at least 2 points.");
  const times = sources.flatMap(({ properties }) => properties.times ?? properties.time)
    .map((time) => Math.round(Date.parse(String(time)) / 1000));
  return { trace, times: times.length === trace.length && isRising(times) ? times : undefined };
}

function isRising(times: number[]): boolean {
  return times.every((time, index) => time > (times[index - 1] ?? 0));
}

function readTimestamps(times: number[] | undefined, points: number): number[] | undefined {
  if (!times?.length) return undefined;
  if (times.length === points && isRising(times)) return times;
  throw new ToolError(`timestamps: give ${points}, one per point, each later than the last.`);
}

function readRadiuses(given: number[] = [], points: number, { notes }: ToolContext): number[] {
  if (given.length > 1 && given.length !== points) {
    throw new ToolError(`radiuses: give one for all points, or ${points}, one for each.`);
  }
  if (given.some((radius) => radius > LARGEST_RADIUS)) {
    notes.warn(`Radiuses were lowered to ${LARGEST_RADIUS} m, the most that Mapbox allows.`);
  }
  return Array.from(
    { length: points },
    (_, index) => Math.min(LARGEST_RADIUS, given[index] ?? given[0] ?? DEFAULT_RADIUS),
  );
}

/** The breaks between runs, and any stretch left unmatched at either end. */
function gapsOf(runs: Run[], trace: Position[]): Gap[] {
  const spans = runs.filter(({ points }) => points.length > 0).map(({ points }) => points);
  const ends = [0, ...spans.map((points) => points.at(-1)!)];
  const starts = [...spans.map((points) => points[0]!), trace.length - 1];
  return ends.map((from, index) => ({ from, to: starts[index]! }))
    .filter(({ from, to }) => to > from)
    .map(({ from, to }) => ({ from, to, distance: round(distance(trace[from]!, trace[to]!)) }));
}
