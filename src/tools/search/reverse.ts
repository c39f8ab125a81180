import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { formatPosition } from "../../format.ts";
import type { Position } from "../../geo/types.ts";
import { reverseGeocode, WORLDVIEWS } from "../../mapbox/geocoding.ts";
import { advertised, countryArg, formatArg, languageArg } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { describePlaces, placesAnswer, placesOutput, placesOverflow } from "./places.ts";

/** A point given as two arguments, or as one that stands for them. */
export const spotArgs = {
  longitude: z.number().optional(),
  latitude: z.number().optional(),
  location: advertised({ anyOf: [{ type: "string" }, { type: "object" }] }).optional()
    .describe("Or a ref or place name"),
};

export async function readSpot(
  { longitude, latitude, location }: { longitude?: number; latitude?: number; location?: unknown },
  { resolve }: ToolContext,
): Promise<Position> {
  if (longitude !== undefined && latitude !== undefined) {
    return await resolve.point({ longitude, latitude }, "The point");
  }
  if (location !== undefined) return (await resolve.stop(location, "location")).position;
  throw new ToolError("Give longitude and latitude, or location.");
}

export const reverseGeocodeTool = defineTool({
  name: "reverse_geocode_tool",
  title: "Reverse geocode",
  description: "The address or area at a point. For what is around it use ground_location_tool.",
  toolset: "search",
  input: z.object({
    ...spotArgs,
    types: z.array(z.enum([
      "country",
      "region",
      "postcode",
      "district",
      "place",
      "locality",
      "neighborhood",
      "street",
      "address",
    ])).optional(),
    limit: z.int().min(1).max(5).default(1).describe("Over 1 needs exactly one type"),
    country: countryArg,
    language: languageArg,
    worldview: z.enum(WORLDVIEWS).optional(),
    permanent: z.boolean().optional().describe("Buys the right to store results"),
    format: formatArg,
  }),
  output: placesOutput,
  overflow: placesOverflow,
  async run({ longitude, latitude, location, format: _format, ...options }, context) {
    if (options.limit > 1 && options.types?.length !== 1) {
      throw new ToolError('A limit over 1 needs exactly one type, such as types: ["address"].');
    }
    const spot = await readSpot({ longitude, latitude, location }, context);
    const found = await reverseGeocode(context.mapbox, spot, options);
    return placesAnswer(formatPosition(spot), found);
  },
  text: describePlaces,
});
