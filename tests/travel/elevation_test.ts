import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertNear, forbidden, setUp } from "./support.ts";

const contourAt = (position) => Math.floor(town.elevation(position) / 10) * 10;
const overTheHill = [town.at(-1600, -2400), town.hilltop, town.at(-1600, 2600)];

Deno.test("a point's height is its highest contour, and unknown at sea", async () => {
  await using t = await setUp();
  const points = [town.hilltop, town.center, town.openSea];
  const { data, text, ref } = await t.call("elevation_tool", { points });
  const heights = [180, contourAt(town.center), null];
  assert.deepEqual(data.points.map(({ elevation }) => elevation), heights);
  assert.match(text, /: unknown\n.*10 m contours.*no terrain at 1 of 3 points/s);
  const { features } = await t.read(ref);
  assert.deepEqual(features.map(({ properties }) => properties.ground_elevation), heights);
});

Deno.test("a profile gives climb, descent and its resolution", async () => {
  await using t = await setUp();
  const { data, ref } = await t.call("elevation_tool", { line: overTheHill, samples: 51 });
  const { climb, descent, min, max, spacing, elevations } = data.profile;
  const [start, top, end] = overTheHill.map(contourAt);
  assert.deepEqual([climb, descent, min, max], [top - start, top - end, start, top]);
  assertNear(spacing, 100, 1);
  assert.match(data.resolution, /10 m contours; hills between samples are missed/);
  const { features } = await t.read(ref);
  assert.deepEqual(elevations, features.map(({ geometry }) => contourAt(geometry.coordinates)));
  assert.equal(t.api.billed.tilequery, 51);
});

Deno.test("a short line is not sampled more closely than the data allows", async () => {
  await using t = await setUp();
  const { data } = await t.call("elevation_tool", { line: [town.center, town.at(0, 100)] });
  assert.equal(data.usage.requests, 5);
});

Deno.test("several lines are joined, with a warning", async () => {
  await using t = await setUp();
  const coordinates = [overTheHill.slice(0, 2), [town.center, town.at(0, 100)]];
  const line = { type: "MultiLineString", coordinates };
  const { text } = await t.call("elevation_tool", { line, samples: 3 });
  assert.match(text, /its 2 lines were joined/);
});

Deno.test("samples that failed are null, and the profile is partial", async () => {
  await using t = await setUp();
  t.api.intercept("tilequery", forbidden, { after: 7 });
  const { data } = await t.call("elevation_tool", { line: overTheHill, samples: 10 });
  assert.equal(data.partial, true);
  assert.equal(data.profile.elevations.filter((height) => height !== null).length, 7);
});

Deno.test("it takes points or a line, and needs some terrain", async () => {
  await using t = await setUp();
  assert.match(await t.fail("elevation_tool", {}), /Give points or line/);
  const line = [town.openSea, town.at(50, -60_000)];
  assert.match(await t.fail("elevation_tool", { line }), /no terrain data along this line/);
});
