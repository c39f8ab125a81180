import assert from "node:assert/strict";
import { Toolbox } from "../../src/mod.ts";
import { connect } from "../support/client.ts";
import { makeToken, town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertNear, assertWarns, namesIn, testInTown } from "./in_town.ts";

const DEAD = /is unknown or has expired\. Repeat the call that made it\./;
const circle = { geometry: [0, 0], distance: 1 };
const hotels = { category: "hotel", proximity: town.center, limit: 3 };

testInTown("a place is found, routed to and measured with no coordinates typed", async (mcp) => {
  const found = await mcp.call("category_search_tool", hotels);
  assert.match(found.ref, /^mapbox:\/\/ref\/\w+$/);
  assert.ok(found.ref.length <= 32);
  assert.deepEqual(found.data.mapboxRender, { ref: found.ref });

  const [first, second] = found.data.features.map(({ geometry }) => geometry.coordinates);
  const coordinates = [`${found.ref}#2`, ` ${found.ref}#1 `];
  const route = await mcp.call("directions_tool", { coordinates, profile: "walking" });
  const { data } = await mcp.call("length_tool", { coordinates: route.ref });
  assertNear(data.length / town.travel(second, first, "walking")!.distance, 1, 0.01);
});

testInTown("a whole ref is all its points, and #n is one of them", async (mcp) => {
  const { ref, data } = await mcp.call("category_search_tool", hotels);
  assert.deepEqual(namesIn(await mcp.read(`${ref}#2`)), [namesIn(data)[1]]);
  assert.equal(
    (await mcp.call("directions_tool", { coordinates: ref })).data.routes[0].num_legs,
    2,
  );

  const measure = (to: string) => mcp.fail("distance_tool", { from: [0, 0], to });
  assertIncludes(await measure(ref), `expected one point, got 3. Pick one, as in ${ref}#1.`);
  for (const number of [0, 4]) {
    assertIncludes(await measure(`${ref}#${number}`), "has 3 features, numbered from 1");
  }
});

testInTown("a ref of the wrong shape says what it holds, and costs nothing", async (mcp, api) => {
  const { station, museum } = town.landmarks;
  const { ref } = await mcp.call("directions_tool", {
    coordinates: [station.position, museum.position],
  });
  const again = await mcp.fail("directions_tool", { coordinates: ref });
  assert.equal(again, "coordinates: expected points, got LineString.");
  assert.equal(api.requests.length, 1);

  const zone = await mcp.call("buffer_tool", circle);
  const points = [zone.ref, { longitude: 0, latitude: 0 }];
  assertWarns(
    await mcp.call("nearest_point_tool", { target: [1, 1], points }),
    /passed over 1 feature with no points/,
  );
});

Deno.test("a dead ref says to repeat the call, and anything else that it is no ref", async () => {
  await using mcp = await connect();
  assert.match(await mcp.fail("area_tool", { geometry: "mapbox://ref/k3x9a2bc" }), DEAD);
  await assert.rejects(mcp.read("mapbox://ref/k3x9a2bc"), DEAD);
  for (
    const geometry of ["mapbox://temp/directions-1", "mapbox://ref/stash:a", "mapbox://ref/a#b"]
  ) {
    assert.match(await mcp.fail("area_tool", { geometry }), /is not a ref/);
  }
});

Deno.test("a ref is private to the whole token, whatever account it claims", async () => {
  const toolbox = new Toolbox({ token: makeToken("sk", "operator") });
  const callers = [
    { token: makeToken("sk", "ann") },
    { token: makeToken("sk", "ann", "other-signature") },
    {},
    { id: "key-1" },
    { id: "key-2" },
  ];
  for (const maker of callers) {
    const geometry = (await toolbox.call("buffer_tool", circle, maker)).structuredContent!.ref;
    for (const reader of callers) {
      const { isError, content } = await toolbox.call("area_tool", { geometry }, reader);
      if (reader === maker) assert.equal(isError, undefined);
      else assert.match(content[0].text, DEAD);
    }
  }
});

Deno.test("a ref lasts for an hour after its last use", async () => {
  await using mcp = await connect();
  const { ref: geometry } = await mcp.call("buffer_tool", circle);
  const { now } = Date;
  const afterMinutes = (minutes: number) => Date.now = () => now() + minutes * 60_000;
  try {
    for (const minutes of [59, 118]) {
      afterMinutes(minutes);
      await mcp.call("area_tool", { geometry });
    }
    afterMinutes(179);
    assert.match(await mcp.fail("area_tool", { geometry }), DEAD);
  } finally {
    Date.now = now;
  }
});

testInTown("repeating a ref cannot multiply data past the limit", async (mcp, api) => {
  const points = Array.from({ length: 5000 }, (_, i) => `${i / 1000},0`).join("\n");
  const { ref } = await mcp.call("load_data_tool", { text: `lon,lat\n${points}` });
  const many = Array(201).fill(ref);
  assert.match(await mcp.fail("convex_tool", { points: many }), /over the limit of 1000000/);
  assert.match(
    await mcp.fail("directions_tool", { coordinates: many }),
    /over the limit of 1000000/,
  );
  assert.deepEqual(api.requests, []);
});
