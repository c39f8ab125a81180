import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertNear, forbidden, pairs, seconds, setUp } from "./support.ts";

const [from, to] = [town.at(3000, 0), town.landmarks.farTown.position];
const FUEL = { from, to, category: "gas_station" };

const detourTo = (at) => (seconds(from, at) + seconds(at, to) - seconds(from, to)) / 60;
const positionOf = ({ longitude, latitude }) => [longitude, latitude];

Deno.test("places are spread along the real road, each with its true detour", async () => {
  await using t = await setUp();
  const { data, ref } = await t.call("search_along_route_tool", FUEL);
  assertNear(data.route_km, town.travel(from, to).distance / 1000, 0.1);
  assert.equal(data.places.length, 10);
  for (const place of data.places) {
    assertNear(place.detour_minutes, detourTo(positionOf(place)), 0.06);
    // A station lies down a side road, at 36 km/h there and back.
    const driven = town.travel(from, positionOf(place)).distance / 1000;
    assertNear(place.along_km, driven - place.detour_minutes * 0.3, 0.7);
  }
  const marks = [0, ...data.places.map(({ along_km }) => along_km), data.route_km];
  assert.ok(pairs(marks).every(([a, b]) => b >= a && b - a < data.route_km / 5));
  assert.equal((await t.read(ref)).features.length, 10);
  assert.equal((await t.read(data.route_ref)).features[0].geometry.type, "LineString");
});

Deno.test("a tight limit gives just the places within it", async () => {
  await using t = await setUp();
  const args = { ...FUEL, max_detour_minutes: 1, limit: 25 };
  const { data } = await t.call("search_along_route_tool", args);
  const truth = town.inCategory("gas_station").filter(({ position }) => detourTo(position) <= 1);
  assert.ok(truth.length > 10);
  assert.deepEqual(new Set(data.places.map((p) => p.name)), new Set(truth.map((p) => p.name)));
});

Deno.test("on a loop, a place beside the path is no detour, by the route's own mode", async () => {
  await using t = await setUp();
  const { townHall } = town.landmarks;
  const loop = [town.at(-1000, 0), town.at(0, 0), town.at(0, 600), town.at(-1000, 0)];
  const walk = await t.call("directions_tool", { coordinates: loop, routing_profile: "walking" });
  const { data } = await t.call("search_along_route_tool", { route: walk.ref, q: townHall.name });
  assert.deepEqual(data.places.map((p) => [p.name, p.along_km, p.detour_minutes]), [
    [townHall.name, 0.9, 0],
  ]);
  assert.match(t.api.requests.at(-1).path, /walking/);
});

Deno.test("places whose detour could not be timed are kept, and marked", async () => {
  await using t = await setUp();
  t.api.intercept("directions/v5", forbidden, { after: 5 });
  const { data, text } = await t.call("search_along_route_tool", FUEL);
  assert.equal(data.partial, true);
  assert.equal(data.places.length, 10);
  assert.equal(data.places.filter((place) => "detour_minutes" in place).length, 4);
  assert.match(text, /detour \? min/);
});

Deno.test("it needs a route or both its ends", async () => {
  await using t = await setUp();
  const message = await t.fail("search_along_route_tool", { from, category: "cafe" });
  assert.match(message, /Give route, or both from and to/);
});

Deno.test("one part of a route can be searched, with distances still from its start", async () => {
  await using t = await setUp();
  const all = await t.call("search_along_route_tool", {
    ...FUEL,
    max_detour_minutes: 1,
    limit: 25,
  });
  const args = { ...FUEL, max_detour_minutes: 1, from_km: 200, to_km: 320 };
  const { data } = await t.call("search_along_route_tool", args);
  const expected = all.data.places.filter(({ along_km }) => along_km >= 200 && along_km <= 320);
  assert.ok(expected.length > 1);
  assert.deepEqual(data.places, expected);
  assert.match(await t.fail("search_along_route_tool", { ...FUEL, from_km: 900 }), /route's 5\d\d/);
});
