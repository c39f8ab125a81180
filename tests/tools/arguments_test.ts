import assert from "node:assert/strict";
import * as fc from "fast-check";
import * as z from "zod";
import { defineTool } from "../../src/mod.ts";
import { connect } from "../support/client.ts";
import { assertIncludes, assertWarns } from "./in_town.ts";

const input = z.object({
  q: z.string().optional(),
  limit: z.int().max(100).optional(),
  open_now: z.boolean().optional(),
  routing_profile: z.enum(["mapbox/driving", "mapbox/driving-traffic", "mapbox/walking"])
    .optional(),
  units: z.enum(["kilometers", "feet"]).optional(),
  minutes: z.array(z.number()).optional(),
  words: z.array(z.string()).optional(),
  coordinates: z.array(z.object({ longitude: z.number(), latitude: z.number() })).optional(),
});

/** Answers with its arguments, as the wrapper read them. */
const echo = defineTool({
  name: "echo",
  title: "Echo",
  description: "Returns its arguments.",
  input,
  output: z.object({ args: input }),
  run: (args) => ({ data: { args } }),
});

const start = () => connect({ extraTools: [echo] });

Deno.test("what clients really send is read as it was meant", async () => {
  await using mcp = await start();
  const point = { longitude: 1, latitude: 2 };
  for (
    const [sent, meant] of [
      [{ limit: "5", open_now: "True" }, { limit: 5, open_now: true }],
      [{ limit: 0, open_now: false }, { limit: 0, open_now: false }],
      [{ q: 55901 }, { q: "55901" }],
      [{ q: '{"a": 1}' }, { q: '{"a": 1}' }],
      [{ q: null, limit: "", units: "null", words: null }, {}],
      [{ minutes: 5 }, { minutes: [5] }],
      [{ minutes: "5, 10" }, { minutes: [5, 10] }],
      [{ minutes: '["5", 10]' }, { minutes: [5, 10] }],
      [{ words: "poi,address" }, { words: ["poi", "address"] }],
      [{ words: "US, CA" }, { words: ["US", "CA"] }],
      [{ words: "mapbox://ref/a, mapbox://ref/b" }, {
        words: ["mapbox://ref/a", "mapbox://ref/b"],
      }],
      [{ words: "Paris, France" }, { words: ["Paris, France"] }],
      [{ words: "123e45" }, { words: ["123e45"] }],
      [{ coordinates: JSON.stringify([point]) }, { coordinates: [point] }],
      [{ coordinates: JSON.stringify(point) }, { coordinates: [point] }],
      [{ stops: [{ lng: "1", lat: 2 }] }, { coordinates: [point] }],
      [{ profile: "walking" }, { routing_profile: "mapbox/walking" }],
      [{ mode: "Car" }, { routing_profile: "mapbox/driving" }],
      [{ routingProfile: "driving_traffic" }, { routing_profile: "mapbox/driving-traffic" }],
      [{ unit: "km", query: "a" }, { units: "kilometers", q: "a" }],
      [{ units: "Kilometres" }, { units: "kilometers" }],
      [{ travel_mode: "foot" }, { routing_profile: "mapbox/walking" }],
      [{ units: "km2" }, { units: "kilometers" }],
      [{ units: "square feet" }, { units: "feet" }],
      [{ lng: 1, latitude: 2 }, { coordinates: [point] }],
      [{ units: "foot" }, { units: "feet" }],
    ]
  ) assert.deepEqual((await mcp.call("echo", sent)).data, { args: meant }, JSON.stringify(sent));
});

