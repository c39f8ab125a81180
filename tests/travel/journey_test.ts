import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertNear, doors, forbidden, pairs, range, setUp, sum } from "./support.ts";

const route = (t, coordinates, more = {}) =>
  t.call("directions_tool", { coordinates, routing_profile: "driving", steps: false, ...more });
const lengthOf = (line) => sum(pairs(line), ([a, b]) => town.metres(a, b));

for (const [stops, requests] of [[25, 1], [26, 2], [49, 2], [60, 3]]) {
  Deno.test(`${stops} stops are one unbroken route, from ${requests} requests`, async () => {
    await using t = await setUp();
    const { data, ref } = await route(t, doors(stops));
    const legs = pairs(doors(stops)).map(([from, to]) => town.travel(from, to));
    const [{ distance, duration, num_legs }] = data.routes;
    assert.deepEqual([num_legs, t.api.billed.directions], [stops - 1, requests]);
    assertNear(distance, sum(legs, (leg) => leg.distance), 3);
    assertNear(duration, sum(legs, (leg) => leg.duration), 3);
    const [{ geometry }] = (await t.read(ref)).features;
    assert.equal(geometry.type, "LineString");
    assertNear(lengthOf(geometry.coordinates), distance, 20);
  });
}

Deno.test("each piece departs when the one before it arrives, in the caller's zone", async () => {
  await using t = await setUp();
  const depart_at = "2031-01-05T23:00:00+01:00";
  await route(t, doors(60), { depart_at });
  for (const piece of range(3)) {
    const sent = t.api.requests[piece].params.depart_at;
    const driven = sum(pairs(doors(piece * 24 + 1)), ([a, b]) => town.travel(a, b).duration);
    assert.match(sent, /\+01:00$/);
    assertNear((Date.parse(sent) - Date.parse(depart_at)) / 1000, driven, 4);
  }
});

Deno.test("past 25 stops arrive_by is refused, and alternatives are ignored aloud", async () => {
  await using t = await setUp();
  const late = { coordinates: doors(26), arrive_by: "2031-01-05T09:00" };
  assert.match(await t.fail("directions_tool", late), /arrive_by cannot be used/);
  assert.equal(t.api.requests.length, 0);
  assert.match((await route(t, doors(26), { alternatives: true })).text, /Ignored alternatives/);
});

Deno.test("a piece that fails leaves a gap, not a straight line", async () => {
  await using t = await setUp();
  t.api.intercept(`${doors(60)[30]}`, forbidden);
  const { data, ref } = await route(t, doors(60));
  assert.equal(data.partial, true);
  assert.deepEqual(
    data.routes[0].legs.map((leg) => leg.from),
    range(59).filter((stop) => stop < 24 || stop >= 48),
  );
  const [{ geometry }] = (await t.read(ref)).features;
  assert.equal(geometry.type, "MultiLineString");
  assertNear(sum(geometry.coordinates, lengthOf), data.routes[0].distance, 20);
});
