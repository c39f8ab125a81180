/** The Details API and the newer Places API. */
import * as is from "./checks.ts";
import { check, demand, type Endpoint, failure } from "./checks.ts";
import { featureOf, metadataOf, searchFeature } from "./features.ts";
import { entryById, nameOf, type Place } from "./places.ts";

export const details: Endpoint = {
  api: "details",
  path: /^\/search\/details\/v1\/retrieve\/([^/]+)$/,
  answer({ parts, params }) {
    check(params, {
      attribute_sets: is.listOf(is.oneOf("basic", "photos", "visit", "venue")),
      language: is.language,
      worldview: is.matches(/^[a-z]{2}$/),
    });
    const entry = entryById(decodeURIComponent(parts[0]!));
    if (!entry) return failure(404, "Not Found");
    const sets = (params.attribute_sets ?? "basic").split(",");
    const withoutBasic = { name: undefined, feature_type: undefined };
    return searchFeature(entry, sets, sets.includes("basic") ? {} : withoutBasic);
  },
};

function record(place: Place) {
  const { full_address, coordinates } = featureOf(place, "id").properties;
  const { visit, venue, photos } = metadataOf(place);
  return {
    mapbox_id: place.mapbox_id,
    name: place.name,
    full_address,
    primary_category: place.categories[0],
    categories: place.categories,
    brand: null,
    status: "active",
    permanently_closed: null,
    opening_hours: place.openNow ? "24/7" : "Su 04:00-04:05",
    phone: visit.phone,
    website: visit.website,
    score: { closed: null, reality: 0.98, popularity: venue.popularity },
    coordinates: { ...coordinates, source: "poi" },
    address: {
      city: nameOf(place.within, "place"),
      ...Object.fromEntries(
        ["neighborhood", "postcode", "region", "country"].map((t) => [t, nameOf(place.within, t)]),
      ),
      country_code: "US",
    },
    attributes: { wheelchair_accessible: venue.wheelchair_accessible },
    ...photos,
  };
}

export const placeRecords: Endpoint = {
  api: "places",
  path: /^\/places\/v1\/details\/retrieve(?:\/([^/]+))?$/,
  post: "json",
  answer({ method, parts: [id], params, body, bill }) {
    check(params, {});
    demand((method === "GET") === (id !== undefined), "Not Found", 404);
    if (id) {
      const entry = entryById(decodeURIComponent(id));
      if (!entry) return failure(404, "Not Found");
      return entry.type === "poi" ? record(entry) : failure(422, "Invalid mapbox_id format");
    }
    const ids = (is.parseJson(body) as { ids?: string[] } | null)?.ids;
    demand(Array.isArray(ids) && ids.length > 0 && ids.length <= 100, "ids must hold 1 to 100 ids");
    const results = ids.map(entryById).filter((entry) => entry?.type === "poi").map(record);
    const missing = ids.filter((id) => entryById(id)?.type !== "poi");
    bill.requests = results.length;
    return missing.length > 0 ? Response.json({ results, missing }, { status: 206 }) : { results };
  },
};
