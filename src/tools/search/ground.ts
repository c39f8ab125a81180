import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { formatPosition, join } from "../../format.ts";
import { feature, point } from "../../geo/parts.ts";
import type { Position } from "../../geo/types.ts";
import { knownCategory } from "../../mapbox/categories.ts";
import { isNoResult } from "../../mapbox/failures.ts";
import { reverseGeocode } from "../../mapbox/geocoding.ts";
import { type Contour, isochrone } from "../../mapbox/navigation.ts";
import { labelOf } from "../../mapbox/place.ts";
import type { Profile } from "../../mapbox/route.ts";
import { searchAround, TEXT_LIMIT } from "../../mapbox/search.ts";
import { finderFor } from "../../travel/finder.ts";
import { reachablePlaces, type TimedPlace, timePlaces } from "../../travel/reach.ts";
import { languageArg, type LonLat, profileArg, record, toLonLat } from "../fields.ts";
import { contourFeatures, risingContours } from "../routing/contours.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import {
  describeTimed,
  type FoundPlace,
  originMarker,
  timedRow,
  toFound,
  type Travel,
  travelTo,
} from "./found.ts";
import { readSpot, spotArgs } from "./reverse.ts";

const LOCAL_AREAS = ["neighborhood", "locality", "place"];

/** What names the spot, and whether to work out how far one can get from it. */
const STRATEGIES = {
  neighborhood: { types: LOCAL_AREAS, reach: true },
  region: { types: ["region", "district", "place"], reach: true },
  routing: { types: ["address", "street"], reach: false },
  poi: { types: LOCAL_AREAS, reach: false },
};

interface Surroundings {
  profile: string;
  contours_minutes: number[];
  contour_areas_sqkm: number[];
}

export const groundLocationTool = defineTool({
  name: "ground_location_tool",
  title: "Ground a location",
  description: "What and where a point is, with sources: its area, how far one gets from it and, " +
    "given a query, nearby places with travel times. For a full list use reachable_places_tool.",
  toolset: "search",
  input: z.object({
    ...spotArgs,
    query: z.string().max(256).optional().describe("Category or name to find nearby"),
    strategy: z.enum(["neighborhood", "region", "routing", "poi"]).default("neighborhood")
      .describe("routing: address and where to pull up; poi: nearest places"),
    profile: profileArg("walking"),
    contours_minutes: z.array(z.int().min(1).max(60)).min(1).max(4).default([5, 10, 15]),
    limit: z.int().min(1).max(25).default(10),
    language: languageArg,
  }),
  output: z.object({
    place: z.string(),
    full_address: z.string().optional(),
    longitude: z.number(),
    latitude: z.number(),
    routable_point: record<LonLat>().optional(),
    nearby_pois: z.array(record<FoundPlace & Travel & { category?: string }>()).optional(),
    isochrone: record<Surroundings>().optional(),
    citations: z.array(z.string()),
  }),
  overflow: { rows: ["nearby_pois"] },
  async run({ strategy, profile, contours_minutes, language, ...args }, context) {
    const { mapbox, notes } = context;
    const origin = await readSpot(args, context);
    const { types, reach } = STRATEGIES[strategy];
    const [{ features: [area], attribution }, contours] = await Promise.all([
      reverseGeocode(mapbox, origin, { types, language }),
      reach ? contoursAround(context, profile, origin, contours_minutes) : [],
    ]);
    const searches = args.query !== undefined || strategy === "poi";
    const nearby = searches
      ? await findNearby(context, { ...args, origin, profile, language, contour: contours.at(-1) })
      : undefined;
    if (notes.partial) throw new ToolError("The travel times to nearby places could not be had.");

    if (!area) notes.warn("Mapbox has no named area or address at this point.");
    const entrance = area?.properties.coordinates?.routable_points?.[0];
    if (strategy === "routing" && !entrance) notes.warn("Mapbox has no routable point here.");
    const place = area?.properties.name ?? formatPosition(origin);
    const rows = nearby?.map(timedRow) ?? [];
    const areas = contourFeatures(contours, profile, "time", { role: "area" });
    return {
      data: {
        place,
        full_address: area && labelOf(area),
        ...toLonLat(origin),
        routable_point: entrance && toLonLat([entrance.longitude, entrance.latitude]),
        nearby_pois: nearby?.map((timed) => ({
          ...toFound(timed.place),
          category: timed.place.properties.poi_category?.[0],
          ...travelTo(timed),
        })),
        isochrone: contours.length === 0 ? undefined : {
          profile: `mapbox/${profile}`,
          contours_minutes: contours.map(({ properties }) => properties.contour),
          contour_areas_sqkm: areas.map(({ properties }) => properties.area_sqkm),
        },
        citations: [
          "Geocoding",
          ...contours.length > 0 ? ["Isochrone"] : [],
          ...nearby ? ["Search Box"] : [],
          ...nearby?.length ? ["Matrix"] : [],
        ].map((api) => `Mapbox ${api} API`),
      },
      dataset: {
        kind: "places",
        title: place,
        attribution,
        ...rows.length > 0
          ? { features: rows, backdrop: [...areas, originMarker(origin, place)] }
          : { features: [feature(point(origin), { name: place })], backdrop: areas },
      },
    };
  },
  text(
    { place, full_address, routable_point: entrance, nearby_pois, isochrone, ...data },
    { profile, strategy, query },
  ) {
    const spot = formatPosition([data.longitude, data.latitude]);
    const areas = isochrone?.contours_minutes
      .map((minutes, index) => `${minutes} min, ${isochrone.contour_areas_sqkm[index]} km²`);
    const named = strategy === "routing"
      ? `The nearest address to ${spot} is ${full_address}.`
      : `${spot} is in ${full_address}.`;
    return join(
      "\n",
      full_address ? named : place,
      entrance && `Routable point: ${formatPosition([entrance.longitude, entrance.latitude])}`,
      areas && `Reach, ${profile}: ${areas.join("; ")}`,
      nearby_pois?.length ? `Nearby, ${profile}:` : query && "No such place is in reach.",
      ...nearby_pois?.map(describeTimed) ?? [],
      `Sources: ${data.citations.join(", ")}`,
    );
  },
});

