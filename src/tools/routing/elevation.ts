import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { formatMeters, formatPosition, join, round, sum } from "../../format.ts";
import { pointAlong } from "../../geo/line.ts";
import { feature, lineString, point } from "../../geo/parts.ts";
import { lineLength } from "../../geo/sphere.ts";
import type { Position } from "../../geo/types.ts";
import { CONTOUR_INTERVAL_METERS, elevationAt } from "../../mapbox/terrain.ts";
import { fanOut, indexes } from "../../travel/fan_out.ts";
import { geometryArg, type LonLat, pointsArg, record, toLonLat } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { readCourse } from "./course.ts";

/** Closer samples would only repeat each other. */
const CLOSEST_SAMPLES_METERS = 30;

interface Profile {
  climb: number;
  descent: number;
  min: number;
  max: number;
  /** Metres along the line from one sample to the next. */
  spacing: number;
  elevations: (number | null)[];
}

const output = z.object({
  resolution: z.string(),
  points: z.array(record<LonLat & { name?: string; elevation: number | null }>()).optional(),
  profile: record<Profile>().optional(),
});

const RESOLUTION = `Meters, rounded down to ${CONTOUR_INTERVAL_METERS} m contours`;

export const elevationTool = defineTool({
  name: "elevation_tool",
  title: "Elevation",
  description: "Ground height at points, or a profile with climb and descent along a line such " +
    "as a directions_tool ref. In 10 m steps; one request per point or sample.",
  toolset: "routing",
  input: z.object({
    points: pointsArg.optional(),
    line: geometryArg(2).optional(),
    samples: z.int().min(2).max(1000).default(40),
  }),
  output,
  overflow: { rows: ["points", "profile.elevations"] },
  run({ points, line, samples }, context) {
    if ((points === undefined) === (line === undefined)) {
      throw new ToolError("Give points or line.");
    }
    return points === undefined ? alongLine(line, samples, context) : atPoints(points, context);
  },
  text: ({ resolution, points = [], profile }) =>
    join(
      "\n",
      ...points.map(({ name, longitude, latitude, elevation }, index) =>
        `${index + 1}. ${name ?? formatPosition([longitude, latitude])}: ${elevation ?? "unknown"}`
      ),
      profile && describeProfile(profile),
      `${resolution}.`,
    ),
});

function describeProfile({ climb, descent, min, max, spacing, elevations }: Profile): string {
  const heading = elevations.includes(null) ? "Climb at least" : "Climb";
  return `${heading} ${climb} m, descent ${descent} m, between ${min} and ${max} m.\n` +
    `Every ${formatMeters(spacing)}: ${elevations.map((height) => height ?? "?").join(" ")}`;
}

async function heightsAt(positions: Position[], context: ToolContext): Promise<(number | null)[]> {
  context.mapbox.budget.plan({ requests: positions.length });
  const heights = await fanOut(context, positions, (at) => elevationAt(context.mapbox, at));
  const unknown = heights.filter((height) => height === null).length;
  if (unknown > 0) {
    context.notes.warn(`Mapbox has no terrain at ${unknown} of ${heights.length} points.`);
  }
  return heights.map((height) => height ?? null);
}

async function atPoints(value: unknown, context: ToolContext) {
  const stops = await context.resolve.stops(value, "points", {
    cost: (requests) => ({ requests }),
  });
  const heights = await heightsAt(stops.map(({ position }) => position), context);
  const points = stops.map(({ name, position }, index) => (
    { name, ...toLonLat(position), elevation: heights[index] ?? null }
  ));
  const features = stops.map(({ feature }, index) => (
    { ...feature, properties: { ...feature.properties, ground_elevation: heights[index] } }
  ));
  return {
    data: { resolution: RESOLUTION, points },
    dataset: { kind: "data" as const, title: "Elevation", features },
  };
}

async function alongLine(value: unknown, mostSamples: number, context: ToolContext) {
  const { line } = await readCourse(value, "line", context);
  const length = lineLength(line);
  const samples = Math.min(mostSamples, 2 + Math.floor(length / CLOSEST_SAMPLES_METERS));
  const spacing = length / (samples - 1);
  const positions = indexes(samples).map((index) => pointAlong(line, index * spacing));
  const elevations = await heightsAt(positions, context);
  const known = elevations.filter((height) => height !== null);
  if (known.length === 0) throw new ToolError("Mapbox has no terrain data along this line.");

  if (known.length < samples) {
    context.notes.warn(`Climb and descent cover only ${known.length} of the ${samples} samples.`);
  }

  const rises = known.slice(1).map((height, index) => height - known[index]!);
  const profile: Profile = {
    climb: sum(rises, (rise) => Math.max(0, rise)),
    descent: sum(rises, (rise) => Math.max(0, -rise)),
    min: Math.min(...known),
    max: Math.max(...known),
    spacing: round(spacing),
    elevations,
  };
  const features = positions.map((position, index) =>
    feature(point(position), { along_meters: round(index * spacing), elevation: elevations[index] })
  );
  const backdrop = [feature(lineString(line), { role: "route", name: "Route" })];
  return {
    data: { resolution: `${RESOLUTION}; hills between samples are missed`, profile },
    dataset: { kind: "data" as const, title: "Elevation profile", features, backdrop },
  };
}
