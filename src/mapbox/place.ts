import * as z from "zod";
import { maybe, number, position, text, texts } from "./lenient.ts";

const lonLat = { longitude: z.number(), latitude: z.number() };

const contextEntry = z.object({
  name: text,
  country_code: text,
  country_code_alpha_3: text,
  region_code: text,
  region_code_full: text,
  address_number: text,
  street_name: text,
});

/** A result of Search Box, Geocoding or Details, cut down to the fields that an agent uses. */
export const placeSchema = z.object({
  type: z.literal("Feature").catch("Feature"),
  id: text,
  geometry: z.object({ type: z.literal("Point").catch("Point"), coordinates: position }),
  properties: z.object({
    name: z.string().catch(""),
    name_preferred: text,
    mapbox_id: text,
    feature_type: text,
    address: text,
    full_address: text,
    place_formatted: text,
    context: maybe(z.record(z.string(), maybe(contextEntry))),
    coordinates: maybe(z.object({
      ...lonLat,
      accuracy: text,
      routable_points: maybe(z.array(z.object({ name: text, ...lonLat }))),
    })),
    bbox: maybe(z.array(z.number()).length(4)),
    poi_category: texts,
    poi_category_ids: texts,
    brand: texts,
    operational_status: text,
    metadata: maybe(z.record(z.string(), z.unknown())),
    match_code: maybe(z.record(z.string(), text)),
    distance: number,
    eta: number,
  }),
});

export type Place = z.infer<typeof placeSchema>;

/** One result that cannot be read is passed over. If none can, it is not "nothing was found". */
export const placesSchema = z.object({
  features: z.array(maybe(placeSchema))
    .refine((places) => places.length === 0 || places.some(Boolean))
    .transform((places) => places.filter((place) => place !== undefined)),
  attribution: text,
});

export type Places = z.infer<typeof placesSchema>;

export function addressOf({ properties }: Place): string | undefined {
  return properties.full_address ?? properties.place_formatted;
}

/** The name and address, without saying either twice. */
export function labelOf(place: Place): string {
  const { name } = place.properties;
  const address = addressOf(place);
  return !address ? name : address.startsWith(name) ? address : `${name}, ${address}`;
}
