import * as z from "zod";
import { isRef } from "../../datasets/datasets.ts";
import { positionFault } from "../../datasets/geojson.ts";
import { ToolError } from "../../errors.ts";
import { quote } from "../../format.ts";
import { bboxOf } from "../../geo/bbox.ts";
import { partsOf } from "../../geo/parts.ts";
import type { Box, Position } from "../../geo/types.ts";
import { categoryId, unlessRetired } from "../../mapbox/categories.ts";
import { labelOf } from "../../mapbox/place.ts";
import { CATEGORY_LIMIT, searchCategory, searchText, TEXT_LIMIT } from "../../mapbox/search.ts";
import { warnIfLoose } from "../../travel/locate.ts";
import { namesakes } from "../../travel/match_quality.ts";
import { unstringify } from "../arguments.ts";
import { advertised, countryArg, formatArg, languageArg, pointArg } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { describePlaces, placesAnswer, placesOutput, placesOverflow } from "./places.ts";

const BOX_KEYS = ["minLongitude", "minLatitude", "maxLongitude", "maxLatitude"];

const whereArgs = {
  proximity: pointArg.optional().describe("Prefer results near here"),
  bbox: advertised({
    anyOf: [
      {
        type: "object",
        properties: Object.fromEntries(BOX_KEYS.map((key) => [key, { type: "number" }])),
      },
      { type: "string" },
    ],
  }).optional(),
  country: countryArg,
  language: languageArg,
};

async function readWhere(
  args: { proximity?: unknown; bbox?: unknown },
  context: ToolContext,
): Promise<{ proximity: Position | undefined; bbox: Box | undefined }> {
  const bbox = isRef(args.bbox)
    ? await boxRound(args.bbox, context)
    : args.bbox === undefined
    ? undefined
    : readBox(unstringify(args.bbox));
  if (bbox && !(bbox[0] < bbox[2] && bbox[1] < bbox[3])) {
    throw new ToolError(
      "bbox: each minimum must be below its maximum. For a single point use proximity; across " +
        "the antimeridian, search each side.",
    );
  }
  const isSet = args.proximity !== undefined && args.proximity !== "ip";
  const near = isSet ? await context.resolve.stop(args.proximity, "proximity") : undefined;
  return { proximity: near?.position, bbox };
}

async function boxRound(ref: string, { resolve, notes }: ToolContext): Promise<Box> {
  const parts = partsOf((await resolve.features(ref, "bbox")).map((f) => f.geometry));
  if (parts.lines.length + parts.polygons.length > 0) {
    notes.warn(
      "bbox: this searched the box round the shape, so places may lie outside it. " +
        "points_within_polygon_tool keeps those inside.",
    );
  }
  return bboxOf(parts);
}

async function readCategories(names: string[] = [], { mapbox }: ToolContext): Promise<string[]> {
  const ids = new Set<string>();
  for (const name of names) ids.add(await categoryId(mapbox, name));
  return [...ids];
}

function readBox(value: unknown): Box {
  const edges = typeof value === "string"
    ? value.split(",")
    : Array.isArray(value)
    ? value
    : BOX_KEYS.map((key) => Object(value)[key]);
  const box = edges.map((edge) => Number.parseFloat(edge)) as Box;
  if (box.length !== 4 || box.some(Number.isNaN)) {
    throw new ToolError(`bbox: expected {${BOX_KEYS.join(", ")}} or a ref, got ${quote(value)}.`);
  }
  const fault = positionFault([box[0], box[1]]) ?? positionFault([box[2], box[3]]);
  if (fault) throw new ToolError(`bbox: ${fault}.`);
  return box;
}

