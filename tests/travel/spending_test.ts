/** What every tool that makes many requests promises about the user's money. */
import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { doors, forbidden, pairs, setUp } from "./support.ts";

const names = (count: number) => town.addresses.slice(0, count).map(({ full }) => full);
const across = town.route(town.at(-2800, -2800), town.at(2800, 2800));
const people = doors(2).map((location, i) => ({ location, profile: ["driving", "walking"][i] }));

/** Each with the requests that it sends several of at once. */
const CALLS = [
  ["matrix_tool", { coordinates: doors(30) }, "directions-matrix"],
  ["optimization_tool", { coordinates: doors(30) }, "directions-matrix"],
  ["directions_tool", { coordinates: doors(60), steps: false }, "directions/v5"],
  ["map_matching_tool", { coordinates: town.trace(across).slice(0, 200) }, "matching"],
  ["elevation_tool", { points: doors(5) }, "tilequery"],
  ["reachable_places_tool", { origin: town.center, category: "cafe" }, "directions-matrix"],
  ["search_along_route_tool", { route: across, category: "hotel" }, "/category/"],
  ["meeting_point_tool", { people, category: "cafe" }, "directions-matrix"],
] as const;

for (const [tool, args, parallel] of CALLS) {
  Deno.test(`${tool} refuses before spending when over its budget`, async () => {
    await using t = await setUp({ maxRequests: 2 });
    assert.match(await t.fail(tool, args), /over the limit of 2\b.*--max-requests/);
    assert.equal(t.api.requests.length, 0);
  });

  Deno.test(`${tool} sends requests together, and reports progress and usage`, async () => {
    await using t = await setUp();
    // No request is answered until a second one arrives, so a serial tool would never finish.
    const second = Promise.withResolvers();
    t.api.intercept(parallel, () => second.promise, { times: 1 });
    t.api.intercept(parallel, () => second.resolve(), { after: 1 });
    const reports = [];
    const { data } = await t.call(tool, args, { onprogress: (report) => reports.push(report) });
    assert.equal(data.usage.requests, t.api.requests.length);
    assert.equal(data.usage.matrix_elements ?? 0, t.api.billed.matrixElements);
    assert.ok(reports.length > 0 && reports.every(({ progress, total }) => progress <= total));
    assert.ok(pairs(reports).every(([a, b]) => a.progress < b.progress));
  });

  Deno.test(`${tool} drops its requests when cancelled, and sends no more`, async () => {
    await using t = await setUp();
    const cancel = new AbortController();
    const dropped = Promise.withResolvers();
    t.api.intercept(parallel, ({ signal }) => {
      signal.addEventListener("abort", dropped.resolve);
      cancel.abort();
      return new Promise(() => {});
    });
    await assert.rejects(t.call(tool, args, { signal: cancel.signal }));
    await dropped.promise;
    const billed = { ...t.api.billed };
    await t.call("distance_tool", { from: town.center, to: town.hilltop });
    assert.deepEqual(t.api.billed, billed);
  });
}

Deno.test("no name is looked up for a call that is over the default budget", async () => {
  await using t = await setUp();
  for (const tool of ["matrix_tool", "optimization_tool"]) {
    const message = await t.fail(tool, { coordinates: names(51) });
    assert.match(message, /needs 2601 matrix elements.*--max-matrix-elements/);
  }
  assert.match(await t.fail("elevation_tool", { points: names(51) }), /needs 102 Mapbox requests/);
  assert.equal(t.api.requests.length, 0);
});

Deno.test("after a failure no new request starts", async () => {
  await using t = await setUp();
  t.api.intercept("tilequery", forbidden);
  assert.match(await t.fail("elevation_tool", { points: doors(100) }), /HTTP 403/);
  assert.ok(t.api.requests.length <= 20);
});

Deno.test("searches keep to Search Box's ten a second", async () => {
  await using t = await setUp({}, { rateLimits: false });
  const begun = Date.now();
  const arrivals = [];
  t.api.intercept("/category/", () => void arrivals.push(Date.now() - begun));
  await t.call("reachable_places_tool", { origin: town.center, category: "cafe", minutes: 15 });
  assert.ok(arrivals[10] >= 1000);
});
