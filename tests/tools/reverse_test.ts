import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertWarns, lonLat, namesIn, testInTown } from "./in_town.ts";

const REVERSE = "reverse_geocode_tool";
const { townHall } = town.landmarks;
const spot = lonLat(townHall.position);

testInTown("a point gets one address, with the areas around it", async (mcp, api) => {
  const { text, data, ref } = await mcp.call(REVERSE, spot);
  assert.deepEqual(namesIn(data), [townHall.address]);
  assert.deepEqual(namesIn(await mcp.read(ref)), [townHall.address]);
  assert.equal(data.features[0].properties.context.region.region_code, "LK");
  assertIncludes(
    text,
    "1. 1000 Main Street, Alderford, Lakeland 55901, United States [-95.001145, 45.00009]; " +
      "address; in Old Town, Alderford County;",
  );
  assert.deepEqual(Object.keys(api.requests[0].params), ["longitude", "latitude"]);
});

testInTown("limit and types choose the levels", async (mcp) => {
  const names = async (args) => namesIn((await mcp.call(REVERSE, { ...spot, ...args })).data);
  assert.deepEqual(await names({ limit: 3 }), [townHall.address, "Main Street", "Old Town"]);
  assert.deepEqual(await names({ types: ["street"] }), ["Main Street"]);
  assert.deepEqual(await names({ types: ["region", "place"] }), ["Alderford", "Lakeland"]);

  const { data } = await mcp.call(REVERSE, { ...spot, types: ["address"], limit: 5 });
  assert.deepEqual(data.features.map((f) => f.properties.feature_type), Array(5).fill("address"));
  const mixed = await mcp.call(REVERSE, { ...spot, types: ["region", "place"], limit: 5 });
  assertWarns(mixed, /Ignored limit/);
});

testInTown("options reach Mapbox, and permanent only when it is true", async (mcp, api) => {
  for (const worldview of ["us", "ar", "cn", "in", "jp", "ma", "rs", "ru", "tr"]) {
    await mcp.call(REVERSE, { ...spot, worldview, permanent: false });
    assert.equal(api.requests.at(-1)!.params.worldview, worldview);
    assert.equal(api.requests.at(-1)!.params.permanent, undefined);
  }
  const options = { country: ["US"], language: "ja", permanent: true, format: "json_string" };
  const { text, data } = await mcp.call(REVERSE, { ...spot, ...options });
  assert.deepEqual(JSON.parse(text), data);
  assert.partialDeepStrictEqual(
    api.requests.at(-1)!.params,
    { country: "US", language: "ja", permanent: "true" },
  );
});

testInTown("the point may be a ref, a name or an object", async (mcp) => {
  const { ref } = await mcp.call("search_and_geocode_tool", { q: townHall.name });
  for (const args of [{ location: ref }, { location: townHall.name }, { coordinates: spot }]) {
    assert.deepEqual(namesIn((await mcp.call(REVERSE, args)).data), [townHall.address]);
  }
  assert.match(await mcp.fail(REVERSE, { longitude: -95 }), /Give longitude and latitude/);
  assert.match(await mcp.fail(REVERSE, { longitude: 45, latitude: -95 }), /swapped/);
});

testInTown(
  "a point with no address says so, even one a hair off the meridian",
  async (mcp, api) => {
    const { text, data } = await mcp.call(REVERSE, { longitude: 1e-7, latitude: 0 });
    assert.match(text, /^Mapbox has no such address or area/);
    assert.deepEqual(data.features, []);
    assert.deepEqual(api.requests[0].params, { longitude: "0", latitude: "0" });
  },
);
