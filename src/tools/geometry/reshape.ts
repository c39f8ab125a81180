import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { join, round } from "../../format.ts";
import { countVertices, partsOf } from "../../geo/parts.ts";
import type { Geometry } from "../../geo/types.ts";
import { compute } from "../../worker/pool.ts";
import { advertised, geometryArg } from "../fields.ts";
import { defineTool } from "../tool.ts";
import {
  dataset,
  filled,
  formatArea,
  inAreaUnits,
  located,
  NO_NAMES,
  OFFLINE,
  reshaped,
  toGeometry,
  toMeters,
  unitsArg,
} from "./common.ts";

/** Beyond this a buffer may reach both poles. */
const MAX_BUFFER_KM = 9_000;
const MIN_BUFFER_METERS = 0.01;

const coordinatesOutput = advertised<unknown[]>({ type: "array", items: {} }).optional();

export const bufferTool = defineTool({
  name: "buffer_tool",
  title: "Buffer",
  description: "The zone within a straight-line distance of each point, line or polygon. " +
    "A negative distance shrinks polygons. By travel time: isochrone_tool." + NO_NAMES,
  ...OFFLINE,
  input: z.object({
    geometry: geometryArg(1, 2, 3).describe("A list of [lng, lat] pairs is a line"),
    distance: z.number(),
    units: unitsArg.default("kilometers"),
  }),
  output: z.object({
    bufferedPolygon: coordinatesOutput,
    type: z.string(),
    area: z.number().describe("In square units"),
    distance: z.number(),
    units: z.string(),
  }),
  overflow: { geometry: ["bufferedPolygon"] },
  async run({ geometry, distance, units }, context) {
    const meters = toMeters(distance, units);
    if (Math.abs(meters) < MIN_BUFFER_METERS || Math.abs(meters) > MAX_BUFFER_KM * 1000) {
      throw new ToolError(
        `distance: ${distance} ${units} is outside ${MIN_BUFFER_METERS} m to ${MAX_BUFFER_KM} km.`,
      );
    }
    const found = await located(geometry, context);
    // A round trip is a closed line too, and its buffer is a corridor. A contour is an area.
    const parts = found.map(({ feature, parts }) =>
      meters < 0 || "contour" in feature.properties ? filled(parts) : parts
    );
    const { each, whole = each[0]! } = await compute("buffer", [parts, meters], context);
    const shape = toGeometry(whole);
    if (!shape) {
      throw new ToolError(
        `Nothing is left at ${distance} ${units}. A negative distance needs a polygon over twice ` +
          "that wide.",
      );
    }
    const area = inAreaUnits(whole.area, units);
    return {
      data: { bufferedPolygon: shape.coordinates, type: shape.type, area, distance, units },
      dataset: dataset(`Buffer of ${distance} ${units}`, reshaped(found, each, context)),
    };
  },
  text: ({ bufferedPolygon, type, ...data }) =>
    join("\n", `${type} of ${formatArea(data)}`, JSON.stringify(bufferedPolygon)),
});

function coordinatesOf(geometry: Geometry): unknown[] {
  return "coordinates" in geometry ? geometry.coordinates : geometry.geometries.map(coordinatesOf);
}

export const simplifyTool = defineTool({
  name: "simplify_tool",
  title: "Simplify",
  description: "Thins the vertices of lines or polygons, keeping them valid, for export or " +
    "display. Other tools need no thinning: pass them the ref.",
  ...OFFLINE,
  input: z.object({
    geometry: geometryArg(2, 3),
    tolerance: z.number().min(0).default(0.01).describe("Degrees; 0.01 is about 1 km"),
    highQuality: z.boolean().optional().describe("Always on"),
  }),
  output: z.object({
    simplified: coordinatesOutput,
    originalVertexCount: z.number(),
    simplifiedVertexCount: z.number(),
    reductionPercentage: z.number(),
  }),
  overflow: { geometry: ["simplified"] },
  async run({ geometry, tolerance }, context) {
    const sources = (await located(geometry, context)).map(({ feature }) => feature);
    const originals = sources.map(({ geometry }) => geometry!);
    const results = await compute("simplify", [originals, tolerance], context);
    const [before, after] = [countVertices(partsOf(originals)), countVertices(partsOf(results))];
    return {
      data: {
        simplified: results.length === 1 ? coordinatesOf(results[0]!) : results.map(coordinatesOf),
        originalVertexCount: before,
        simplifiedVertexCount: after,
        reductionPercentage: round(100 * (1 - after / before), 2),
      },
      dataset: dataset("Simplified", sources.map((f, i) => ({ ...f, geometry: results[i]! }))),
    };
  },
  text: (data) =>
    join(
      "\n",
      `${data.originalVertexCount} vertices thinned to ${data.simplifiedVertexCount}`,
      JSON.stringify(data.simplified),
    ),
});
