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
    limit: z.int().min(1).max(5).default(1),
    country: countryArg,
    language: languageArg,
    worldview: z.enum(WORLDVIEWS).optional(),
    permanent: z.boolean().optional().describe("Buys the right to store results"),
    format: formatArg,
  }),
  output: placesOutput,
  overflow: placesOverflow,
  async run({ types = [], limit, country, language, worldview, permanent, ...args }, context) {
    const spot = await readSpot(args, context);
    // Unless given exactly one type, the API refuses a limit and sends each level, finest first.
    const options = { types, country, language, worldview, permanent };
    const { features, attribution } = await reverseGeocode(context.mapbox, spot, {
      ...options,
      limit: types.length === 1 ? limit : undefined,
    });
    if (types.length > 1 && limit > 1) context.notes.warn("Ignored limit: it is one of each type.");
    const wanted = types.length > 0 ? features : features.slice(0, limit);
    return placesAnswer(formatPosition(spot), { features: wanted, attribution });
  },
  text: (data) =>
    data.features.length > 0
      ? describePlaces(data)
      : "Mapbox has no such address or area at this point. Check that longitude comes first.",
});
