import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { join } from "../../format.ts";
import { isochrone } from "../../mapbox/navigation.ts";
import { isCar } from "../../mapbox/route.ts";
import { pointArg, profileArg, record } from "../fields.ts";
import { originMarker } from "../search/found.ts";
import { defineTool } from "../tool.ts";
import { contourFeatures, type ContourProperties, risingContours } from "./contours.ts";
import { ignoreFor, timeArg } from "./options.ts";

const hexColor = z.string().refine((text) => /^#?[\da-f]{6}$/i.test(text), "expected 6 hex digits");

export const isochroneTool = defineTool({
  name: "isochrone_tool",
  title: "Isochrone",
  description: "The area reachable from a point within given minutes or meters, smallest first. " +
    "For the places in it use reachable_places_tool; for a plain radius, buffer_tool.",
  toolset: "routing",
  input: z.object({
    coordinates: pointArg,
    profile: profileArg("driving-traffic"),
    contours_minutes: z.array(z.int().min(1).max(60)).max(4).optional(),
    contours_meters: z.array(z.int().min(1).max(100_000)).max(4).optional(),
    contours_colors: z.array(hexColor).optional().describe("Hex"),
    polygons: z.boolean().default(false),
    denoise: z.number().min(0).max(1).optional(),
    generalize: z.number().min(0).optional().describe("m"),
    exclude: z.array(z.enum(["motorway", "toll", "ferry", "unpaved", "cash_only_tolls"]))
      .optional(),
    depart_at: timeArg,
  }),
  output: z.object({
    type: z.string(),
    features: z.array(record<{ properties: ContourProperties }>()),
  }),
  overflow: { geometry: ["features.*.geometry"] },
  async run({ profile, contours_minutes = [], contours_meters = [], exclude, ...args }, context) {
    const { mapbox, notes, resolve } = context;
    if (contours_minutes.length > 0 === contours_meters.length > 0) {
      throw new ToolError("Give one of contours_minutes and contours_meters, such as [10, 20].");
    }
    const metric = contours_minutes.length > 0 ? "time" : "distance";
    const values = [...contours_minutes, ...contours_meters];
    const colors = args.contours_colors?.map((color) => color.replace(/^#?/, "#")) ?? [];
    if (colors.length > 0 && colors.length !== values.length) {
      throw new ToolError(`contours_colors: give one per contour, ${values.length} in all.`);
    }
    if (!isCar(profile)) ignoreFor(notes, profile, { exclude });

    const { position, name } = await resolve.stop(args.coordinates, "coordinates");
    const contours = await isochrone(mapbox, profile, position, {
      contours_minutes: risingContours(contours_minutes),
      contours_meters: risingContours(contours_meters),
      polygons: args.polygons,
      denoise: args.denoise,
      generalize: args.generalize || undefined,
      exclude: isCar(profile) ? exclude : undefined,
      depart_at: args.depart_at,
    });
    const missing = values.filter((value) => !contours.some((c) => c.properties.contour === value));
    if (missing.length > 0) notes.warn(`Mapbox sent no contour for ${missing.join(", ")}.`);

    const features = contourFeatures(contours, profile, metric);
    for (const { properties } of colors.length > 0 ? features : []) {
      properties.color = colors[values.indexOf(properties.contour)];
    }
    const title = join(" from ", profile, name);
    return {
      data: { type: "FeatureCollection", features },
      dataset: { kind: "contours", title, features, backdrop: [originMarker(position, name)] },
    };
  },
  text: ({ features }) =>
    features.map(({ properties: { name, area_sqkm } }, index) =>
      `${index + 1}. ${name}: ${area_sqkm} km²`
    ).join("\n"),
});