export const searchAndGeocodeTool = defineTool({
  name: "search_and_geocode_tool",
  title: "Search and geocode",
  description: "Find a place, business, brand or address by name. For a kind of place use " +
    "category_search_tool. Routing tools take names directly, with no search first.",
  toolset: "search",
  input: z.object({
    q: z.string().max(256),
    ...whereArgs,
    limit: z.int().min(1).max(TEXT_LIMIT).default(5),
    types: z.array(z.string()).optional().describe("e.g. poi, address, street, place, region"),
    poi_category: z.array(z.string()).optional(),
    open_now: z.boolean().optional(),
    minimum_rating: z.number().min(0).max(5).optional(),
    price_levels: z.array(z.enum(["$", "$$", "$$$", "$$$$"])).optional(),
    auto_complete: z.boolean().optional(),
    eta_type: z.enum(["navigation"]).optional().describe("Adds minutes from origin"),
    navigation_profile: z.enum(["driving", "walking", "cycling"]).optional(),
    origin: pointArg.optional(),
  }),
  output: placesOutput,
  overflow: placesOverflow,
  async run({ q, eta_type, navigation_profile, ...args }, context) {
    const { mapbox, notes, resolve } = context;
    const poi_category = await readCategories(args.poi_category, context);
    const where = await readWhere(args, context);
    const origin = args.origin === undefined
      ? undefined
      : (await resolve.stop(args.origin, "origin", where.proximity)).position;
    const wantsEta = eta_type ?? navigation_profile;
    if (wantsEta && !origin && !where.proximity) {
      throw new ToolError("Travel times need somewhere to start: give origin or proximity.");
    }
    const search = searchText(mapbox, q, {
      ...args,
      ...where,
      poi_category,
      open_now: args.open_now || undefined,
      origin,
      proximity: where.proximity ?? origin,
      ...wantsEta &&
        { eta_type: "navigation", navigation_profile: navigation_profile ?? "driving" },
    });
    const found = await unlessRetired(mapbox, poi_category, search);

    if (found.features.length === TEXT_LIMIT) {
      notes.warn(`There may be more than these ${TEXT_LIMIT}, which are the most relevant.`);
    }
    const [best] = found.features;
    // Where there is no such house, the API offers the next one, or the street, without a word.
    const seeksAddress = /\d/.test(q) && !args.auto_complete;
    if (seeksAddress && best && best.properties.feature_type !== "poi") warnIfLoose(notes, q, best);

    const answer = placesAnswer(q, found);
    const rivals = where.proximity || where.bbox || origin ? [] : namesakes(q, found.features);
    if (rivals.length === 0) return answer;
    const options = rivals.map((place) => ({
      label: labelOf(place),
      answer: placesAnswer(q, { ...found, features: [place] }),
    }));
    return { ...answer, choice: { question: `Which ${q} do you mean?`, options } };
  },
  text: describePlaces,
});

export const categorySearchTool = defineTool({
  name: "category_search_tool",
  title: "Search by category",
  description: "Up to 25 places of one kind (cafe, pharmacy) near a point or in a box. For a " +
    "name, a brand, or filters on hours, rating and price use search_and_geocode_tool; within " +
    "a travel time, reachable_places_tool.",
  toolset: "search",
  input: z.object({
    category: z.string(),
    ...whereArgs,
    limit: z.int().min(1).max(CATEGORY_LIMIT).default(10),
    poi_category_exclusions: z.array(z.string()).optional(),
    format: formatArg,
  }),
  output: placesOutput,
  overflow: placesOverflow,
  async run({ category, format: _format, ...args }, context) {
    const { mapbox, notes } = context;
    const id = await categoryId(mapbox, category);
    const poi_category_exclusions = await readCategories(args.poi_category_exclusions, context);
    const where = await readWhere(args, context);
    if (!where.proximity && !where.bbox) {
      notes.warn("No proximity or bbox was given, so these are near the server, not the user.");
    }
    const search = searchCategory(mapbox, id, { ...args, ...where, poi_category_exclusions });
    const found = await unlessRetired(mapbox, [id], search);
    if (found.features.length === CATEGORY_LIMIT) {
      notes.warn(
        `There may be more than these ${CATEGORY_LIMIT}. reachable_places_tool finds all.`,
      );
    }
    return placesAnswer(id, found);
  },
  text: describePlaces,
});
