import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertWarns, lonLat, testInTown } from "./in_town.ts";

const ISOCHRONE = "isochrone_tool";
const walk = { coordinates: lonLat(town.center), profile: "mapbox/walking" };

testInTown("a contour holds what can be reached in its time, and not what cannot", async (mcp) => {
  const { text, data, ref } = await mcp.call(ISOCHRONE, { ...walk, contours_minutes: [5, 15] });
  const [five, fifteen] = data.features.map(({ properties }) => properties.area_sqkm);
  assert.match(
    text,
    new RegExp(`^1. 5 min walking: ${five} km²\n2. 15 min walking: ${fifteen} km²`),
  );

  // On foot, 300 m take 3.5 minutes, 1,000 m take 12 and 2,000 m take 23.
  const points = [town.at(-300, 0), town.at(-1000, 0), town.at(-2000, 0)];
  for (const [contour, inside] of [[1, 1], [2, 2]]) {
    const args = { points, polygon: `${ref}#${contour}` };
    assert.equal((await mcp.call("points_within_polygon_tool", args)).data.count, inside);
  }
  const area = await mcp.call("area_tool", { geometry: `${ref}#2`, units: "kilometers" });
  assert.equal(Number(area.data.area.toFixed(3)), fifteen);
});

testInTown("contours may be in meters, as lines or polygons", async (mcp) => {
  for (const [polygons, type] of [[false, "LineString"], [true, "Polygon"]]) {
    const args = { ...walk, contours_meters: [1500], polygons, generalize: 100 };
    const { text, data, ref } = await mcp.call(ISOCHRONE, args);
    assert.match(text, /^1\. 1\.5 km walking: /);
    assert.partialDeepStrictEqual(data.features, [
      { properties: { contour: 1500, metric: "distance" }, geometry: { type } },
    ]);
    assert.deepEqual((await mcp.read(ref)).features[0].geometry, data.features[0].geometry);
  }
});

testInTown("options reach Mapbox, but for those that the profile lacks", async (mcp, api) => {
  const options = { denoise: 0.5, exclude: ["toll", "ferry"], depart_at: "2027-01-05T09:00:00Z" };
  const args = { coordinates: walk.coordinates, contours_minutes: [5], generalize: 0, ...options };
  await mcp.call(ISOCHRONE, args);
  assert.match(api.requests[0].path, /mapbox\/driving-traffic\/-95,45$/);
  assert.deepEqual(api.requests[0].params, {
    contours_minutes: "5",
    polygons: "false",
    denoise: "0.5",
    exclude: "toll,ferry",
    depart_at: options.depart_at,
  });
  assertWarns(await mcp.call(ISOCHRONE, { ...args, ...walk }), /Ignored exclude/);
  assert.doesNotMatch(
    (await mcp.call(ISOCHRONE, { ...args, ...walk, exclude: [] })).text,
    /Ignored/,
  );
});

testInTown("contours that make no sense are refused before any request", async (mcp, api) => {
  for (
    const [args, message] of [
      [{}, /Give one of contours_minutes and contours_meters/],
      [{ contours_minutes: [5], contours_meters: [500] }, /Give one of/],
      [{ contours_minutes: [61] }, /contours_minutes\[0\].*60/],
      [{ contours_minutes: [5, 10], contours_colors: ["ff0000"] }, /one per contour/],
      [{ contours_minutes: [5], contours_colors: ["red"] }, /6 hex digits/],
    ] as const
  ) assert.match(await mcp.fail(ISOCHRONE, { ...walk, ...args }), message);
  assert.deepEqual(api.requests, []);
});

testInTown("a contour that Mapbox leaves out is reported", async (mcp, api) => {
  const ring = [town.at(0, 0), town.at(100, 0), town.at(0, 100), town.at(0, 0)];
  const geometry = { type: "LineString", coordinates: ring };
  api.intercept(
    "/isochrone/",
    () => Response.json({ features: [{ properties: { contour: 10 }, geometry }] }),
  );
  const answer = await mcp.call(ISOCHRONE, { ...walk, contours_minutes: [1, 10] });
  assert.match(answer.text, /^1\. 10 min/);
  assertWarns(answer, /no contour for 1\./);
});
