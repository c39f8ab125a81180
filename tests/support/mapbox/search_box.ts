import * as is from "./checks.ts";
import { type Call, check, demand, type Endpoint, type Params, type Rules } from "./checks.ts";
import { ATTRIBUTION, label, searchFeature } from "./features.ts";
import { biasOf, findPlaces, geocode, nearest, passes, reverse } from "./lookup.ts";
import { CATEGORIES, type Entry, places, uuid } from "./places.ts";
import * as plane from "./plane.ts";
import { metres, type Position, round, toPoint } from "./plane.ts";
import { type Profile, travel } from "./routing.ts";

const TYPES = "country region postcode district place city locality block street address poi"
  .split(" ");
const categoryIds = is.listOf(is.matches(/^\w+$/));

const SHARED: Rules = {
  language: is.language,
  proximity: is.either(is.position, is.oneOf("ip")),
  near: is.text,
  bbox: is.box,
  radius: is.number(0.00001, 10),
  country: is.countries,
  types: is.listOf(is.oneOf(...TYPES, "neighborhood", "category")),
  poi_category_exclusions: categoryIds,
  show_closed_pois: is.boolean,
  exclude_fields: is.listOf(is.oneOf("photos", "reviews")),
  sar_type: is.oneOf("isochrone"),
  route: is.matches(/^[?-~]+$/),
  route_geometry: is.oneOf("polyline", "polyline6"),
  time_deviation: is.number(0),
  eta_type: is.oneOf("navigation"),
  navigation_profile: is.oneOf("driving", "walking", "cycling"),
  origin: is.position,
};

function routeOf({ route, route_geometry }: Params): Position[] | undefined {
  if (!route) return undefined;
  const coordinates = plane.decodePolyline(route, route_geometry === "polyline6" ? 6 : 5);
  demand(
    coordinates.length > 1 && coordinates.every((p) => is.position(p.join())),
    "route is not a valid polyline of this precision",
  );
  return coordinates;
}

/** Whether leaving the route at its nearest point and coming back fits the allowed detour. */
function withinDetour(route: Position[], { time_deviation = "10", navigation_profile }: Params) {
  const stretches = plane.pairs(route.map(toPoint));
  const seconds = Number(time_deviation) * 60;
  const time = (from: Position, to: Position) =>
    travel(from, to, navigation_profile as Profile)?.duration ?? Infinity;
  return ({ position }: Entry) => {
    const point = toPoint(position);
    const { a, b, share } = stretches.map(([a, b]) => ({ a, b, ...plane.project(point, a, b) }))
      .reduce((best, next) => next.gap < best.gap ? next : best);
    const exit = plane.toPosition(plane.between(a, b, share));
    return metres(exit, position) < seconds * 15 &&
      time(exit, position) + time(position, exit) <= seconds;
  };
}

function suits(entry: Entry, params: Params): boolean {
  const place = entry.type === "poi" ? entry : undefined;
  const inAny = (ids: string) => ids.split(",").some((id) => place?.categories.includes(id));
  return passes(entry, params) &&
    (!params.poi_category || inAny(params.poi_category)) &&
    !inAny(params.poi_category_exclusions ?? "") &&
    (params.open_now !== "true" || place?.openNow === true) &&
    (place?.rating ?? 0) >= Number(params.minimum_rating ?? 0) &&
    (params.price_levels?.split(",").includes(place?.priceLevel ?? "") ?? true);
}

function focusOf({ near, proximity, origin, bbox }: Params, route?: Position[]): Position {
  if (near) return geocode(near, false)[0]?.entry.position ?? biasOf(near);
  if (proximity ?? origin) return biasOf(proximity ?? origin);
  if (!bbox) return route?.[0] ?? biasOf();
  const [west, south, east, north] = is.numbers(bbox);
  return [(west! + east!) / 2, (south! + north!) / 2];
}

const collection = (features: object[]) => ({
  type: "FeatureCollection",
  features,
  attribution: ATTRIBUTION,
  response_id: uuid(String(features.length)),
});

