/** Real responses from Mapbox, replayed through the tools. Each recorded file needs a replay. */

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import polyline from "@googlemaps/polyline-codec";
import { town } from "../support/fake_mapbox.ts";
import { needsShared, SHARED } from "../support/shared.ts";
import {
  assertIncludes,
  assertNear,
  assertWarns,
  type Mcp,
  namesIn,
  testInTown,
} from "./in_town.ts";

const RECORDED = join(SHARED, "recorded");

/** `body` is the recording: its JSON, or the bytes of an image. */
type Replay = (mcp: Mcp, body) => Promise<void>;

const locations = (waypoints) => waypoints.map(({ location }) => location);
const anywhere = (count: number) => Array.from({ length: count }, (_, i) => town.at(-200 * i, 0));

/** The product asks for lines of precision 6. Read so, one of precision 5 lies within 18°, 9°. */
function withPrecision6(body) {
  const [{ location: [, latitude] = [] } = {}] = body.waypoints ?? body.tracepoints ?? [];
  for (const route of body.routes ?? body.trips ?? body.matchings ?? []) {
    const line = polyline.decode(route.geometry, 5);
    if (Math.abs(line[0][0] - latitude) < 0.01) route.geometry = polyline.encode(line, 6);
  }
  return body;
}

async function assertLine(mcp: Mcp, ref: string, { distance }, start: [number, number]) {
  const [{ geometry }] = (await mcp.read(ref)).features;
  start.forEach((degrees, axis) => assertNear(geometry.coordinates[0][axis], degrees, 1e-4));
  // Some recordings hold a simplified line, which is a little shorter than the route.
  assertNear((await mcp.call("length_tool", { coordinates: ref })).data.length / distance, 1, 0.1);
}

const directions = (...expected: string[]): Replay => async (mcp, { routes, waypoints }) => {
  const args = { coordinates: locations(waypoints), alternatives: routes.length > 1 };
  const { text, data, ref } = await mcp.call("directions_tool", args);
  assert.equal(data.routes.length, routes.length);
  for (const [index, route] of routes.entries()) {
    const turns = route.legs.flatMap(({ steps }) => steps.map((s) => s.maneuver.instruction));
    assertNear(data.routes[index].duration, route.duration, 0.06);
    assert.equal(data.routes[index].instructions.length, turns.length);
    assertIncludes(text, ...turns);
    await assertLine(mcp, `${ref}#${index + 1}`, route, waypoints[0].location);
  }
  assertIncludes(text, ...expected);
};

const matrix = (args = {}): Replay => async (mcp, { durations, distances, destinations }) => {
  const annotations = "duration,distance";
  const coordinates = locations(destinations);
  const { data } = await mcp.call("matrix_tool", { coordinates, annotations, ...args });
  // A point is no distance from itself, whatever the recording says.
  const offDiagonal = (table) =>
    table.map((row, i) => row.filter((_, j) => table.length === 1 || i !== j));
  assert.deepEqual(offDiagonal(data.durations), offDiagonal(durations));
  if (distances) assert.deepEqual(offDiagonal(data.distances), offDiagonal(distances));
};

const matching: Replay = async (mcp, { matchings: [first], tracepoints }) => {
  const coordinates = tracepoints.map((point, i) => (point ?? tracepoints[i - 1]).location);
  const { data, ref } = await mcp.call("map_matching_tool", { coordinates });
  assert.equal(data.matchings[0].distance, first.distance);
  assertNear(data.matchings[0].confidence, first.confidence, 0.001);
  assert.deepEqual(data.tracepoints.map((p) => p?.location), tracepoints.map((p) => p?.location));
  await assertLine(mcp, `${ref}#1`, first, coordinates[0]);
};

const trip = (order: number[], args = {}): Replay => async (mcp, { trips, waypoints }) => {
  const coordinates = locations(waypoints);
  const { data, text, ref } = await mcp.call("optimization_tool", { coordinates, ...args });
  assert.deepEqual(data.order, order);
  assertIncludes(text, order.join(", "));
  await assertLine(mcp, `${ref}#${order.length + 1}`, trips[0], coordinates[0]);
};

const image = (highDensity: boolean): Replay => async (mcp, bytes) => {
  const view = { center: town.center, zoom: 10, size: { width: 200, height: 200 }, highDensity };
  const { result } = await mcp.call("static_map_image_tool", view);
  assert.partialDeepStrictEqual(result.content, [
    { type: "image", mimeType: "image/png", data: bytes.toString("base64") },
  ]);
};

