import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertNear, forbidden, pairs, range, setUp, sum } from "./support.ts";

const lengthOf = (line) => sum(pairs(line), ([a, b]) => town.metres(a, b));
const match = (t, coordinates, more = {}) =>
  t.call("map_matching_tool", { coordinates, profile: "cycling", ...more });

const SPACING = 20;
const corners = town.route(town.at(-2800, -2800), town.at(2800, 2800), "cycling");
const ride = town.trace(corners, { spacing: SPACING, noise: 2 });

Deno.test("a trace of any length is one line, with no distance counted twice", async () => {
  await using t = await setUp();
  const cases = [[2, 1], [100, 1], [101, 2], [190, 2], [191, 3], [550, 6]];
  for (const [points, requests] of cases) {
    const { data, ref } = await match(t, ride.slice(0, points));
    assert.deepEqual([data.usage.requests, data.matchings.length, data.gaps], [requests, 1, []]);
    assertNear(data.distance, (points - 1) * SPACING, 10);
    const [{ geometry }] = (await t.read(ref)).features;
    assertNear(lengthOf(geometry.coordinates), data.distance, 3);
  }
});

Deno.test("a ride out and back along one road counts both ways", async () => {
  await using t = await setUp();
  const out = ride.slice(0, 96);
  const { data } = await match(t, [...out, ...out.toReversed().slice(1)]);
  assert.equal(data.matchings.length, 1);
  assertNear(data.distance, 2 * 95 * SPACING, 10);
});

Deno.test("a real gap is reported and not counted, wherever the pieces meet", async () => {
  await using t = await setUp();
  for (const before of [40, 90, 91, 92, 95, 96, 97, 99, 100, 101]) {
    const trace = [...ride.slice(0, before), ...ride.slice(300, 400)];
    const { data, text } = await match(t, trace);
    assert.deepEqual(data.gaps.map(({ from, to }) => [from, to]), [[before - 1, before]]);
    assert.equal(data.matchings.length, 2);
    assertNear(data.distance, (trace.length - 2) * SPACING, 15);
    assert.match(text, new RegExp(`Gap of [\\d.]+ km from point ${before - 1} to ${before}`));
  }
});

Deno.test("stray fixes where pieces meet are dropped, and leave no gap", async () => {
  await using t = await setUp();
  const strays = [94, 95, 96];
  const trace = ride.slice(0, 150).map((fix, i) => strays.includes(i) ? town.at(100, 100) : fix);
  const { data } = await match(t, trace);
  assert.deepEqual(data.gaps, []);
  assertNear(data.distance, 149 * SPACING, 10);
  assert.match(data.warnings.join(), /3 of 150 points were not matched/);
  const { features } = await t.read(data.tracepoints_ref);
  assert.deepEqual(range(150).filter((i) => !features[i].geometry), strays);
});

Deno.test("a whole piece off the road is a gap, and a whole trace off it an error", async () => {
  await using t = await setUp();
  const atSea = range(120).map(() => town.openSea);
  const { data } = await match(t, [...ride.slice(0, 80), ...atSea, ...ride.slice(300, 350)]);
  assert.deepEqual(data.gaps.map(({ from, to }) => [from, to]), [[79, 200]]);
  assert.equal(data.partial, undefined);
  assert.match(await t.fail("map_matching_tool", { coordinates: atSea }), /NoSegment/);
});

Deno.test("timestamps and radiuses follow their points into each piece", async () => {
  await using t = await setUp();
  const timestamps = range(150).map((i) => 1_700_000_000 + 5 * i);
  const radiuses = range(150).map((i) => 10 + i / 10);
  await match(t, ride.slice(0, 150), { timestamps, radiuses });
  const second = t.api.requests.find(({ params }) => params.radiuses.startsWith("19;"));
  assert.equal(second.params.timestamps, timestamps.slice(90).join(";"));
  assert.equal(second.params.radiuses, radiuses.slice(90).join(";"));
  const backwards = { coordinates: ride.slice(0, 2), timestamps: [9, 8] };
  assert.match(await t.fail("map_matching_tool", backwards), /each later than the last/);
});

Deno.test("after a failure the pieces paid for are returned", async () => {
  await using t = await setUp();
  t.api.intercept(`${ride[140]}`, forbidden);
  const { data } = await match(t, ride.slice(0, 280));
  assert.equal(data.partial, true);
  assert.deepEqual(data.gaps.map(({ from, to }) => [from, to]), [[99, 180]]);
  assertNear(data.distance, 2 * 99 * SPACING, 15);
});

Deno.test("a long run of bad fixes is bridged alike, wherever the pieces meet", async () => {
  await using t = await setUp();
  for (const firsts of [[40], [89], [90], [89, 179]]) {
    const isBad = (i) => firsts.some((first) => i >= first && i < first + 12);
    const trace = ride.slice(0, 260).map((fix, i) => isBad(i) ? town.at(100, 100) : fix);
    const { data } = await match(t, trace);
    assert.deepEqual(data.gaps, []);
    assertNear(data.distance, 259 * SPACING, 15);
  }
});

Deno.test("annotations that were asked for are in the text too", async () => {
  await using t = await setUp();
  const annotations = ["speed"];
  const trip = await t.call("optimization_tool", { coordinates: corners.slice(0, 3), annotations });
  for (const { text } of [await match(t, ride.slice(0, 30), { annotations }), trip]) {
    assert.match(text, /^speed by segment: [\d.]+ [\d.]+/m);
  }
});