function results({ params, bill }: Call, candidates: Entry[]) {
  const { radius, proximity, origin, eta_type, navigation_profile } = params;
  demand(!radius || proximity, "radius requires proximity");
  demand(!params.sar_type === !params.route, "sar_type and route must be given together");
  demand(params.route || !params.time_deviation, "time_deviation requires route");
  demand(
    !eta_type || navigation_profile && (origin ?? proximity),
    "eta_type requires navigation_profile, and origin or proximity",
  );
  const route = routeOf(params);
  const focus = focusOf(params, route);
  const inRadius = ({ position }: Entry) =>
    !radius || Math.hypot(position[0] - focus[0], position[1] - focus[1]) <= Number(radius);
  const found = nearest(candidates, focus)
    .filter((entry) => suits(entry, params) && inRadius(entry))
    .filter(route ? withinDetour(route, params) : () => true)
    .slice(0, Number(params.limit ?? 10));

  if (eta_type) bill.matrixElements = found.length;
  const start = (origin ?? proximity) ? biasOf(origin ?? proximity) : undefined;
  return collection(found.map((entry) => {
    const trip = eta_type && travel(start!, entry.position, navigation_profile as Profile);
    return searchFeature(entry, ["visit", "venue"], {
      ...start && { distance: Math.round(metres(start, entry.position)) },
      ...trip && { eta: round(trip.duration / 60, 2) },
    });
  }));
}

function forward(call: Call) {
  const { params } = call;
  check(params, {
    ...SHARED,
    q: (value) => is.text(value) && value.length <= 256,
    limit: is.integer(1, 10),
    poi_category: categoryIds,
    open_now: is.boolean,
    minimum_rating: is.number(0, 5),
    price_levels: is.listOf(is.matches(/^\${1,4}$/)),
    rank_strategy: is.oneOf("distance", "relevance"),
    auto_complete: is.boolean,
  });
  demand(params.q, "q is required");
  const partial = params.auto_complete === "true";
  const named = findPlaces(params.q, partial).filter((entry) => passes(entry, params));
  return results(call, named.length > 0 ? named : geocode(params.q, partial).map((h) => h.entry));
}

function category(call: Call) {
  check(call.params, { ...SHARED, limit: is.integer(1, 25) });
  demand(
    ["proximity", "near", "bbox", "route", "origin"].some((name) => call.params[name]),
    "One of proximity, near, bbox, route or origin is required",
  );
  return results(call, places.filter((place) => place.categories.includes(call.parts[0]!)));
}

function reverseSearch({ params }: Call) {
  check(params, {
    longitude: is.longitude,
    latitude: is.latitude,
    limit: is.integer(1, 10),
    language: is.language,
    country: is.countries,
    types: is.listOf(is.oneOf(...TYPES)),
    show_closed_pois: is.boolean,
  });
  const position = is.parsePosition(`${params.longitude},${params.latitude}`);
  const close = nearest(places, position).filter((place) => metres(place.position, position) < 100);
  const found = [...close, ...reverse(position)].filter((entry) => passes(entry, params));
  const kept = found.slice(0, Number(params.limit ?? 10));
  return collection(kept.map((entry) => searchFeature(entry, ["visit", "venue"])));
}

function listCategories({ params }: Call) {
  check(params, { language: is.language });
  const ids = new Set([...Object.entries(CATEGORIES).flat(2), "airport", "bakery", "bank", "zoo"]);
  const version = "25:fake";
  const listItems = [...ids].sort().map((id) => (
    { canonical_id: id, icon: "marker", name: label(id), version, uuid: uuid(id) }
  ));
  return { listItems, attribution: ATTRIBUTION, version };
}

export const searchBox = Object.entries({
  "forward": forward,
  "category/([^/]+)": category,
  "reverse": reverseSearch,
  "list/category": listCategories,
}).map(([path, answer]): Endpoint => (
  { api: "search", path: new RegExp(`^/search/searchbox/v1/${path}$`), answer }
));