/** A spot far from any road still has a name, so finding no contours is no failure. */
function contoursAround(
  { mapbox, notes }: ToolContext,
  profile: Profile,
  origin: Position,
  minutes: number[],
): Promise<Contour[]> {
  const options = { contours_minutes: risingContours(minutes), polygons: true };
  return isochrone(mapbox, profile, origin, options).catch((error) => {
    if (!isNoResult(error)) throw error;
    notes.warn(error.message);
    return [];
  });
}

interface NearbyOptions {
  origin: Position;
  profile: Profile;
  query?: string;
  limit: number;
  language?: string;
  /** Places beyond this contour's minutes are left out. */
  contour?: Contour;
}

async function findNearby(
  context: ToolContext,
  { origin, profile, query, limit, language, contour }: NearbyOptions,
): Promise<TimedPlace[]> {
  const { mapbox, notes } = context;
  if (!query) {
    const options = { limit: Math.min(limit, TEXT_LIMIT), language };
    const { features } = await searchAround(mapbox, origin, options);
    if (features.length === 0) notes.warn("No place is right here. Give a query to look further.");
    return await timePlaces(context, profile, origin, features);
  }
  const category = knownCategory(query);
  const finder = await finderFor(context, category ? { category } : { q: query }, language);
  let places: TimedPlace[];
  if (contour) {
    const reach = { origin, profile, minutes: contour.properties.contour, contour };
    const found = await reachablePlaces(context, finder, reach, 1);
    places = found.places;
    if (!notes.partial && (!found.complete || places.length > limit)) {
      notes.warn("These are only the nearest. reachable_places_tool lists all in reach.");
    }
  } else {
    places = await timePlaces(context, profile, origin, await finder.search({ proximity: origin }));
  }
  return places.slice(0, limit);
}
