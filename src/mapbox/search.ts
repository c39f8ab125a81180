import * as z from "zod";
import { encodePolyline } from "../geo/polyline.ts";
import type { Box, Line, Position } from "../geo/types.ts";
import type { Mapbox } from "./client.ts";
import { text } from "./lenient.ts";
import { type Places, placesSchema } from "./place.ts";
import { lonLat, pathSegment, type Query } from "./request.ts";

/** The most results that one request returns. There is no paging. */
export const TEXT_LIMIT = 10;
export const CATEGORY_LIMIT = 25;

export interface SearchOptions {
  limit: number;
  language?: string;
  proximity?: Position;
  bbox?: Box;
  country?: string[];
  poi_category_exclusions?: string[];
  /** Searches beside this line, up to a detour of so many minutes. */
  along?: { line: Line; minutes: number };
}

export interface TextSearchOptions extends SearchOptions {
  types?: string[];
  poi_category?: string[];
  auto_complete?: boolean;
  open_now?: boolean;
  minimum_rating?: number;
  price_levels?: string[];
  eta_type?: "navigation";
  navigation_profile?: string;
  origin?: Position;
}

function toQuery({ proximity, origin, along, ...options }: TextSearchOptions): Query {
  return {
    ...options,
    proximity: proximity && lonLat(proximity),
    origin: origin && lonLat(origin),
    ...along && {
      sar_type: "isochrone",
      route: encodePolyline(along.line, 5),
      time_deviation: along.minutes,
    },
  };
}

export async function searchText(
  mapbox: Mapbox,
  q: string,
  options: TextSearchOptions,
): Promise<Places> {
  // With travel times, each result is also billed as a Matrix element.
  if (options.eta_type) mapbox.budget.plan({ requests: 1, elements: options.limit });
  const found = await mapbox.json(
    { api: "Search Box", path: "search/searchbox/v1/forward", query: { q, ...toQuery(options) } },
    placesSchema,
  );
  if (options.eta_type) mapbox.budget.charge({ requests: 0, elements: found.features.length });
  return found;
}

export function searchCategory(
  mapbox: Mapbox,
  id: string,
  options: SearchOptions,
): Promise<Places> {
  // The API refuses a category search that has no location at all.
  const located = options.proximity ?? options.bbox ?? options.along;
  return mapbox.json({
    api: "Search Box",
    path: `search/searchbox/v1/category/${pathSegment(id)}`,
    query: { ...toQuery(options), ...!located && { proximity: "ip" } },
  }, placesSchema);
}

/** The points of interest nearest to a point, of any category. */
export function searchAround(
  mapbox: Mapbox,
  [longitude, latitude]: Position,
  options: Pick<SearchOptions, "limit" | "language">,
): Promise<Places> {
  return mapbox.json({
    api: "Search Box",
    path: "search/searchbox/v1/reverse",
    query: { longitude, latitude, types: "poi", ...options },
  }, placesSchema);
}

const categoriesSchema = z.object({
  listItems: z.array(z.object({ canonical_id: z.string(), name: text })),
  version: text,
  attribution: text,
});

export type Categories = z.infer<typeof categoriesSchema>;

export function listCategories(mapbox: Mapbox, language?: string): Promise<Categories> {
  return mapbox.json(
    { api: "Search Box", path: "search/searchbox/v1/list/category", query: { language } },
    categoriesSchema,
  );
}
