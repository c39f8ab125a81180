import * as z from "zod";
import { point } from "../geo/parts.ts";
import type { Mapbox } from "./client.ts";
import { MapboxError } from "./failures.ts";
import { maybe, text, texts } from "./lenient.ts";
import { type Place, placeSchema } from "./place.ts";
import { pathSegment } from "./request.ts";

export interface DetailsOptions {
  attribute_sets: string[];
  language?: string;
  worldview?: string;
}

/** The Details API is in private preview; accounts that it refuses are served by Places. */
export async function placeDetails(
  mapbox: Mapbox,
  id: string,
  { attribute_sets, ...options }: DetailsOptions,
): Promise<Place> {
  try {
    return await mapbox.json({
      api: "Details",
      path: `search/details/v1/retrieve/${pathSegment(id)}`,
      query: { ...options, attribute_sets: [...new Set(["basic", ...attribute_sets])] },
    }, placeSchema);
  } catch (error) {
    if (!(error instanceof MapboxError && error.status === 403)) throw error;
    return await mapbox.json(
      { api: "Places", path: `places/v1/details/retrieve/${pathSegment(id)}` },
      placesRecord,
    ).catch((refusal) => {
      // Places knows only businesses, and calls the good id of an area malformed.
      throw refusal instanceof MapboxError && refusal.status === 422 ? error : refusal;
    });
  }
}

const placesRecord = z.object({
  mapbox_id: text,
  name: z.string(),
  full_address: text,
  categories: texts,
  coordinates: z.object({ longitude: z.number(), latitude: z.number() }),
  permanently_closed: maybe(z.boolean()),
  phone: text,
  website: text,
  opening_hours: text,
  photos: maybe(z.array(z.unknown())),
  attributes: maybe(z.record(z.string(), z.unknown())),
}).transform((record): Place => {
  const { mapbox_id, name, full_address, coordinates, phone, website, photos } = record;
  return {
    type: "Feature",
    geometry: point([coordinates.longitude, coordinates.latitude]),
    properties: {
      name,
      mapbox_id,
      feature_type: "poi",
      full_address,
      coordinates,
      poi_category: record.categories,
      operational_status: record.permanently_closed ? "closed" : undefined,
      metadata: {
        ...record.attributes,
        phone,
        website,
        photos,
        opening_hours: record.opening_hours,
      },
    },
  };
});
