import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertNear, assertWarns, lonLat, testInTown } from "./in_town.ts";

const DIRECTIONS = "directions_tool";
const { station, museum, farTown, farCafe } = town.landmarks;

testInTown("names are routed like their points, and say what they became", async (mcp) => {
  const [address] = town.addresses;
  const named = await mcp.call(DIRECTIONS, {
    coordinates: [station.name, address.name, lonLat(museum.position), station.name],
  });
  const typed = await mcp.call(DIRECTIONS, {
    coordinates: [station, address, museum, station].map(({ position }) => position),
  });
  assert.deepEqual(named.data.routes, typed.data.routes);
  assert.deepEqual(named.data.resolved, [
    "Grand Station, 1002 Main Street, Alderford, Lakeland 55901, United States " +
    "[-95.031669, 45.00009]",
    `${address.full} [${address.position.join(", ")}]`,
  ]);
  assertIncludes(named.text, ...named.data.resolved);
  assert.deepEqual(named.data.usage, { requests: 3 });
});

testInTown("a name is looked for near the other stops", async (mcp) => {
  for (const start of [farTown.position, farTown.name]) {
    const { text } = await mcp.call(DIRECTIONS, { coordinates: [start, "cafe"] });
    assertIncludes(text, `"cafe" is ${farCafe.name}`);
  }
});

testInTown("a postcode is a name, even sent as a number", async (mcp) => {
  for (const coordinates of ["55990", 55990]) {
    const { text } = await mcp.call("isochrone_tool", { coordinates, contours_minutes: [1] });
    assertIncludes(text, "Resolved: 55990, Brindle");
  }
});

testInTown(
  "many addresses go in one batch, and doubtful ones are looked up again",
  async (mcp, api) => {
    const addresses = town.addresses.slice(0, 6);
    const answer = await mcp.call(DIRECTIONS, {
      coordinates: [...addresses.map(({ name }) => name), "9999 Oak Street", museum.name],
    });
    assert.deepEqual(api.requests.map(({ api }) => api), [
      "geocoding",
      "search",
      "search",
      "directions",
    ]);
    for (const [index, { position }] of addresses.entries()) {
      assertNear(town.metres(answer.data.waypoints[index].snap_location, position), 15, 1);
    }
    assert.equal(answer.data.resolved.length, 3);
    assert.equal(answer.data.resolved[2], "6 as written, in Alderford, Lakeland, United States");
    assertWarns(answer, /"9999 Oak Street" matched only loosely/);
  },
);

testInTown("a name with namesakes is flagged, and an error shows what it became", async (mcp) => {
  const message = await mcp.fail(DIRECTIONS, { coordinates: [station.name, "Springfield"] });
  assertIncludes(message, "NoSegment", "; Springfield, Illinois", '"Springfield" is ambiguous');

  const exact = await mcp.call("reverse_geocode_tool", { location: "Springfield, Missouri" });
  assert.equal(exact.data.warnings, undefined);
  assert.match(exact.data.resolved[0], /^Springfield, Missouri/);
});

testInTown("every name that is not found is listed, and no route is paid for", async (mcp, api) => {
  const message = await mcp.fail(DIRECTIONS, { coordinates: ["Atlantis", museum.name, "Narnia"] });
  assertIncludes(message, 'No place was found for "Atlantis", "Narnia".');
  assert.equal(api.billed.directions, 0);
});

testInTown("a failed look-up fails the call, rather than drop the stop", async (mcp, api) => {
  api.intercept("Museum", () => Response.json({ message: "Forbidden" }, { status: 403 }));
  const coordinates = [town.center, station.name, museum.name];
  assert.match(await mcp.fail(DIRECTIONS, { coordinates }), /HTTP 403/);
  assert.equal(api.billed.directions, 0);
});

testInTown("names count towards the budget before any is looked up", async (mcp, api) => {
  const coordinates = [station.name, museum.name, farTown.name];
  const message = await mcp.fail(DIRECTIONS, { coordinates });
  assertIncludes(message, "needs 4 Mapbox requests, over the limit of 3", "--max-requests");
  assert.deepEqual(api.requests, []);
}, { maxRequests: 3 });

testInTown("among many stops, the one that is off the road is pointed out", async (mcp) => {
  for (const count of [5, 30]) {
    const coordinates = town.addresses.slice(0, count).map(({ position }) => position)
      .with(3, town.openSea);
    for (const name of [DIRECTIONS, "matrix_tool", "optimization_tool"]) {
      const { content } = await mcp.client.callTool({ name, arguments: { coordinates } });
      assertIncludes(content[0].text, `The likeliest is [${town.openSea.join(", ")}], 5`);
    }
  }
});
