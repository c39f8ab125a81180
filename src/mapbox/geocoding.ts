import * as z from "zod";
import type { Position } from "../geo/types.ts";
import type { Mapbox } from "./client.ts";
import { listOf, text } from "./lenient.ts";
import { type Place, type Places, placeSchema, placesSchema } from "./place.ts";

/** The documentation gives both 50 and 1,000. */
export const BATCH_LIMIT = 50;

export const WORLDVIEWS = ["us", "ar", "cn", "in", "jp", "ma", "rs", "ru", "tr"] as const;

export interface GeocodeOptions {
  country?: string[];
  language?: string;
  /** Buys the right to store the results. Sent only when a caller asks for it. */
  permanent?: boolean;
}

export function reverseGeocode(
  mapbox: Mapbox,
  [longitude, latitude]: Position,
  options: GeocodeOptions & { limit?: number; types?: readonly string[]; worldview?: string },
): Promise<Places> {
  return mapbox.json({
    api: "Geocoding",
    path: "search/geocode/v6/reverse",
    query: { longitude, latitude, ...options, permanent: options.permanent || undefined },
  }, placesSchema);
}

/** The API refuses semicolons, and more than 20 words or 256 characters. */
export function geocodable(address: string): string | undefined {
  const q = address.replaceAll(";", ",").replace(/\s+/g, " ").trim();
  const words = q.match(/[\p{L}\p{N}]+/gu)?.length ?? 0;
  return words > 0 && words <= 20 && q.length <= 256 ? q : undefined;
}

/** The best match, if any, for each of up to {@link BATCH_LIMIT} {@link geocodable} addresses. */
export async function geocodeBatch(
  mapbox: Mapbox,
  addresses: string[],
  { permanent, ...options }: GeocodeOptions & { proximity?: Position },
): Promise<{ matches: (Place | undefined)[]; attribution?: string }> {
  const entry = z.object({ features: listOf(placeSchema), attribution: text }).nullable();
  const { batch } = await mapbox.json({
    api: "Geocoding",
    path: "search/geocode/v6/batch",
    query: { permanent: permanent || undefined },
    json: addresses.map((q) => ({ q, limit: 1, autocomplete: false, ...options })),
    cost: { requests: addresses.length },
  }, z.object({ batch: z.array(entry).length(addresses.length) }));
  return {
    matches: batch.map((answer) => answer?.features[0]),
    attribution: batch[0]?.attribution,
  };
}