const REPLAYS: Record<string, Replay> = {
  "directions/alternatives-steps-annotations.json": directions(
    "Route 1: 3.8 km, 7 min via West Taylor Street, The Alameda",
    "Route 2: 3.9 km, 7.4 min via West Taylor Street, Stockton Avenue",
  ),
  "directions/annotations-swedish.json": directions("Route: 78.2 km, 1 h 2 min"),
  "directions/incidents.json": directions("has 3 traffic incidents", "Bei Windach", "Baustelle"),
  "directions/no-steps.json": directions("Route: 1.5 km, 5.5 min\n"),
  "directions/rotary.json": directions("Route: 263 m, 1.7 min via Dupont Circle"),
  "directions/silent-waypoints.json": directions("Obrońców Wybrzeża"),
  async "directions/no-route.json"(mcp) {
    assert.match(await mcp.fail("directions_tool", { coordinates: anywhere(2) }), /NoRoute/);
  },

  "matrix/3x3-durations.json": matrix(),
  "matrix/1x3-durations-distances.json": matrix({ sources: "1" }),
  "matrix/null-cells.json": matrix(),

  async "isochrone/polygons.json"(mcp, { features }) {
    const args = { coordinates: [-118.22258, 33.99038], contours_minutes: [5, 30, 55] };
    const { text, ref } = await mcp.call("isochrone_tool", { ...args, polygons: true });
    assert.match(text, /^1\. 5 min.*\n2\. 30 min.*\n3\. 55 min/);
    assert.deepEqual(
      (await mcp.read(ref)).features.map(({ geometry }) => geometry),
      features.map(({ geometry }) => geometry).reverse(),
    );
  },

  "map-matching/steps.json": matching,
  "map-matching/null-tracepoint-post.json": matching,
  "map-matching/two-matchings.json": matching,
  async "map-matching/no-segment.json"(mcp) {
    assert.match(await mcp.fail("map_matching_tool", { coordinates: anywhere(2) }), /NoSegment/);
  },

  "optimization-v1/roundtrip.json": trip([0, 1, 2]),
  "optimization-v1/distributions.json": trip([0, 3, 2, 1], { pairs: [[3, 1]] }),

  // Geocoding answers forward and reverse queries in one form.
  async "geocoding-v6/forward-addresses.json"(mcp, { features }) {
    const args = { location: town.center, types: ["address"], limit: 3 };
    const { text, data } = await mcp.call("reverse_geocode_tool", args);
    assertIncludes(text, ...features.map(({ properties }) => properties.full_address));
    assert.deepEqual(data.features.map((f) => f.geometry), features.map((f) => f.geometry));
    assert.equal(data.features[0].properties.match_code.confidence, "low");
  },
  async "geocoding-v6/empty.json"(mcp) {
    const { data } = await mcp.call("reverse_geocode_tool", { location: town.center });
    assert.deepEqual(namesIn(data), []);
  },
  async "geocoding-v6/batch.json"(mcp, { batch }) {
    const addresses = ["1600 Pennsylvania Avenue", "United States", "Nowhere"];
    const { ref } = await mcp.call("batch_geocode_tool", { addresses });
    assert.deepEqual(
      (await mcp.read(ref)).features.map(({ geometry }) => geometry),
      batch.map(({ features }) => features[0]?.geometry ?? null),
    );
  },

  async "errors/401-invalid-token.json"(mcp) {
    const message = await mcp.fail("reverse_geocode_tool", { location: town.center });
    assert.match(message, /HTTP 401 \(Not Authorized - Invalid Token\)\. Check that/);
  },

  // Land use has no heights, which must not read as sea level.
  async "tilequery/landuse.json"(mcp) {
    const answer = await mcp.call("elevation_tool", { points: anywhere(1) });
    assert.equal(answer.data.points[0].elevation, null);
    assertWarns(answer, /no terrain/);
  },

  // Not a response, but the ids that a server with no token lists.
  async "search-box/category-ids.json"(mcp, ids) {
    assert.deepEqual(new Set((await mcp.read("mapbox://categories")).listItems), new Set(ids));
  },

  "static-images/streets-200x200.png": image(false),
  "static-images/streets-200x200-2x.png": image(true),
};

Deno.test("every recorded file has a replay", needsShared, () => {
  const files = globSync("**/*.*", { cwd: RECORDED }).map((file) => file.replaceAll("\\", "/"));
  assert.deepEqual(files.sort(), ["SOURCES.md", ...Object.keys(REPLAYS)].sort());
});

for (const [file, replay] of Object.entries(REPLAYS)) {
  testInTown(`replay of ${file}`, async (mcp, api) => {
    const bytes = readFileSync(join(RECORDED, file));
    const isImage = file.endsWith(".png");
    const body = isImage ? bytes : withPrecision6(JSON.parse(bytes.toString()));
    api.intercept(
      "/",
      () =>
        isImage
          ? new Response(body, { headers: { "content-type": "image/png" } })
          : Response.json(body, { status: file.startsWith("errors/401") ? 401 : 200 }),
    );
    await replay(mcp, body);
  }, { ...needsShared, ...file.startsWith("search-box/") && { token: undefined } });
}
