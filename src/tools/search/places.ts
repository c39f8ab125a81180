import * as z from "zod";
import type { Dataset } from "../../datasets/dataset.ts";
import { ToolError } from "../../errors.ts";
import { formatMeters, formatPosition, join, round } from "../../format.ts";
import { feature } from "../../geo/parts.ts";
import type { Feature } from "../../geo/types.ts";
import { addressOf, labelOf, type Place, type Places } from "../../mapbox/place.ts";
import type { Wanted } from "../../travel/finder.ts";
import { record } from "../fields.ts";
import type { Answer, Overflow } from "../tool.ts";

/** How the tools that find places store them, return them and describe them. */

/** A place as it is stored: flat, so that it filters, sorts and exports as a table row. */
export function toRow(place: Place, extra: Record<string, unknown> = {}): Feature {
  const { name, mapbox_id, feature_type, poi_category, brand, metadata = {} } = place.properties;
  const { rating, review_count, price_level, phone, website } = metadata;
  const properties = {
    name,
    ...extra,
    full_address: addressOf(place),
    feature_type,
    poi_category,
    brand: brand?.[0],
    rating,
    review_count,
    price_level,
    phone,
    website,
    mapbox_id,
  };
  const present = Object.entries(properties).filter(([, value]) => value !== undefined);
  return feature(place.geometry, Object.fromEntries(present));
}

/** A search result as a model reads it. For a business, the address already says where it is. */
function brief(place: Place): Place {
  const { address, place_formatted, poi_category_ids: _ids, metadata, ...rest } = place.properties;
  const { rating, review_count, price_level, phone, website } = metadata ?? {};
  const properties = rest.feature_type === "poi"
    ? { ...rest, context: undefined, coordinates: undefined }
    : { ...rest, address, place_formatted };
  const contact = { rating, review_count, price_level, phone, website };
  return {
    ...place,
    properties: {
      ...properties,
      full_address: addressOf(place),
      metadata: Object.values(contact).some(Boolean) ? contact : undefined,
    },
  };
}

export const placesOutput = z.object({
  type: z.string(),
  features: z.array(record<Place>()),
  attribution: z.string().optional(),
});

type PlacesData = z.infer<typeof placesOutput>;

export const placesOverflow: Overflow = {
  details: ["features.*.properties.metadata", "features.*.properties.poi_category"],
  rows: ["features"],
};

export function placesAnswer(title: string, { features, attribution }: Places): Answer<PlacesData> {
  const rows = features.map((place) => {
    const { distance: distance_meters, eta: minutes } = place.properties;
    return toRow(place, { distance_meters, minutes });
  });
  const dataset: Dataset = { kind: "places", title, features: rows, attribution };
  return {
    data: { type: "FeatureCollection", features: features.map(brief), attribution },
    dataset: features.length > 0 ? dataset : undefined,
  };
}

export function describePlaces({ features, attribution }: PlacesData): string {
  if (features.length === 0) return "Nothing was found. Try other words, or a wider area.";
  const lines = features.map((place, index) => {
    const { feature_type, poi_category, distance, eta, metadata, mapbox_id } = place.properties;
    return join(
      "; ",
      `${index + 1}. ${labelOf(place)} ${formatPosition(place.geometry.coordinates)}`,
      poi_category?.[0] ?? feature_type,
      distance !== undefined && `${formatMeters(distance)} away`,
      eta !== undefined && `${round(eta, 1)} min`,
      metadata?.rating !== undefined && `rated ${metadata.rating}`,
      mapbox_id && `id ${mapbox_id}`,
    );
  });
  return join("\n", ...lines, attribution);
}

/** The two ways to say what to look for, in tools that search on the caller's behalf. */
export const wantedArgs = {
  category: z.string().optional().describe("e.g. cafe, gas_station"),
  q: z.string().max(256).optional().describe("Or a name or brand"),
};

export function readWanted({ category, q }: { category?: string; q?: string }): Wanted {
  if (category && !q) return { category };
  if (q && !category) return { q };
  throw new ToolError("Give either category, for a kind of place, or q, for a name or brand.");
}