Deno.test("any valid arguments read the same with each value sent as a string", async () => {
  await using mcp = await start();
  const number = fc.integer({ min: -1e6, max: 1e6 }).map((n) => n / 1000);
  const valid = fc.record({
    limit: fc.integer({ max: 100 }),
    open_now: fc.boolean(),
    minutes: fc.array(number),
    words: fc.array(fc.string({ unit: "grapheme" })),
    coordinates: fc.array(fc.record({ longitude: number, latitude: number })),
  }, { requiredKeys: [] }).map((args) => JSON.parse(JSON.stringify(args)));
  const readsTheSame = fc.asyncProperty(valid, async (args) => {
    const strings = Object.entries(args).map(([key, value]) => [key, JSON.stringify(value)]);
    assert.deepEqual((await mcp.call("echo", Object.fromEntries(strings))).data, { args });
  });
  await fc.assert(readsTheSame, { seed: 1, numRuns: 60 });
});

Deno.test("an unknown argument is a warning that suggests the nearest", async () => {
  await using mcp = await start();
  const answer = await mcp.call("echo", { limt: 5, toolCallId: "call_1", constructor: 1 });
  assert.deepEqual(answer.data.args, {});
  assertWarns(answer, /Ignored the unknown argument limt\. Did you mean limit\?/);
  assertWarns(answer, /Ignored the unknown argument toolCallId\./);

  const flood = Object.fromEntries(Array.from({ length: 5000 }, (_, i) => [`key${i}`, i]));
  assert.equal((await mcp.call("echo", flood)).data.warnings.length, 10);
});

Deno.test("an argument's own name beats a stand-in, and two stand-ins cancel out", async () => {
  await using mcp = await start();
  const both = await mcp.call("echo", { profile: "walking", routing_profile: "driving" });
  assert.deepEqual(both.data.args, { routing_profile: "mapbox/driving" });
  assertWarns(both, /Ignored the unknown argument profile/);

  const args = { origin: [0, 0], waypoints: [[1, 1], [2, 2]], destination: [3, 3] };
  assertIncludes(
    await mcp.fail("directions_tool", args),
    "coordinates is required",
    "origin. Did you mean coordinates?",
  );
});

Deno.test("an error names the argument, the rule and the value", async () => {
  await using mcp = await start();
  assertIncludes(
    await mcp.fail("echo", { limit: 101, units: "leagues", coordinates: [{ longitude: "east" }] }),
    "limit: Too big: expected number to be <=100 (got 101)",
    'units: expected one of "kilometers"|"feet" (got "leagues")',
    'coordinates[0].longitude: expected number, received string (got "east")',
    "coordinates[0].latitude is required",
  );
  assert.ok((await mcp.fail("echo", { limit: "9".repeat(1e6) })).length < 200);
});

Deno.test("nothing is guessed where the meaning is in doubt", async () => {
  await using mcp = await start();
  for (
    const [from, message] of [
      [{ longitude: 37.8, latitude: -122.4 }, /latitude -122.4 .* axes look swapped/],
      ["48.85, 2.35", /could be in either order/],
      ['{"longitude": 1', /not valid JSON/],
      ["Paris", /looks up no names.*search_and_geocode_tool/],
      [[[0, 0], [1, 1]], /expected one point, got 2/],
    ] as const
  ) assert.match(await mcp.fail("distance_tool", { from, to: [0, 0] }), message);
  assert.match(await mcp.fail("echo", { open_now: "maybe" }), /expected boolean/);
});

Deno.test("a point, a line and a ring are taken in every usual form", async () => {
  await using mcp = await start();
  const geometry = { type: "Point", coordinates: [1, 0] };
  for (
    const to of [
      { longitude: 1, latitude: 0 },
      { lng: "1", lat: "0" },
      [1, 0, 250],
      ["1", "0"],
      "[1, 0]",
      geometry,
      JSON.stringify({ type: "Feature", geometry, properties: null }),
    ]
  ) {
    assert.equal(
      Math.round((await mcp.call("distance_tool", { from: [0, 0], to })).data.distance),
      111,
    );
  }

  const open = [[0, 0], [1, 0], [1, 1]];
  const area = async (ring) => (await mcp.call("area_tool", { geometry: [ring] })).data.area;
  assert.equal(await area(open), await area([...open, open[0]]));
});
