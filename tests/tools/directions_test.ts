import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertNear, assertWarns, lonLat, testInTown } from "./in_town.ts";

const DIRECTIONS = "directions_tool";
const { station, museum, townHall, overTollBridge, farTown } = town.landmarks;
const through = (...places) => ({ coordinates: places.map(({ position }) => lonLat(position)) });
const acrossTown = through(station, museum);

/** A route of one leg, with whatever else that leg is given. */
const routeWith = (leg) => () => {
  const measured = { distance: 1000, duration: 100 };
  return Response.json({ code: "Ok", routes: [{ ...measured, legs: [{ ...measured, ...leg }] }] });
};

testInTown("a route reads as a summary and its turns", async (mcp) => {
  const args = { ...through(station, townHall), routing_profile: "mapbox/walking" };
  const { text, data, ref } = await mcp.call(DIRECTIONS, args);
  assert.equal(
    text,
    `Route: 2.4 km, 28 min via Main Street
- Head along Main Street. (2.4 km)
- You have arrived at your destination.
Ref: ${ref}`,
  );
  assert.partialDeepStrictEqual(data, {
    code: "Ok",
    routes: [{
      num_legs: 1,
      leg_summaries: ["Main Street"],
      intersecting_admins: ["USA"],
      average_speed_kph: 5,
      instructions: ["Head along Main Street. (2.4 km)", "You have arrived at your destination."],
    }],
    waypoints: [
      { name: "Main Street", snap_location: town.at(-2490, 0), snap_distance: 10 },
      { snap_location: town.at(-90, 0) },
    ],
  });
  assert.equal(data.routes[0].geometry, undefined);
});

testInTown("each profile gives its own time, and its line behind the ref", async (mcp) => {
  for (const profile of ["driving-traffic", "driving", "walking", "cycling"] as const) {
    const args = { ...acrossTown, routing_profile: `mapbox/${profile}` };
    const { data: { routes: [route] }, ref } = await mcp.call(DIRECTIONS, args);
    const { duration, distance } = town.travel(station.position, museum.position, profile)!;
    assertNear(route.duration, duration, 0.11);
    assertNear(route.distance, distance, 0.11);
    const [{ geometry }] = (await mcp.read(ref)).features;
    assert.deepEqual(geometry.coordinates, town.route(station.position, museum.position, profile));
  }
});

testInTown("by default a route is driven in traffic, and says how much there is", async (mcp) => {
  const { text, data: { routes: [route] } } = await mcp.call(DIRECTIONS, acrossTown);
  assert.ok(route.duration > route.duration_typical);
  assert.equal(route.duration_under_typical_traffic_conditions, route.duration_typical);
  assert.equal(route.congestion_information.length_heavy, 200);
  assert.match(text, /; typically [\d.]+ min; 200 m of heavy traffic/);
});

testInTown("geometry is inline when asked for, if it fits", async (mcp) => {
  const near = await mcp.call(DIRECTIONS, { ...acrossTown, geometries: "geojson" });
  const { geometry } = near.data.routes[0];
  assert.deepEqual(geometry, (await mcp.read(near.ref)).features[0].geometry);
  assertIncludes(near.text, JSON.stringify(geometry));

  const far = await mcp.call(DIRECTIONS, { ...through(station, farTown), geometries: "geojson" });
  assert.equal(far.data.routes[0].geometry, undefined);
  assertWarns(far, /Left out for size: geometry/);
  const measured = await mcp.call("length_tool", { coordinates: far.ref });
  assertNear(measured.data.length / far.data.routes[0].distance, 1, 0.02);
});

testInTown("turns come in the language asked for, or not at all", async (mcp) => {
  const french = await mcp.call(DIRECTIONS, { ...acrossTown, language: "fr" });
  assertIncludes(french.text, "- Suivez Main Street.");
  const brief = await mcp.call(DIRECTIONS, { ...acrossTown, steps: false });
  assert.equal(brief.data.routes[0].instructions, undefined);
  assert.doesNotMatch(brief.text, /^- /m);
});

testInTown("alternatives are numbered as in their ref", async (mcp) => {
  const { text, data, ref } = await mcp.call(DIRECTIONS, { ...acrossTown, alternatives: true });
  assert.ok(data.routes.length > 1);
  for (const [index, { distance }] of data.routes.entries()) {
    assertIncludes(text, `Route ${index + 1}: `);
    const { data: { length } } = await mcp.call("length_tool", {
      coordinates: `${ref}#${index + 1}`,
    });
    assertNear(length / distance, 1, 0.01);
  }
  const whole = await mcp.call("length_tool", { coordinates: ref });
  assertNear(whole.data.length / data.routes[0].distance, 1, 0.01);
  assertWarns(whole, /holds alternative routes\. Used the first/);

  const single = { ...through(station, townHall, museum), alternatives: true };
  assertWarns(await mcp.call(DIRECTIONS, single), /no alternative/);
});

testInTown("an exclusion that can be kept is kept, with no warning", async (mcp) => {
  const trip = { coordinates: [town.at(0, -1200), overTollBridge.position], profile: "driving" };
  const quickest = await mcp.call(DIRECTIONS, trip);
  assert.deepEqual(quickest.data.routes[0].uses, ["toll"]);
  assert.match(quickest.text, /includes a toll/);

  const free = await mcp.call(DIRECTIONS, { ...trip, exclude: "toll" });
  assert.ok(free.data.routes[0].duration > quickest.data.routes[0].duration);
  assert.deepEqual([free.data.routes[0].uses, free.data.warnings], [undefined, undefined]);
});

