import * as z from "zod";
import { freeKey } from "../../datasets/names.ts";
import { join, sum } from "../../format.ts";
import { partsOf, point } from "../../geo/parts.ts";
import { lineLength } from "../../geo/sphere.ts";
import { compute } from "../../worker/pool.ts";
import { unstringify } from "../arguments.ts";
import { geometryArg, lonLatOutput, record, toLonLat } from "../fields.ts";
import { defineTool } from "../tool.ts";
import {
  areaUnitsArg,
  dataset,
  filled,
  formatArea,
  inAreaUnits,
  inUnits,
  labelsOf,
  located,
  OFFLINE,
  polygonsOf,
  tagged,
  unitsArg,
} from "./common.ts";
import { formatLonLat } from "./points.ts";

export const lengthTool = defineTool({
  name: "length_tool",
  title: "Length",
  description: "Length of a line or route, or a polygon's perimeter. Between two points: " +
    "distance_tool.",
  ...OFFLINE,
  input: z.object({ coordinates: geometryArg(2), units: unitsArg.default("meters") }),
  output: z.object({ length: z.number(), units: z.string(), num_coordinates: z.number() }),
  async run({ coordinates, units }, { resolve }) {
    const lines = (await resolve.lines(coordinates, "coordinates")).flatMap(({ parts }) => parts);
    const length = inUnits(sum(lines, lineLength), units);
    return { data: { length, units, num_coordinates: sum(lines, (line) => line.length) } };
  },
  text: ({ length, units, num_coordinates }) => `${length} ${units}, ${num_coordinates} positions`,
});

export const areaTool = defineTool({
  name: "area_tool",
  title: "Area",
  description: "Area of polygons, each and in all, with overlaps counted once. " +
    "For the perimeter: length_tool.",
  ...OFFLINE,
  input: z.object({ geometry: geometryArg(3, 4), units: areaUnitsArg }),
  output: z.object({
    area: z.number(),
    units: z.string(),
    features: z.array(record<{ name: string; area: number }>()).optional(),
  }),
  overflow: { rows: ["features"] },
  async run({ geometry, units }, context) {
    const shaped = await context.resolve.polygons(geometry, "geometry");
    const { each, whole } = await compute("areas", [polygonsOf(shaped)], context);
    const total = { area: inAreaUnits(whole, units), units };
    if (shaped.length === 1) return { data: total };

    const sources = shaped.map(({ feature }) => feature);
    const key = freeKey(sources, "area");
    const features = labelsOf(shaped).map((name, i) => ({
      name,
      area: inAreaUnits(each[i]!, units),
    }));
    return {
      data: { ...total, features },
      dataset: dataset("Areas", sources.map((source, i) => tagged(source, key, features[i]!.area))),
    };
  },
  text: (data) =>
    join("\n", formatArea(data), ...(data.features ?? []).map((f) => `${f.name}: ${f.area}`)),
});

export const centroidTool = defineTool({
  name: "centroid_tool",
  title: "Centroid",
  description: "Centre of mass of polygons, lines or points; the ref holds each feature's own. " +
    "Between two points: midpoint_tool.",
  ...OFFLINE,
  input: z.object({ geometry: geometryArg(3, 4) }),
  output: z.object({ centroid: lonLatOutput }),
  async run({ geometry }, context) {
    const found = await located(geometry, context);
    const parts = found.map((f) => filled(f.parts));
    const isBare = Array.isArray(Object(unstringify(geometry))[0]);
    if (isBare && parts[0]!.lines.length > 0) {
      context.notes.warn(
        "geometry: read as a line. For separate points pass {longitude, latitude} objects; for a " +
          "polygon, end where you began.",
      );
    }
    const { each, whole } = await compute("centroids", [parts], context);
    const features = found.map(({ feature }, i) => ({ ...feature, geometry: point(each[i]!) }));
    return { data: { centroid: toLonLat(whole) }, dataset: dataset("Centroids", features) };
  },
  text: ({ centroid }) => `Centroid: ${formatLonLat(centroid)}`,
});

export const bboxTool = defineTool({
  name: "bbox_tool",
  title: "Bounding box",
  description: "The box [west, south, east, north] round any geometry; west > east across the " +
    "antimeridian. For a tighter outline: convex_tool.",
  ...OFFLINE,
  input: z.object({ geometry: geometryArg(1, 2, 3, 4) }),
  output: z.object({ bbox: z.array(z.number()) }),
  async run({ geometry }, context) {
    const parts = partsOf((await located(geometry, context)).map((f) => f.feature.geometry));
    return { data: { bbox: await compute("bbox", [parts], context) } };
  },
  text: ({ bbox }) => `[west, south, east, north]: [${bbox.join(", ")}]`,
});
