import * as is from "./checks.ts";
import { type Call, check, demand, type Endpoint, type Params, type Rules } from "./checks.ts";
import { ATTRIBUTION, featureOf } from "./features.ts";
import { biasOf, geocode, type Hit, nearest, passes, reverse } from "./lookup.ts";
import { addressBook } from "./places.ts";
import { metres, sortBy } from "./plane.ts";

const AREA_TYPES = ["neighborhood", "locality", "place", "region", "postcode"];
const STRUCTURED = ["address_line1", "address_number", "street", "block", ...AREA_TYPES];

const COMMON: Rules = {
  permanent: is.boolean,
  country: is.countries,
  language: is.listOf(is.language, ",", 20),
  types: is.listOf(is.oneOf(...AREA_TYPES, "country", "district", "street", "address")),
  worldview: is.oneOf("ar", "cn", "in", "jp", "ma", "rs", "ru", "tr", "us"),
};

const collection = (hits: Hit[]) => ({
  type: "FeatureCollection",
  features: hits.map(({ entry, match_code }) => featureOf(entry, "mapbox_id", { match_code })),
  attribution: `NOTICE: ${ATTRIBUTION} This response may not be retained.`,
});

function forward(params: Params) {
  const structured = STRUCTURED.map((name) => params[name]).filter(Boolean).join(" ");
  check(params, {
    ...COMMON,
    autocomplete: is.boolean,
    bbox: is.box,
    proximity: is.either(is.position, is.oneOf("ip")),
    limit: is.integer(1, 10),
    entrances: is.boolean,
    format: is.oneOf("geojson"),
    ...params.q === undefined
      ? Object.fromEntries([...STRUCTURED, "country"].map((name) => [name, is.text]))
      : { q: (q) => /^[^;]{1,256}$/.test(q) && (q.match(/[\p{L}\d]+/gu) ?? []).length <= 20 },
  });
  const query = params.q ?? (structured || params.country);
  demand(query, "Not Found", 404);
  // A country's name only biases, where a code filters.
  const country = is.countries(params.country ?? "") ? params.country : undefined;
  const hits = geocode(query, params.autocomplete !== "false")
    .filter(({ entry }) => passes(entry, { ...params, country }));
  const bias = biasOf(params.proximity);
  const ranked = params.proximity ? sortBy(hits, (hit) => metres(hit.entry.position, bias)) : hits;
  return collection(ranked.slice(0, Number(params.limit ?? 5)));
}

function reverseGeocode(params: Params) {
  const { longitude, latitude } = is;
  check(params, { ...COMMON, longitude, latitude, limit: is.integer(1, 5) });
  const position = is.parsePosition(`${params.longitude},${params.latitude}`);
  const limit = Number(params.limit ?? 1);
  demand(
    limit === 1 || params.types?.split(",").length === 1,
    "limit must be combined with a single type parameter when reverse geocoding",
  );
  const levels = reverse(position);
  const found = params.types === "address" && levels[0]?.type === "address"
    ? nearest([...addressBook.values()], position).slice(0, limit)
    : levels;
  return collection(found.filter((entry) => passes(entry, params)).map((entry) => ({ entry })));
}

function batch({ method, params, body, bill }: Call) {
  demand(method === "POST", "Method Not Allowed", 405);
  check(params, { permanent: is.boolean });
  const queries = is.parseJson(body);
  demand(Array.isArray(queries) && queries.length > 0, "The body must be an array of queries");
  demand(queries.length <= 50, "Batch queries must include 50 queries or less");
  bill.requests = queries.length;
  return {
    batch: queries.map((query) => {
      const fields = Object.fromEntries(Object.entries(query ?? {}).map(([k, v]) => [k, `${v}`]));
      demand(!fields.permanent, "permanent belongs in the URL");
      return "longitude" in fields ? reverseGeocode(fields) : forward(fields);
    }),
  };
}

const api = "geocoding";

export const geocoding: Endpoint[] = [
  { api, path: /^\/search\/geocode\/v6\/forward$/, answer: (call) => forward(call.params) },
  { api, path: /^\/search\/geocode\/v6\/reverse$/, answer: (call) => reverseGeocode(call.params) },
  { api, path: /^\/search\/geocode\/v6\/batch$/, post: "json", answer: batch },
];