testInTown("exclusions are read in plain words, and a wrong one is named", async (mcp, api) => {
  for (
    const [exclude, sent] of [
      ["Tolls, ferries; highways", "toll,ferry,motorway"],
      [["unpaved", "tunnel", "cash_only_tolls"], "unpaved,tunnel,cash_only_tolls"],
      ["point(-95.01, 45),state_border", "point(-95.01 45),state_border"],
    ]
  ) {
    await mcp.call(DIRECTIONS, { ...acrossTown, exclude });
    assert.equal(api.requests.at(-1)!.params.exclude, sent);
  }
  assert.match(await mcp.fail(DIRECTIONS, { ...acrossTown, exclude: "tol" }), /Did you mean toll/);
});

testInTown("a vehicle's size reaches Mapbox, unless the trip is on foot", async (mcp, api) => {
  const lorry = { max_height: 4, max_width: 2.5, max_weight: 40 };
  await mcp.call(DIRECTIONS, { ...acrossTown, ...lorry });
  assert.partialDeepStrictEqual(
    api.requests[0].params,
    { max_height: "4", max_width: "2.5", max_weight: "40" },
  );
  const walk = { ...acrossTown, ...lorry, routing_profile: "walking", exclude: "toll,ferry" };
  assertWarns(
    await mcp.call(DIRECTIONS, walk),
    /Ignored max_height, max_width, max_weight, exclude toll: not available for walking/,
  );
  assert.equal(api.requests[1].params.exclude, "ferry");
});

testInTown("any ISO time is put in a form that Mapbox reads", async (mcp, api) => {
  for (
    const [depart_at, sent] of [
      ["2027-01-05T09:00", "2027-01-05T09:00"],
      ["2027-01-05 9:00:30", "2027-01-05T09:00"],
      ["2027-01-05T09:00:30.123Z", "2027-01-05T09:00:30Z"],
      ["2027-01-05T09:00+0100", "2027-01-05T09:00:00+01:00"],
    ]
  ) {
    await mcp.call(DIRECTIONS, { ...acrossTown, depart_at });
    assert.equal(api.requests.at(-1)!.params.depart_at, sent);
  }
  for (const depart_at of ["tomorrow", "2027-02-30T09:00", "2027-01-05", "05/01/2027 09:00"]) {
    assert.match(await mcp.fail(DIRECTIONS, { ...acrossTown, depart_at }), /expected a time such/);
  }
});

testInTown("arrive_by uses the one profile that takes it", async (mcp, api) => {
  const args = { ...acrossTown, arrive_by: "2027-01-05T09:00" };
  assertWarns(await mcp.call(DIRECTIONS, args), /the driving profile was used/);
  assert.match(api.requests[0].path, /mapbox\/driving\//);
  assert.equal(api.requests[0].params.arrive_by, args.arrive_by);
  assert.match(await mcp.fail(DIRECTIONS, { ...args, depart_at: args.arrive_by }), /not both/);
});

testInTown("closed roads are asked for, and reported with Mapbox's notices", async (mcp, api) => {
  const notifications = [{ type: "alert", details: { message: "Border ahead." } }];
  api.intercept("/directions/", routeWith({ closures: [{}], notifications }));
  const answer = await mcp.call(DIRECTIONS, acrossTown);
  assert.match(api.requests[0].params.annotations!, /closure/);
  assertWarns(answer, /uses a closed road/);
  assertIncludes(answer.text, "Notice: Border ahead.");
  assert.deepEqual(answer.data.routes[0].notifications_summary, ["Border ahead."]);
});

testInTown("a thousand turns go behind a ref, in order", async (mcp, api) => {
  const turns = Array.from({ length: 1000 }, (_, i) => `Turn left onto Road ${i}.`);
  const steps = turns.map((instruction) => ({
    distance: 0,
    duration: 0,
    maneuver: { instruction },
  }));
  api.intercept("/directions/", routeWith({ steps }));
  const answer = await mcp.call(DIRECTIONS, acrossTown);
  const shown = answer.data.routes[0].instructions;
  assert.deepEqual(shown, turns.slice(0, shown.length));
  assertWarns(answer, new RegExp(`Showing the first ${shown.length} of 1000 instructions`));
  const { features } = await mcp.read(/All are in (\S+):/.exec(answer.text)![1]);
  assert.deepEqual(features.map(({ properties }) => properties.value), turns);
});

testInTown("a stop far from any road is reported", async (mcp) => {
  const args = { coordinates: [station.position, town.at(-3400, -1000)] };
  assertWarns(await mcp.call(DIRECTIONS, args), /is 400 m from a road/);
});

testInTown("one stop is refused before its name is looked up", async (mcp, api) => {
  assert.match(await mcp.fail(DIRECTIONS, { coordinates: [museum.name] }), /at least 2 stops/);
  assert.deepEqual(api.requests, []);
});

testInTown(
  "a time to arrive gives the time to leave, and the other way round",
  async (mcp, api) => {
    api.intercept("/directions/", routeWith({}));
    const early = await mcp.call(DIRECTIONS, { ...acrossTown, arrive_by: "2030-03-01T00:01" });
    assert.equal(early.data.routes[0].leave_by, "2030-02-28T23:59");
    assertIncludes(early.text, "leave by 2030-02-28T23:59");
    const late = await mcp.call(DIRECTIONS, {
      ...acrossTown,
      depart_at: "2030-12-31T23:59:30-06:00",
    });
    assert.equal(late.data.routes[0].arrive_at, "2031-01-01T00:02-06:00");
  },
);
