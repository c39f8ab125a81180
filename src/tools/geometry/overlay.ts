import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { join } from "../../format.ts";
import type { Region } from "../../geo/overlay.ts";
import { feature, partsOf } from "../../geo/parts.ts";
import type { Feature } from "../../geo/types.ts";
import { compute } from "../../worker/pool.ts";
import { advertised, geometryArg, geometryListArg, pointsArg } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import {
  type Area,
  areaUnitsArg,
  dataset,
  formatArea,
  inAreaUnits,
  OFFLINE,
  polygonsOf,
  reshaped,
  toGeometry,
} from "./common.ts";

const shapeOutput = z.object({
  geometry: advertised<Area | null>({ anyOf: [{ type: "object" }, { type: "null" }] }).optional(),
  area: z.number(),
  units: z.string(),
});

type Units = z.output<typeof areaUnitsArg>;

const SHAPE = { ...OFFLINE, overflow: { geometry: ["geometry"] } };

function measured(shape: Region, units: Units) {
  return { geometry: toGeometry(shape), area: inAreaUnits(shape.area, units), units };
}

function describe(data: z.output<typeof shapeOutput>): string {
  return join("\n", `Area: ${formatArea(data)}`, data.geometry && JSON.stringify(data.geometry));
}

/** The id and the properties on which all the features agree. */
function commonTo([first, ...others]: Feature[]): Feature {
  if (others.length === 0) return first!;
  const agreed = Object.entries(first!.properties)
    .filter(([key, value]) => others.every(({ properties }) => properties[key] === value));
  return feature(null, Object.fromEntries(agreed));
}

export const unionTool = defineTool({
  name: "union_tool",
  title: "Union",
  description: "Merges polygons, such as service areas, into one shape and gives its area. " +
    "For only what they share: intersect_tool.",
  ...SHAPE,
  input: z.object({
    polygons: geometryListArg(3),
    units: areaUnitsArg,
  }),
  output: shapeOutput.extend({ type: z.string() }),
  async run({ polygons, units }, context) {
    const shaped = await context.resolve.polygons(polygons, "polygons", { isList: true });
    const data = measured(await compute("union", [polygonsOf(shaped).flat()], context), units);
    const { geometry } = data;
    if (!geometry) throw new ToolError("polygons: they enclose no area.");
    const merged = { ...commonTo(shaped.map(({ feature }) => feature)), geometry };
    return { data: { ...data, type: geometry.type }, dataset: dataset("Union", [merged]) };
  },
  text: describe,
});

const clipInput = z.object({
  polygon1: geometryArg(3),
  polygon2: geometryArg(3),
  units: areaUnitsArg,
});

async function clip(
  { polygon1, polygon2, units }: z.output<typeof clipInput>,
  keep: "inside" | "outside",
  context: ToolContext,
) {
  const subjects = await context.resolve.polygons(polygon1, "polygon1");
  const mask = polygonsOf(await context.resolve.polygons(polygon2, "polygon2")).flat();
  const { each, whole } = await compute("clip", [polygonsOf(subjects), mask, keep], context);
  const features = reshaped(subjects, each, context);
  const title = keep === "inside" ? "Intersection" : "Difference";
  return {
    data: measured(whole ?? each[0]!, units),
    dataset: features.length > 0 ? dataset(title, features) : undefined,
  };
}

export const intersectTool = defineTool({
  name: "intersect_tool",
  title: "Intersection",
  description: "The part of polygon1 inside polygon2, and its area. For the rest: " +
    "difference_tool. For points: points_within_polygon_tool.",
  ...SHAPE,
  input: clipInput,
  output: shapeOutput.extend({ intersects: z.boolean() }),
  async run(args, context) {
    const { data, dataset } = await clip(args, "inside", context);
    return { data: { intersects: dataset !== undefined, ...data }, dataset };
  },
  text: (data) => data.intersects ? describe(data) : "The polygons share no area.",
});

export const differenceTool = defineTool({
  name: "difference_tool",
  title: "Difference",
  description: "The part of polygon1 outside polygon2, such as a gap in coverage, and its area. " +
    "For the overlap: intersect_tool.",
  ...SHAPE,
  input: clipInput,
  output: shapeOutput.extend({ has_difference: z.boolean() }),
  async run(args, context) {
    const { data, dataset } = await clip(args, "outside", context);
    return { data: { has_difference: dataset !== undefined, ...data }, dataset };
  },
  text: (data) => data.has_difference ? describe(data) : "Nothing is left of polygon1.",
});

export const convexTool = defineTool({
  name: "convex_tool",
  title: "Convex hull",
  description: "The smallest convex polygon round points or shapes, and its area. " +
    "For a rectangle: bbox_tool.",
  ...SHAPE,
  input: z.object({ points: pointsArg, units: areaUnitsArg }),
  output: shapeOutput.extend({ num_points: z.number() }),
  async run({ points: given, units }, context) {
    const features = await context.resolve.features(given, "points", "points");
    const { points, lines, polygons } = partsOf(features.map(({ geometry }) => geometry));
    const positions = points.concat(lines.flat(), polygons.flatMap(([shell]) => shell!));
    if (positions.length === 0) throw new ToolError("points: it has no coordinates.");
    const data = measured(await compute("hull", [positions], context), units);
    return {
      data: { ...data, num_points: positions.length },
      dataset: data.geometry ? dataset("Convex hull", [feature(data.geometry)]) : undefined,
    };
  },
  text: (data) =>
    data.area > 0 ? describe(data) : "The points are in line, so they enclose no area.",
});
