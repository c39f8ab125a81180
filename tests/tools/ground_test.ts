import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertNear, assertWarns, lonLat, namesIn, testInTown } from "./in_town.ts";

const GROUND = "ground_location_tool";
const { townHall, museum, station } = town.landmarks;
const spot = lonLat(townHall.position);

testInTown("a point is named, with its reach and the sources", async (mcp) => {
  const { text, data, ref } = await mcp.call(GROUND, spot);
  const [five, ten, fifteen] = data.isochrone.contour_areas_sqkm;
  assert.equal(
    text,
    `[-95.001145, 45.00009] is in Old Town, Alderford, Lakeland 55901, United States.
Reach, walking: 5 min, ${five} km²; 10 min, ${ten} km²; 15 min, ${fifteen} km²
Sources: Mapbox Geocoding API, Mapbox Isochrone API
Ref: ${ref}
Usage: 2 requests`,
  );
  assert.ok(0 < five && five < ten && ten < fifteen);
  assert.partialDeepStrictEqual(data, {
    place: "Old Town",
    ...spot,
    isochrone: { profile: "mapbox/walking", contours_minutes: [5, 10, 15] },
  });
  assert.deepEqual((await mcp.read(ref)).features[0].geometry.coordinates, townHall.position);
});

testInTown("nearby places come quickest first, with their real times", async (mcp, api) => {
  const options = { profile: "mapbox/cycling", contours_minutes: [10, 3], language: "de" };
  const answer = await mcp.call(GROUND, { ...spot, query: "pharmacies", limit: 3, ...options });
  const expected = town.inCategory("pharmacy")
    .map(({ name, position }) => ({ name, ...town.travel(townHall.position, position, "cycling") }))
    .sort((a, b) => a.duration! - b.duration!).slice(0, 3);
  assert.deepEqual(namesIn(await mcp.read(answer.ref)), expected.map(({ name }) => name));
  for (const [index, { name, duration, distance }] of expected.entries()) {
    const place = answer.data.nearby_pois[index];
    assert.deepEqual([place.name, place.category], [name, "pharmacy"]);
    assertNear(place.minutes, duration! / 60, 0.06);
    assertNear(place.distance_meters, distance!, 1);
    assertIncludes(answer.text, `${index + 1}. ${name}, ${place.address}`, `${place.minutes} min`);
  }
  assertWarns(answer, /only the nearest/);
  assert.deepEqual(answer.data.isochrone.contours_minutes, [3, 10]);
  const worded = api.requests.filter(({ api }) => api === "search" || api === "geocoding");
  assert.deepEqual(worded.map(({ params }) => params.language), ["de", "de"]);
});

testInTown("a query that is no category is searched for as a name", async (mcp) => {
  const args = { location: townHall.name, query: museum.name, profile: "driving" };
  const { data } = await mcp.call(GROUND, args);
  assert.deepEqual(data.nearby_pois.map(({ name }) => name), [museum.name]);
});

testInTown("each strategy answers its own question", async (mcp) => {
  const ground = (strategy: string, more = {}) => mcp.call(GROUND, { ...spot, strategy, ...more });
  const region = await ground("region");
  assert.equal(region.data.place, town.name);
  assert.ok(region.data.isochrone);

  const routing = await ground("routing");
  assertIncludes(
    routing.text,
    "The nearest address to [-95.001145, 45.00009] is 1000 Main Street, Alderford,",
  );
  assert.deepEqual(routing.data.citations, ["Mapbox Geocoding API"]);

  const around = await ground("poi");
  assert.equal(around.data.nearby_pois[0].name, townHall.name);
  assert.equal(around.data.isochrone, undefined);
  const distant = await ground("poi", { query: station.name });
  assert.ok(distant.data.nearby_pois[0].minutes > 15);
});

testInTown("a point at sea has no name and no reach, and says so", async (mcp) => {
  const answer = await mcp.call(GROUND, lonLat(town.openSea));
  assertWarns(answer, /no named area/);
  assertWarns(answer, /no reachable area/);
  assert.doesNotMatch(answer.text, / is in /);
  assert.deepEqual(answer.data.citations, ["Mapbox Geocoding API"]);

  const routing = await mcp.call(GROUND, { ...lonLat(town.openSea), strategy: "routing" });
  assertWarns(routing, /no routable point/);
  assert.equal(routing.data.routable_point, undefined);
});

testInTown("no place is in reach of a point at sea", async (mcp) => {
  const args = { ...lonLat(town.openSea), query: "pharmacy" };
  assert.match(await mcp.fail(GROUND, args), /NoSegment|too far from any road/);
});
