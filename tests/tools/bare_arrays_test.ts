/** Coordinate arrays carry no type, so their meaning must come from their shape. */

import assert from "node:assert/strict";
import { box } from "../geo/scenes.ts";
import { connect } from "../support/client.ts";
import { assertNear, assertWarns } from "./in_town.ts";

const areaOf = async (mcp, geometry) => (await mcp.call("area_tool", { geometry })).data.area;

Deno.test("a ring is a hole only if it lies inside, on either side of 180", async () => {
  await using mcp = await connect();
  for (const x of [0, 178]) {
    const square = (west, south, side) =>
      box(x + west, south, x + west + side, south + side)
        .map(([lon, lat]) => [lon > 180 ? lon - 360 : lon, lat]);
    const [shell, inner, beside, away] = [[0, 0, 4], [1, 1, 2], [4, 0, 4], [9, 0, 1]]
      .map((args) => square(...args));
    const [a, b, c, d] = await Promise.all(
      [shell, inner, beside, away].map((r) => areaOf(mcp, [r])),
    );
    const rings = [shell, beside, inner, away];
    for (const geometry of [rings, { type: "Polygon", coordinates: rings }]) {
      assertNear(await areaOf(mcp, geometry), a - b + c + d, a / 1e5);
      const points = [square(5, 1, 0)[0], square(2.5, 2, 0)[0]];
      const within = await mcp.call("points_within_polygon_tool", { points, polygon: geometry });
      assert.equal(within.data.count, 1);
    }
  }
});

Deno.test("a hole that rounding has put just over its shell is still a hole", async () => {
  await using mcp = await connect();
  const [shell, hole] = [box(0, 0, 1, 1), [[0.2, 0.4], [1.000001, 0.5], [0.2, 0.6]]];
  const expected = await areaOf(mcp, [shell]) - await areaOf(mcp, [hole]);
  assertNear(await areaOf(mcp, [shell, hole]), expected, expected / 1e5);
});

Deno.test("overlapping rings are merged by union_tool, and refused elsewhere", async () => {
  await using mcp = await connect();
  const rings = [box(0, 0, 2, 2), box(1, 1, 3, 3), box(0.1, 0.1, 0.5, 0.5)];
  const { data } = await mcp.call("union_tool", { polygons: rings });
  assert.equal(data.area, await areaOf(mcp, rings.map((ring) => [ring])));
  assert.match(await mcp.fail("area_tool", { geometry: rings }), /ring 1 lies partly outside/);
});

Deno.test("the box that bbox_tool gives is an area to other tools, and never a point", async () => {
  await using mcp = await connect();
  for (const bbox of [[2, 48, 3, 49], [170, -20, -175, -10], [-170, -60, 175, 75]]) {
    assert.deepEqual((await mcp.call("bbox_tool", { geometry: bbox })).data.bbox, bbox);
  }
  const { centroid } = (await mcp.call("centroid_tool", { geometry: [2, -1, 4, 1] })).data;
  assert.deepEqual(centroid, { longitude: 3, latitude: 0 });
  const boxes = [[0, 0, 2, 1], [1, 0, 3, 1]];
  const { data } = await mcp.call("union_tool", { polygons: boxes });
  assert.equal(data.area, await areaOf(mcp, [0, 0, 3, 1]));
  const fiji = await mcp.call("area_tool", { geometry: [177, -19, -178, -16] });
  assert.equal(fiji.data.warnings, undefined);
  assert.match(await mcp.fail("area_tool", { geometry: [2.4, 48, 2.2, 49] }), /out of order/);
  assert.match(await mcp.fail("distance_tool", { from: [2, 48, 3, 49], to: [0, 0] }), /a box/);
});

Deno.test("a result says how it read an array that could mean two things", async () => {
  await using mcp = await connect();
  assertWarns(await mcp.call("centroid_tool", { geometry: [[0, 0], [0, 1], [9, 0]] }), /as a line/);
  const wide = { points: [[0, 0]], polygon: [box(-179, -60, 179, 75)] };
  assertWarns(await mcp.call("points_within_polygon_tool", wide), /across the antimeridian/);
});
