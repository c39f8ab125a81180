import * as z from "zod";
import { freeKey, namer } from "../../datasets/names.ts";
import { join, sum } from "../../format.ts";
import { point } from "../../geo/parts.ts";
import { lineLength } from "../../geo/sphere.ts";
import { compute } from "../../worker/pool.ts";
import {
  geometryArg,
  type LonLat,
  lonLatOutput,
  pointArg,
  pointsArg,
  record,
  toLonLat,
} from "../fields.ts";
import type { PointFeature } from "../resolve.ts";
import { defineTool } from "../tool.ts";
import {
  dataset,
  inUnits,
  labelsOf,
  NO_NAMES,
  OFFLINE,
  polygonsOf,
  tagged,
  unitsArg,
} from "./common.ts";
import { formatLonLat } from "./points.ts";

interface Row extends LonLat {
  name?: string;
  id?: string | number;
}

/** A longer list would not fit whole, and then a sample says as much as a full page. */
const MOST_LISTED = 200;
const SAMPLE = 10;

const positionOf = ({ geometry }: PointFeature) => geometry.coordinates;

function rowsOf(points: PointFeature[]): (source: PointFeature) => Row {
  const nameOf = namer(points);
  return (source) => {
    const [name, id] = [nameOf(source), source.id ?? source.properties.id as Row["id"]];
    return { ...toLonLat(positionOf(source)), name: name === id ? undefined : name, id };
  };
}

function formatRow(row: Row): string {
  return join(" ", row.name, row.id !== undefined && `(id ${row.id})`, formatLonLat(row));
}

export const nearestPointTool = defineTool({
  name: "nearest_point_tool",
  title: "Nearest point",
  description: "Which of the points is closest to a target in a straight line, or the closest k. " +
    "By travel time: matrix_tool." + NO_NAMES,
  ...OFFLINE,
  input: z.object({
    target: pointArg,
    points: pointsArg,
    k: z.int().min(1).default(1),
    units: unitsArg.default("meters"),
  }),
  output: z.object({
    nearest: record<Row>(),
    distance: z.number(),
    units: z.string(),
    index: z.number().describe("From 0"),
    ranked: z.array(record<Row & { distance: number; index: number }>()).optional(),
  }),
  overflow: { rows: ["ranked"] },
  async run({ k, units, ...args }, context) {
    const target = await context.resolve.point(args.target, "target");
    const points = await context.resolve.points(args.points, "points");
    const closest = await compute("nearestPoints", [points.map(positionOf), target, k], context);
    const sources = closest.map(({ index }) => points[index]!);
    const toRow = rowsOf(points);
    const ranked = closest.map(({ index, metres }) => ({
      ...toRow(points[index]!),
      distance: inUnits(metres, units),
      index,
    }));
    const { distance, index, ...nearest } = ranked[0]!;
    const key = freeKey(sources, "distance");
    const features = sources.map((source, i) => tagged(source, key, ranked[i]!.distance));
    return {
      data: { nearest, distance, units, index, ...k > 1 && { ranked } },
      dataset: { kind: "places", title: "Nearest", features },
    };
  },
  text: ({ nearest, distance, index, units, ranked = [{ ...nearest, distance, index }] }) =>
    ranked.map((row, i) =>
      `${i + 1}. ${formatRow(row)}: ${row.distance} ${units}, index ${row.index} from 0`
    ).join("\n"),
});

