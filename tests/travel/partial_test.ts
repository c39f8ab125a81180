/** A result that a failure cut short never reads as the whole answer. */

import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertWarns } from "../tools/in_town.ts";
import { doors, forbidden, setUp } from "./support.ts";

const addresses = (count: number) => town.addresses.slice(0, count).map(({ name }) => name);

Deno.test("part of a route names what it lacks, and gives no time of arrival", async () => {
  await using t = await setUp();
  t.api.intercept("directions/v5", forbidden, { after: 1, times: 1 });
  const args = { coordinates: doors(80), steps: false, depart_at: "2031-01-05T09:00" };
  const answer = await t.call("directions_tool", args);
  assert.match(answer.text, /^Only part of the route: /);
  assertWarns(answer, /leave out stops 25 to 80/);
  assert.equal(answer.data.routes[0].arrive_at, undefined);
  assert.equal(t.api.requests.length, 2, "later pieces have no time to leave at");
});

Deno.test("places that could not be timed are counted, and none is called quickest", async () => {
  await using t = await setUp();
  t.api.intercept("directions-matrix", forbidden, { times: 1 });
  const args = { origin: town.center, category: "cafe", minutes: 10, limit: 3 };
  const answer = await t.call("reachable_places_tool", args);
  assertWarns(answer, /\d+ places in the area could not be timed/);
  assert.doesNotMatch(answer.text, /quickest/);
});

Deno.test("untimed detours and missing heights are owned up to in the first line", async () => {
  await using t = await setUp();
  const line = town.route(town.at(-2000, 0), town.hilltop);
  t.api.intercept("directions/v5", forbidden);
  const along = await t.call("search_along_route_tool", { route: line, category: "cafe" });
  assert.match(along.text, /^\d+ places along [\d.]+ km, not all timed/);
  t.api.intercept("tilequery", forbidden, { after: 10 });
  const heights = await t.call("elevation_tool", { line });
  assert.match(heights.text, /^Climb at least/);
  assertWarns(heights, /cover only 10 of the 40 samples/);
});

Deno.test("a failed batch of addresses that Search Box makes up for is no failure", async () => {
  await using t = await setUp();
  t.api.intercept("geocode/v6/batch", forbidden, { after: 1 });
  const { data } = await t.call("matrix_tool", { coordinates: addresses(52), sources: "0" });
  assert.deepEqual([data.partial, data.durations[0].length], [undefined, 52]);
});

Deno.test("misspelt addresses do not use up the requests that the work needs", async () => {
  await using t = await setUp({ maxRequests: 12 });
  const coordinates = addresses(10).map((name) =>
    name.replace("Street", "Stret").replace("Avenue", "Avnue")
  );
  const answer = await t.call("matrix_tool", { coordinates });
  assertWarns(answer, /is a weak match/);
  assert.deepEqual([answer.data.durations.length, answer.data.usage.requests], [10, 12]);
});

Deno.test("a weak geocode is still weak when its ref is passed back in", async () => {
  await using t = await setUp();
  const list = [town.addresses[0].full, "12 Nowhere Road, Alderford", "zzzz qqq"];
  const { ref } = await t.call("batch_geocode_tool", { addresses: list });
  const { text } = await t.call("batch_geocode_tool", { ref });
  assert.match(text, /^1 of 3 matched, 1 weak, 1 failed/);
});
