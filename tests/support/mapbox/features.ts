/** Writes entries as the GeoJSON features of the search APIs. */
import { digest, type Entry, type Place, placeFormatted, uuid } from "./places.ts";
import { range, round } from "./plane.ts";

export const ATTRIBUTION =
  "© 2027 Mapbox and its suppliers. All rights reserved. Use of this data is subject to the " +
  "Mapbox Terms of Service. (https://www.mapbox.com/about/maps/)";

const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const HALF_WIDTH: Record<string, number> = {
  country: 25,
  region: 3,
  district: 0.3,
  place: 0.045,
  postcode: 0.045,
  neighborhood: 0.02,
};

export const label = (category: string) => category.replaceAll("_", " ");

/** Geocoding names the ids in a context `mapbox_id`, and Search Box names them `id`. */
function contextOf(entry: Entry, idKey: string) {
  const context: Record<string, object> = {};
  if (entry.type === "poi" || entry.type === "address") {
    const name = entry.type === "poi" ? entry.address : entry.name;
    const [, address_number, street_name] = /^(\d+) (.+)/.exec(name)!;
    context.address = { [idKey]: entry.mapbox_id, name, address_number, street_name };
  }
  const own = entry.type === "poi" || entry.type === "address" ? [] : [entry];
  for (const { type, name, mapbox_id, code } of [...own, ...entry.within]) {
    context[type] = {
      [idKey]: mapbox_id,
      name,
      ...type === "region" && { region_code: code, region_code_full: `US-${code}` },
      ...type === "country" && { country_code: code, country_code_alpha_3: "USA" },
    };
  }
  return context;
}

export function featureOf(entry: Entry, idKey: "id" | "mapbox_id", more: object = {}) {
  const { name, mapbox_id, position: [longitude, latitude] } = entry;
  const place_formatted = placeFormatted(entry.within) || undefined;
  const firstLine = entry.type === "poi" ? entry.address : name;
  const half = HALF_WIDTH[entry.type];
  return {
    type: "Feature",
    ...idKey === "mapbox_id" && { id: mapbox_id },
    geometry: { type: "Point", coordinates: entry.position },
    properties: {
      name,
      ...entry.type !== "poi" && { name_preferred: name },
      mapbox_id,
      feature_type: entry.type,
      full_address: [firstLine, place_formatted].filter(Boolean).join(", "),
      place_formatted,
      coordinates: {
        longitude,
        latitude,
        ..."routable" in entry && {
          accuracy: "rooftop",
          routable_points: [
            { name: "default", longitude: entry.routable[0], latitude: entry.routable[1] },
          ],
        },
      },
      ...half && {
        bbox: [longitude - half, latitude - half, longitude + half, latitude + half]
          .map((edge) => round(edge, 6)),
      },
      context: contextOf(entry, idKey),
      ...more,
    },
  };
}

/** A place that is open now never closes, and the others open only for a few minutes a week. */
export function metadataOf({ name, rating, priceLevel, openNow }: Place) {
  const serial = parseInt(digest(name).slice(0, 4), 16);
  const website = `https://example.com/${digest(name).slice(0, 8)}`;
  const [opens, closes] = openNow ? ["00:00", "23:59"] : ["04:00", "04:05"];
  const days = openNow ? range(7) : [0];
  const at = (day: number, time: string) => ({ day, time: time.replace(":", "") });
  return {
    visit: {
      phone: `+150755501${String(serial % 100).padStart(2, "0")}`,
      website,
      open_hours: {
        periods: days.map((day) => ({ open: at(day, opens), close: at(day, closes) })),
        weekday_text: DAYS.map((day, i) =>
          `${day}: ${days.includes(i) ? `${opens} - ${closes}` : "Closed"}`
        ),
      },
    },
    venue: {
      rating,
      review_count: 5 + serial % 900,
      price_level: priceLevel,
      popularity: round(serial / 65_535, 2),
      wheelchair_accessible: serial % 3 > 0,
    },
    photos: {
      photos: range(2).map((i) => ({ url: `${website}/${i}.jpg`, width: 1200, height: 800 })),
    },
  };
}

export function searchFeature(entry: Entry, sets: string[], more: object = {}) {
  const metadata = Object.entries(entry.type === "poi" ? metadataOf(entry) : {})
    .filter(([set]) => sets.includes(set)).map(([, fields]) => fields);
  return featureOf(entry, "id", {
    language: "en",
    maki: "marker",
    ...entry.type === "address" && { address: entry.name },
    ...entry.type === "poi" && {
      address: entry.address,
      poi_category: entry.categories.map(label),
      poi_category_ids: entry.categories,
      external_ids: { dataplor: uuid(entry.mapbox_id) },
      operational_status: "active",
    },
    metadata: Object.assign({}, ...metadata),
    ...more,
  });
}
