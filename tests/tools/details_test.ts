import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertWarns, testInTown } from "./in_town.ts";

const DETAILS = "place_details_tool";
const { museum } = town.landmarks;
const { mapbox_id } = museum;
const forbidden = () => Response.json({ message: "Forbidden" }, { status: 403 });

const withMetadata = (metadata) => () =>
  Response.json({
    geometry: { coordinates: museum.position },
    properties: { name: museum.name, metadata },
  });

testInTown("details give hours, contacts and rating, in text and in data", async (mcp) => {
  const { text, data, ref } = await mcp.call(DETAILS, { mapbox_id });
  const { name, metadata } = data.properties;
  assert.deepEqual([name, data.geometry.coordinates], [museum.name, museum.position]);
  assert.equal(metadata.rating, museum.rating);
  assert.equal(metadata.open_hours.periods.length, 7);
  assertIncludes(
    text,
    `${museum.name}, ${museum.address}`,
    `phone: ${metadata.phone}`,
    `website: ${metadata.website}`,
    `rating: ${museum.rating}`,
    "open_hours: Sun 00:00-23:59, Mon 00:00-23:59",
  );
  assert.deepEqual((await mcp.read(ref)).features[0].geometry.coordinates, museum.position);
});

testInTown("any attribute set comes with the basic one", async (mcp, api) => {
  const options = { attribute_sets: ["photos"], language: "fr", worldview: "rs" };
  const { text, data } = await mcp.call(DETAILS, { mapbox_id, ...options });
  assert.equal(data.properties.name, museum.name);
  assert.deepEqual(Object.keys(data.properties.metadata), ["photos"]);
  assertIncludes(text, ...data.properties.metadata.photos.map(({ url }) => url));
  assert.deepEqual(api.requests[0].params, { ...options, attribute_sets: "basic,photos" });
});

testInTown("a search result is named by its number", async (mcp) => {
  const found = await mcp.call("category_search_tool", {
    category: "park",
    proximity: town.center,
  });
  const { data } = await mcp.call(DETAILS, { mapbox_id: `${found.ref}#3` });
  assert.equal(data.properties.name, found.data.features[2].properties.name);
  assertIncludes(await mcp.fail(DETAILS, { mapbox_id: found.ref }), `${found.ref}#1`);

  const { ref } = await mcp.call("buffer_tool", { geometry: town.center, distance: 1 });
  assert.match(await mcp.fail(DETAILS, { mapbox_id: ref }), /is not a search result/);
});

testInTown("an account without the Details API is served by Places", async (mcp, api) => {
  api.intercept("/search/details/", forbidden);
  const { text, data } = await mcp.call(DETAILS, { mapbox_id });
  assert.deepEqual(data.geometry.coordinates, museum.position);
  assertIncludes(text, museum.name, "opening_hours: 24/7", data.properties.metadata.phone);
  assert.deepEqual(data.usage, { requests: 1 });

  const area = await mcp.fail(DETAILS, { mapbox_id: museum.within.at(-1)!.mapbox_id });
  assert.match(area, /Details API answered HTTP 403/);
});

testInTown("an id stays one segment of the path", async (mcp, api) => {
  assert.match(await mcp.fail(DETAILS, { mapbox_id: "../../x?y#z" }), /HTTP 404.*Check the id/);
  assert.equal(api.requests[0].path, "/search/details/v1/retrieve/..%2F..%2Fx%3Fy%23z");
  assert.match(await mcp.fail(DETAILS, { mapbox_id: ".." }), /not a valid id/);
  assert.equal(api.requests.length, 1);
});

testInTown("hours are readable in each form that Mapbox sends", async (mcp, api) => {
  for (
    const [open_hours, expected] of [
      [{ periods: [{ open: { day: 1, time: "0900" }, close: null }] }, "Mon 09:00 onwards"],
      [{ periods: [], weekday_text: ["Monday: Closed"] }, "Monday: Closed"],
    ]
  ) {
    api.intercept("/search/details/", withMetadata({ open_hours }));
    assertIncludes((await mcp.call(DETAILS, { mapbox_id })).text, `open_hours: ${expected}`);
  }
});

testInTown("hundreds of photos go behind a ref of their own", async (mcp, api) => {
  const photos = Array.from({ length: 500 }, (_, i) => ({ url: `https://example.com/${i}.jpg` }));
  api.intercept("/search/details/", withMetadata({ photos, phone: "+15075550100" }));
  const answer = await mcp.call(DETAILS, { mapbox_id });
  assertIncludes(answer.text, "+15075550100");
  assertWarns(answer, /Showing the first \d+ of 500 photos/);
  const { features } = await mcp.read(/All are in (\S+):/.exec(answer.text)![1]);
  assert.deepEqual(features.map(({ properties }) => properties), photos);
});
