/**
 * A strict fake of Mapbox's web APIs over a made-up town. It shares no code with the product.
 *
 * ```ts
 * await using api = startFakeMapbox();
 * // Give the product `api.endpoint` and `TOKEN`, then check its answers against the town.
 * const walk = town.travel(town.center, town.landmarks.museum.position, "walking");
 * assert.deepEqual(api.refusals, []);
 * ```
 *
 * It serves Search Box (forward, category, reverse, list), Details, Places, Geocoding v6,
 * Directions, Matrix, Isochrone, Map Matching, Optimization v1, Static Images, terrain Tilequery
 * and Tokens. It refuses whatever their documentation does not allow: unknown parameters, options
 * on the wrong profile, `annotations` without `overview=full`, `language` without `steps`, a matrix
 * coordinate that is neither source nor destination, and so on.
 *
 * The world (positions are `[longitude, latitude]`; `town.at(east, north)` takes metres):
 * - Alderford is a grid 6 km across with 200 m blocks. Near the centre, every other street is
 *   one-way for cars. A river 300 m east of the centre has three bridges, the nearest with a toll.
 * - A highway of 500 km winds east to Brindle, past 40 fuel stations with detours of 0.5 to 12
 *   minutes. Six called "Backcountry Fuel" are on the straight line but an hour from the road.
 * - `town.places`, `town.inCategory(id)`: 150 cafes, over 60 within a 10-minute walk of the centre,
 *   and restaurants, hotels, schools, parks and pharmacies. `town.addresses`: 300 more addresses.
 * - `town.landmarks` are places: `townHall`, `station`, `museum` (across the river),
 *   `overTollBridge`, `lookout` (toll road only), `quarry` (3 m height limit), `island` (ferry
 *   only), `islet` (NoRoute, null cells, NoTrips), `farTown`, `farCafe`, `markup` (HTML in its name).
 * - Bare positions: `town.center`, `town.openSea` (NoSegment), `town.hilltop`, and `town.incident`,
 *   which driving-traffic reports from the station to the centre.
 * - "Springfield" is three places, all off the road network. An address with a wrong number
 *   geocodes with `low` confidence, a misspelt street with `medium`, and an unknown street as its
 *   town or not at all. Instructions come in English, French and German.
 * - Oracles: `town.travel(from, to, profile)`, `town.route(from, to, profile)`,
 *   `town.trace(line, { spacing, noise, seed })`, `town.elevation(position)`, `town.metres(a, b)`.
 *
 * @module
 */
import type { ApiName } from "./mapbox/checks.ts";
import { describe, Gateway, type RateLimits, type RecordedRequest } from "./mapbox/gateway.ts";
import { serve } from "./mapbox/server.ts";
import { makeToken } from "./mapbox/tokens.ts";

export type { Address, Place } from "./mapbox/places.ts";
export type { Position } from "./mapbox/plane.ts";
export type { Profile } from "./mapbox/routing.ts";
export type { Overlay, StaticImage } from "./mapbox/static_images.ts";
export { town } from "./mapbox/town.ts";
export { type ApiName, makeToken, type RecordedRequest };

/** A secret token of the account `tester`. */
export const TOKEN = makeToken("sk", "tester");
/** That account's default public token. */
export const PUBLIC_TOKEN = makeToken("pk", "tester");

export interface FakeMapboxOptions {
  /** Added to every answer. */
  latencyMs?: number;
  /** `true` for the documented limits, or your own: `{ directions: [requests, seconds] }`. */
  rateLimits?: boolean | RateLimits;
}

type Respond = (request: Request) => Response | undefined | Promise<Response | undefined>;

export interface FakeMapbox extends AsyncDisposable {
  /** The base URL, with a trailing slash. */
  endpoint: string;
  /** Every request, in order of arrival. One for a static image has it parsed, as `image`. */
  requests: RecordedRequest[];
  /** The requests refused as malformed, each with the reason in `refusal`. */
  refusals: RecordedRequest[];
  /** Successful requests by API, a batch's queries counted singly, and `matrixElements`. */
  billed: Record<ApiName | "matrixElements", number>;
  /**
   * Answers the requests whose path and query hold `match`, before any check and unbilled: `times`
   * of them, once `after` have passed. `respond` may return undefined to let the fake answer, a
   * promise that never settles to hang, or `Response.error()` to drop the connection. The latest
   * intercept goes first.
   */
  intercept(
    match: string | RegExp,
    respond: Respond,
    options?: { times?: number; after?: number },
  ): void;
  /** Forgets requests, refusals, bills, rate windows and intercepts. */
  reset(): void;
}

/** Starts the fake on a free loopback port. */
export function startFakeMapbox(
  { latencyMs = 0, rateLimits = false }: FakeMapboxOptions = {},
): FakeMapbox {
  const gateway = new Gateway(rateLimits);
  const requests: RecordedRequest[] = [];
  const refusals: RecordedRequest[] = [];
  const intercepts: Respond[] = [];

  async function respond(request: Request, record: RecordedRequest): Promise<Response> {
    if (latencyMs > 0) await new Promise((resolve) => setTimeout(resolve, latencyMs));
    for (const intercept of intercepts) {
      const response = await intercept(request);
      if (response) return response;
    }
    const response = gateway.answer(request, record);
    if (record.refusal) refusals.push(record);
    return response;
  }

  const server = serve(async (request, body) => {
    const record = describe(request, body);
    requests.push(record);
    request.signal.addEventListener("abort", () => record.aborted = true);
    const response = await respond(request, record);
    record.status = response.status;
    return response;
  });

  return {
    endpoint: `${server.origin}/`,
    requests,
    refusals,
    billed: gateway.billed,
    intercept(match, respond, { times = Infinity, after = 0 } = {}) {
      let seen = 0;
      intercepts.unshift((request) => {
        const { pathname, search } = new URL(request.url);
        const target = pathname + search;
        if (typeof match === "string" ? !target.includes(match) : target.search(match) < 0) return;
        seen++;
        return seen > after && seen <= after + times ? respond(request.clone()) : undefined;
      });
    },
    reset() {
      requests.length = refusals.length = intercepts.length = 0;
      gateway.reset();
    },
    [Symbol.asyncDispose]: server.close,
  };
}
