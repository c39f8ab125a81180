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
  const { name, mapbox_id, feature_type, poi_category, brand } = place.properties;
  const properties = {
    name,
    ...extra,
    full_address: addressOf(place),
    feature_type,
    poi_category,
    brand: brand?.[0],
    ...contactOf(place),
    mapbox_id,
  };
  const present = Object.entries(properties).filter(([, value]) => value !== undefined);
  return feature(place.geometry, Object.fromEntries(present));
}

/** A search result as a model reads it. For a business, the address already says where it is. */
function brief(place: Place): Place {
  const { poi_category_ids: _ids, operational_status: status, ...all } = place.properties;
  const { address: _a, place_formatted: _p, context: _c, coordinates: _xy, ...business } = all;
  const contact = contactOf(place);
  return {
    ...place,
    properties: {
      ...all.feature_type === "poi" ? business : all,
      full_address: addressOf(place),
      operational_status: status === "active" ? undefined : status,
      metadata: Object.values(contact).some(Boolean) ? contact : undefined,
    },
  };
}

function contactOf({ properties }: Place): Record<string, unknown> {
  const { rating, review_count, price_level, phone, website } = properties.metadata ?? {};
  return { rating, review_count, price_level, phone, website };
}

export const placesOutput = z.object({
  type: z.string(),
  features: z.array(record<Place>()),
  attribution: z.string().optional(),
});

type PlacesData = z.infer<typeof placesOutput>;

export const placesOverflow: Overflow = {
  details: [
    "metadata.website",
    "metadata.phone",
    "poi_category",
    "metadata.review_count",
    "metadata.price_level",
    "metadata",
  ].map((field) => `features.*.properties.${field}`),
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
  return join("\n", ...features.map(describePlace), attribution);
}

function describePlace(place: Place, index: number): string {
  const { feature_type, poi_category, context, distance, eta, metadata, ...rest } =
    place.properties;
  const label = labelOf(place);
  const areas = ["neighborhood", "locality", "district"].flatMap((level) =>
    context?.[level]?.name ?? []
  ).filter((name) => !label.includes(name));
  return join(
    "; ",
    `${index + 1}. ${label} ${formatPosition(place.geometry.coordinates)}`,
    feature_type === "poi" ? poi_category?.[0] : feature_type,
    areas.length > 0 && `in ${areas.join(", ")}`,
    rest.operational_status,
    distance !== undefined && `${formatMeters(distance)} away`,
    eta !== undefined && `${round(eta, 1)} min`,
    metadata?.rating !== undefined && `rated ${metadata.rating}`,
    String(metadata?.price_level ?? ""),
    rest.mapbox_id && `id ${rest.mapbox_id}`,
  );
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
