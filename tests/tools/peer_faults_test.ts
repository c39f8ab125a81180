/** Each kind of wrong answer that `@mapbox/mcp-server` 0.14.0 gives, shown to be absent here. */

import assert from "node:assert/strict";
import { DEFAULT_SETTINGS } from "../../src/settings.ts";
import { CLIENTS } from "../support/client.ts";
import { town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertNear, assertWarns, lonLat, testInTown } from "./in_town.ts";

const { station, museum, townHall, islet, island, lookout, quarry } = town.landmarks;
const through = (...places) => ({ coordinates: places.map(({ position }) => lonLat(position)) });
const atSea = { position: town.openSea };
const trip = through(station, townHall, museum);
const fiveMinutes = { coordinates: lonLat(town.center), contours_minutes: [5] };

const CALLS = {
  search_and_geocode_tool: { q: museum.name },
  category_search_tool: { category: "cafe", proximity: town.center },
  reverse_geocode_tool: lonLat(town.center),
  place_details_tool: { mapbox_id: museum.mapbox_id },
  ground_location_tool: lonLat(town.center),
  directions_tool: trip,
  matrix_tool: trip,
  isochrone_tool: fiveMinutes,
  map_matching_tool: trip,
  optimization_tool: trip,
};

testInTown(
  "no route, no road and no area are errors, though they come as HTTP 200",
  async (mcp) => {
    for (
      const [tool, args, message] of [
        ["directions_tool", through(station, islet), /NoRoute.*Try another profile/],
        ["directions_tool", through(station, atSea), /NoSegment.*longitude comes first/],
        ["matrix_tool", through(station, islet), /No route joins/],
        ["map_matching_tool", through(atSea, atSea), /NoSegment|NoMatch/],
        ["isochrone_tool", { ...fiveMinutes, coordinates: town.openSea }, /no reachable area/],
      ] as const
    ) assert.match(await mcp.fail(tool, args), message);
  },
);

testInTown("a failing code is an error in every navigation tool", async (mcp, api) => {
  for (const code of ["NoRoute", "NoSegment", "NoMatch", "NoTrips"]) {
    api.intercept("/", () => Response.json({ code, routes: [], matchings: [], trips: [] }));
    for (const tool of ["directions", "matrix", "map_matching", "optimization"]) {
      await mcp.fail(`${tool}_tool`, trip);
    }
  }
  api.intercept("/", () => Response.json({ type: "FeatureCollection", features: [] }));
  assert.match(await mcp.fail("isochrone_tool", fiveMinutes), /no reachable area/);
});

testInTown("an HTML page or an empty object is an error in every tool", async (mcp, api) => {
  const headers = { "content-type": "text/html" };
  for (
    const respond of [() => new Response("<h1>Sign in</h1>", { headers }), () => Response.json({})]
  ) {
    api.intercept("/", respond);
    for (const [tool, args] of Object.entries(CALLS)) {
      const message = await mcp.fail(tool, args);
      assert.match(message, /not in the expected form/, tool);
      assert.doesNotMatch(message, /Sign in/);
    }
  }
});

testInTown("a 401 from any API inside ground_location_tool is an error", async (mcp, api) => {
  for (const path of ["/geocode/", "/isochrone/", "/searchbox/", "/directions-matrix/"]) {
    api.reset();
    api.intercept(path, () => Response.json({ message: "Not Authorized" }, { status: 401 }));
    const args = { ...lonLat(town.center), query: "pharmacy" };
    assert.match(await mcp.fail("ground_location_tool", args), /HTTP 401/, path);
  }
});

testInTown("directions have turns, and a time for each leg", async (mcp) => {
  const { text, data } = await mcp.call("directions_tool", { ...trip, profile: "walking" });
  const [{ legs, instructions }] = data.routes;
  for (const [index, [from, to]] of [[station, townHall], [townHall, museum]].entries()) {
    assertNear(
      legs[index].duration,
      town.travel(from.position, to.position, "walking")!.duration,
      0.11,
    );
  }
  assert.match(text, /^Stop 1 to 2: 2\.4 km, 28 min\nStop 2 to 3: [\d.]+ km, \d+ min$/m);
  assert.ok(instructions.some((line) => /^Turn (left|right) onto /.test(line)));
  assertIncludes(text, ...instructions);
});

testInTown(
  "a toll, a ferry or a low bridge that could not be avoided is a warning",
  async (mcp) => {
    for (
      const [place, options, warning] of [
        [lookout, { exclude: "toll" }, /uses a toll road, which could not be avoided/],
        [island, { exclude: "ferry" }, /takes a ferry, which could not be avoided/],
        [island, { exclude: "ferry", profile: "walking" }, /takes a ferry, which could not/],
        [quarry, { max_height: 4 }, /breaks the height limit, which could not be avoided/],
      ] as const
    ) {
      assertWarns(
        await mcp.call("directions_tool", { ...through(townHall, place), ...options }),
        warning,
      );
    }
    const van = await mcp.call("directions_tool", {
      ...through(townHall, quarry),
      max_height: 2.5,
    });
    assert.doesNotMatch(van.text, /height/);
  },
);

