import * as z from "zod";
import { sum } from "../../format.ts";
import { distance, lineLength } from "../../geo/sphere.ts";
import { geometryArg, lonLatOutput, pointArg, toLonLat } from "../fields.ts";
import { defineTool } from "../tool.ts";

const METERS_PER = {
  kilometers: 1000,
  miles: 1609.344,
  meters: 1,
  feet: 0.3048,
  nauticalmiles: 1852,
};

type Unit = keyof typeof METERS_PER;

const unitsArg = z.enum(Object.keys(METERS_PER) as Unit[]);

function inUnits(meters: number, units: Unit): number {
  return Number((meters / METERS_PER[units]).toPrecision(7));
}

export const distanceTool = defineTool({
  name: "distance_tool",
  title: "Distance",
  description: "Straight-line distance between two points. By road: directions_tool.",
  toolset: "geometry",
  offline: true,
  input: z.object({ from: pointArg, to: pointArg, units: unitsArg.default("kilometers") }),
  output: z.object({
    distance: z.number(),
    units: z.string(),
    from: lonLatOutput,
    to: lonLatOutput,
  }),
  async run({ units, ...args }, { resolve }) {
    const from = await resolve.point(args.from, "from");
    const to = await resolve.point(args.to, "to");
    const ends = { from: toLonLat(from), to: toLonLat(to) };
    return { data: { distance: inUnits(distance(from, to), units), units, ...ends } };
  },
  text: ({ distance, units }) => `${distance} ${units}`,
});

export const lengthTool = defineTool({
  name: "length_tool",
  title: "Length",
  description: "Length of a line or route. Between two points: distance_tool.",
  toolset: "geometry",
  offline: true,
  input: z.object({ coordinates: geometryArg(2), units: unitsArg.default("meters") }),
  output: z.object({ length: z.number(), units: z.string(), num_coordinates: z.number() }),
  async run({ coordinates, units }, { resolve }) {
    const lines = (await resolve.lines(coordinates, "coordinates")).flatMap(({ parts }) => parts);
    const length = inUnits(sum(lines, lineLength), units);
    return { data: { length, units, num_coordinates: sum(lines, (line) => line.length) } };
  },
  text: ({ length, units, num_coordinates }) => `${length} ${units}, ${num_coordinates} positions`,
});
