import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { formatPosition, round } from "../../format.ts";
import { feature, point } from "../../geo/parts.ts";
import { bearing, destination, distance, EARTH_RADIUS, midpoint } from "../../geo/sphere.ts";
import type { Position } from "../../geo/types.ts";
import { type LonLat, lonLatOutput, pointArg, toLonLat } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { dataset, inUnits, NO_NAMES, OFFLINE, toMeters, unitsArg } from "./common.ts";

const COMPASS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split(" ");

const pairInput = z.object({ from: pointArg, to: pointArg });
const pairOutput = { from: lonLatOutput, to: lonLatOutput };

async function readPair(args: z.output<typeof pairInput>, { resolve }: ToolContext) {
  const from = await resolve.point(args.from, "from");
  const to = await resolve.point(args.to, "to");
  return { from, to, ends: { from: toLonLat(from), to: toLonLat(to) } };
}

function areOpposite(a: Position, b: Position): boolean {
  return Math.PI * EARTH_RADIUS - distance(a, b) < 1;
}

export function formatLonLat({ longitude, latitude }: LonLat): string {
  return formatPosition([longitude, latitude]);
}

export const distanceTool = defineTool({
  name: "distance_tool",
  title: "Distance",
  description: "Straight-line distance between two points. By road: directions_tool." + NO_NAMES,
  ...OFFLINE,
  input: pairInput.extend({ units: unitsArg.default("kilometers") }),
  output: z.object({ distance: z.number(), units: z.string(), ...pairOutput }),
  async run({ units, ...args }, context) {
    const { from, to, ends } = await readPair(args, context);
    return { data: { distance: inUnits(distance(from, to), units), units, ...ends } };
  },
  text: ({ distance, units }) => `${distance} ${units}`,
});

export const bearingTool = defineTool({
  name: "bearing_tool",
  title: "Bearing",
  description: "Compass direction from one point to another, 0-360 clockwise from north. " +
    "To follow one: destination_tool." + NO_NAMES,
  ...OFFLINE,
  input: pairInput,
  output: z.object({ bearing: z.number(), compass: z.string(), ...pairOutput }),
  async run(args, context) {
    const { from, to, ends } = await readPair(args, context);
    if (distance(from, to) < 1e-6 || areOpposite(from, to)) {
      context.notes.warn("The points are the same or antipodal, so any bearing would do.");
    }
    const degrees = round(bearing(from, to), 6) % 360;
    const compass = COMPASS[Math.round(degrees / 360 * COMPASS.length) % COMPASS.length]!;
    return { data: { bearing: degrees, compass, ...ends } };
  },
  text: ({ bearing, compass }) => `${bearing}° (${compass})`,
});

export const midpointTool = defineTool({
  name: "midpoint_tool",
  title: "Midpoint",
  description: "The point halfway between two points. For more, or a shape: centroid_tool." +
    NO_NAMES,
  ...OFFLINE,
  input: pairInput,
  output: z.object({ midpoint: lonLatOutput, ...pairOutput }),
  async run(args, context) {
    const { from, to, ends } = await readPair(args, context);
    if (areOpposite(from, to)) {
      throw new ToolError("from and to are antipodal, so they have no single midpoint.");
    }
    const middle = midpoint(from, to);
    return {
      data: { midpoint: toLonLat(middle), ...ends },
      dataset: dataset("Midpoint", [feature(point(middle))]),
    };
  },
  text: ({ midpoint }) => `Midpoint: ${formatLonLat(midpoint)}`,
});

export const destinationTool = defineTool({
  name: "destination_tool",
  title: "Destination",
  description: "The point at a distance and bearing (degrees clockwise from north) from an " +
    "origin. For a whole circle: buffer_tool." + NO_NAMES,
  ...OFFLINE,
  input: z.object({
    origin: pointArg,
    distance: z.number().min(0).max(1e9),
    bearing: z.number(),
    units: unitsArg.default("meters"),
  }),
  output: z.object({
    destination: lonLatOutput,
    distance: z.number(),
    bearing: z.number(),
    units: z.string(),
  }),
  async run({ origin, distance, bearing, units }, { resolve }) {
    const start = await resolve.point(origin, "origin");
    const end = destination(start, toMeters(distance, units), bearing % 360);
    return {
      data: { destination: toLonLat(end), distance, bearing, units },
      dataset: dataset("Destination", [feature(point(end))]),
    };
  },
  text: ({ destination }) => `Destination: ${formatLonLat(destination)}`,
});