testInTown("an incident on the route is reported", async (mcp) => {
  const answer = await mcp.call("directions_tool", through(station, townHall));
  assertWarns(answer, /has 1 traffic incident/);
  assertIncludes(answer.text, "Incident: construction, major; Main Street; Main Street: roadworks");
  assert.partialDeepStrictEqual(answer.data.routes[0].incidents_summary, [{
    type: "construction",
  }]);
});

testInTown("the optimized order is the one that Mapbox chose", async (mcp) => {
  const coordinates = [-2400, -800, -2000, -1400, -200].map((east) => town.at(east, 0));
  const ends = { source: "first", destination: "last", roundtrip: false, profile: "walking" };
  const { text, data } = await mcp.call("optimization_tool", { coordinates, ...ends });
  assert.deepEqual(data.order, [0, 2, 3, 1, 4]);
  assert.deepEqual(data.waypoints.map((stop) => stop.waypoint_index), [0, 3, 1, 2, 4]);
  assertIncludes(text, "0, 2, 3, 1, 4");
});

testInTown(
  "profile walks, and numbers, nulls and objects may come as strings",
  async (mcp, api) => {
    const coordinates = JSON.stringify(trip.coordinates);
    await mcp.call("directions_tool", { coordinates, profile: "walking", exclude: null });
    assert.match(api.requests[0].path, /^\/directions\/v5\/mapbox\/walking\//);

    const proximity = JSON.stringify(lonLat(town.center));
    const args = { category: "cafe", limit: "5", proximity, bbox: null, language: "" };
    const { data } = await mcp.call("category_search_tool", args);
    assert.deepEqual([data.features.length, data.warnings], [5, undefined]);
  },
);

for (const client of CLIENTS) {
  testInTown(
    `a huge isochrone and bare answers pass a ${client} client's checks`,
    async (mcp, api) => {
      const ring = Array.from({ length: 700 }, (_, i) => i * Math.PI / 350)
        .map((angle) => town.at(1000 * Math.cos(angle), 1000 * Math.sin(angle)));
      const geometry = { type: "Polygon", coordinates: [[...ring, ring[0]]] };
      const place = { geometry: { coordinates: [1, 2] }, properties: { name: "Bare" } };
      const answers = {
        "/isochrone/": { features: [{ properties: { contour: 5 }, geometry }] },
        "/search/": { features: [place], ...place },
        "/directions/": { code: "Ok", routes: [{ distance: 10, duration: 1 }] },
        "/directions-matrix/": { code: "Ok", durations: [[0, 1, 1], [1, 0, 1], [1, 1, 0]] },
      };
      for (const [path, body] of Object.entries(answers)) {
        api.intercept(path, () => Response.json(body));
      }
      for (const [tool, args] of Object.entries(CALLS)) await mcp.call(tool, args);

      const { data, ref } = await mcp.call("isochrone_tool", fiveMinutes);
      assertNear(data.features[0].properties.area_sqkm, Math.PI, 0.02);
      assert.deepEqual((await mcp.read(ref)).features[0].geometry, geometry);
    },
    { client },
  );
}

testInTown("contours come smallest first, each with its own label and colour", async (mcp) => {
  const contours = {
    contours_minutes: [10, 2, 5],
    contours_colors: ["ff0000", "#00ff00", "0000ff"],
  };
  const { data, text, ref } = await mcp.call("isochrone_tool", { ...fiveMinutes, ...contours });
  for (const { features } of [data, await mcp.read(ref)]) {
    const labels = features.map(({ properties }) => [properties.contour, properties.color]);
    assert.deepEqual(labels, [[2, "#00ff00"], [5, "#0000ff"], [10, "#ff0000"]]);
    const [a, b, c] = features.map(({ properties }) => properties.area_sqkm);
    assert.ok(a < b && b < c);
  }
  assert.match(text, /^1\. 2 min.*\n2\. 5 min.*\n3\. 10 min/);
});

testInTown("ground_location_tool lists only what can be reached in time", async (mcp) => {
  // The museum is 500 m away, but the way round by a bridge takes much longer.
  const minutes = town.travel(town.center, museum.position, "walking")!.duration / 60;
  const within = (limit: number) =>
    mcp.call("ground_location_tool", {
      ...lonLat(town.center),
      query: "museum",
      contours_minutes: [limit],
    });
  const tooSoon = await within(Math.floor(minutes));
  assert.deepEqual(tooSoon.data.nearby_pois, []);
  assertIncludes(tooSoon.text, "No such place is in reach.");
  assert.equal((await within(Math.ceil(minutes))).data.nearby_pois[0].name, museum.name);
});

testInTown("the routable point is on the road, not the input", async (mcp) => {
  const args = { ...lonLat(museum.position), strategy: "routing" };
  const { data, text } = await mcp.call("ground_location_tool", args);
  assert.deepEqual(data.routable_point, lonLat(museum.routable));
  assertIncludes(text, `Routable point: [${museum.routable.join(", ")}]`);
});

testInTown("a hung API ends the call at the deadline, which is 30 s", async (mcp, api) => {
  assert.equal(DEFAULT_SETTINGS.requestTimeoutMs, 30_000);
  api.intercept("/", () => new Promise(() => {}));
  const messages = await Promise.all(
    Object.entries(CALLS).map(([tool, args]) => mcp.fail(tool, args)),
  );
  for (const message of messages) assert.match(message, /did not answer within 0\.1 s/);
}, { requestTimeoutMs: 100 });