export const nearestPointOnLineTool = defineTool({
  name: "nearest_point_on_line_tool",
  title: "Nearest point on a line",
  description: "The spot on a line or route closest to a point, how far off it is, and how far " +
    "along (location). To snap a trace to roads: map_matching_tool." + NO_NAMES,
  ...OFFLINE,
  input: z.object({ point: pointArg, line: geometryArg(2), units: unitsArg.default("kilometers") }),
  output: z.object({
    nearest: lonLatOutput,
    distance: z.number(),
    units: z.string(),
    location: z.number(),
    line: z.string().optional(),
  }),
  async run({ units, ...args }, context) {
    const target = await context.resolve.point(args.point, "point");
    const shaped = await context.resolve.lines(args.line, "line");
    const lines = shaped.flatMap(({ parts }) => parts);
    const found = await compute("nearestOnLines", [lines, target], context);
    const index = shaped.findIndex(({ parts }) => parts.includes(lines[found.line]!));
    const { feature, parts } = shaped[index]!;
    const earlier = parts.slice(0, parts.indexOf(lines[found.line]!));
    return {
      data: {
        nearest: toLonLat(found.position),
        distance: inUnits(found.distance, units),
        units,
        location: inUnits(sum(earlier, lineLength) + found.along, units),
        ...shaped.length > 1 && { line: labelsOf(shaped)[index] },
      },
      dataset: dataset("Nearest point", [{ ...feature, geometry: point(found.position) }]),
    };
  },
  text: ({ nearest, distance, units, location, line = "the line" }) =>
    `${formatLonLat(nearest)}: ${distance} ${units} away, ${location} ${units} along ${line}`,
});

export const pointsWithinPolygonTool = defineTool({
  name: "points_within_polygon_tool",
  title: "Points in zones",
  description: "Which points lie in a polygon, or in each of many zones, with counts. The ref " +
    "holds those inside, tagged with their zones; outside_ref the rest. For polygons: " +
    "intersect_tool.",
  ...OFFLINE,
  input: z.object({ points: pointsArg, polygon: geometryArg(3) }),
  output: z.object({
    count: z.number(),
    total: z.number(),
    outside: z.number(),
    outside_ref: z.string().optional(),
    zones: z.array(record<{ name: string; count: number }>()).optional(),
    points_within: z.array(record<Row & { zones?: string[] }>()),
  }),
  overflow: { rows: ["points_within"], tables: ["zones"] },
  async run(args, context) {
    const points = await context.resolve.points(args.points, "points");
    const shaped = await context.resolve.polygons(args.polygon, "polygon");
    const positions = points.map(positionOf);
    const members = await compute("pointsByZone", [positions, polygonsOf(shaped)], context);

    const labels = labelsOf(shaped);
    const uses = Map.groupBy(labels, (label) => label);
    const zones = labels.map((label, i) => ({
      name: uses.get(label)!.length > 1 ? `${label} #${i + 1}` : label,
      count: members[i]!.length,
    }));
    // Points in one zone, as most are, share one list of names.
    const namesAt = Array<string[] | undefined>(points.length).fill(undefined);
    zones.forEach(({ name }, zone) => {
      const alone = [name];
      for (const index of members[zone]!) {
        const names = namesAt[index];
        if (names && names.length > 1) names.push(name);
        else namesAt[index] = names?.concat(name) ?? alone;
      }
    });
    const key = zones.length > 1 ? freeKey(points, "zones") : undefined;
    const inside: PointFeature[] = [], outside: PointFeature[] = [];
    points.forEach((source, i) => {
      if (!namesAt[i]) outside.push(source);
      else inside.push(key ? tagged(source, key, namesAt[i]) : source);
    });
    const listed = inside.length > MOST_LISTED ? inside.slice(0, SAMPLE) : inside;
    if (listed !== inside) {
      context.notes.warn(
        `Showing the first ${SAMPLE} of ${inside.length} points_within. All are in the ref: ` +
          "page through it with read_data_tool.",
      );
    }

    const toRow = rowsOf(points);
    const backdrop = shaped.map(({ feature }) => feature);
    return {
      data: {
        count: inside.length,
        total: points.length,
        outside: outside.length,
        outside_ref: outside.length > 0
          ? await context.datasets.save(dataset("Points outside", outside))
          : undefined,
        ...key && { zones },
        points_within: listed.map((source) => ({
          ...toRow(source),
          ...key && { zones: source.properties[key] as string[] },
        })),
      },
      dataset: { ...dataset("Points inside", inside), backdrop },
    };
  },
  text: ({ count, total, outside, outside_ref, zones = [], points_within }) =>
    join(
      "\n",
      `${count} of ${total} points inside, ${outside} outside${
        outside_ref ? ` (${outside_ref})` : ""
      }`,
      ...zones.map((zone) => `${zone.name}: ${zone.count}`),
      count > 0 && "Inside:",
      ...points_within.map((row) => join(" in ", formatRow(row), row.zones?.join(", "))),
    ),
});
