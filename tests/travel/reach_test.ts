import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertNear, forbidden, pairs, seconds, setUp } from "./support.ts";

const CAFES = { origin: town.center, category: "cafe", minutes: 10 };

const inReach = ({ origin, category, minutes, profile = "walking" }) =>
  town.inCategory(category)
    .filter(({ position }) => seconds(origin, position, profile) <= minutes * 60)
    .map(({ name }) => name);

async function search(t, args) {
  const answer = await t.call("reachable_places_tool", args);
  const rows = (await t.read(answer.ref)).features.map(({ properties }) => properties);
  return { ...answer, rows, names: new Set(rows.map(({ name }) => name)) };
}

Deno.test("every place in reach is found and no other, quickest first", async () => {
  await using t = await setUp();
  for (
    const args of [
      CAFES,
      { ...CAFES, minutes: 1 },
      { ...CAFES, origin: town.landmarks.museum.position, minutes: 15 },
      { ...CAFES, origin: town.at(-1000, 600), minutes: 6, profile: "cycling" },
      { ...CAFES, minutes: 12, profile: "driving" },
      { ...CAFES, category: "restaurant", minutes: 4, profile: "driving-traffic" },
    ]
  ) {
    const { data, rows, names } = await search(t, args);
    assert.deepEqual(names, new Set(inReach(args)));
    assert.deepEqual([data.count, data.complete, data.warnings], [rows.length, true, undefined]);
    assert.ok(pairs(rows).every(([a, b]) => a.minutes <= b.minutes));
    for (const { longitude, latitude, minutes } of data.places) {
      const truth = seconds(args.origin, [longitude, latitude], args.profile ?? "walking");
      assertNear(minutes, truth / 60, 0.051);
    }
  }
});

Deno.test("the list gets past the API's 25, and the area has a ref of its own", async () => {
  await using t = await setUp();
  const { data, text } = await search(t, CAFES);
  assert.ok(data.count > 60);
  assert.equal(data.places.length, 10);
  assert.match(text, new RegExp(`^${data.count} places within 10 min, walking. That is all`));
  const [area] = (await t.read(data.area_ref)).features;
  assert.deepEqual([area.geometry.type, area.properties.contour], ["Polygon", 10]);
  assert.deepEqual(data.usage, {
    requests: t.api.requests.length,
    matrix_elements: t.api.billed.matrixElements,
  });
});

Deno.test("a search by name gets past its cap of 10", async () => {
  await using t = await setUp();
  const { data, names } = await search(t, { origin: town.center, q: "Cafe", minutes: 6 });
  assert.ok(data.complete && names.size > 10);
  assert.deepEqual(names, new Set(inReach({ ...CAFES, minutes: 6 })));
});

Deno.test("on any budget it stays within it, and claims to be complete only if it is", async () => {
  const truth = new Set(inReach(CAFES));
  const claims = new Set();
  const budgets = [4, 6, 9, 14, 30].map((maxRequests) => ({ maxRequests, maxMatrixElements: 999 }));
  for (const budget of [...budgets, { maxRequests: 100, maxMatrixElements: 60 }]) {
    await using t = await setUp(budget);
    const { data, text, names } = await search(t, CAFES);
    assert.ok(t.api.requests.length <= budget.maxRequests);
    assert.ok(t.api.billed.matrixElements <= budget.maxMatrixElements);
    assert.ok(names.size >= 25 && names.isSubsetOf(truth));
    if (data.complete) assert.equal(names.size, truth.size);
    else assert.match(text, /^At least .*may be incomplete/s);
    claims.add(data.complete);
  }
  assert.equal(claims.size, 2);
});

Deno.test("a search that fails midway gives a partial list", async () => {
  await using t = await setUp();
  t.api.intercept("/category/", forbidden, { after: 2 });
  const { data, names } = await search(t, CAFES);
  assert.deepEqual([data.partial, data.complete], [true, false]);
  assert.ok(names.size >= 25 && names.isSubsetOf(new Set(inReach(CAFES))));
});

Deno.test("places in the area that could not be timed are listed last, and not counted", async () => {
  await using t = await setUp();
  t.api.intercept("directions-matrix", forbidden, { after: 1 });
  const { data, rows, text } = await search(t, { ...CAFES, limit: 30 });
  assert.deepEqual([data.partial, data.complete], [true, false]);
  assert.equal(rows.findIndex(({ minutes }) => minutes === undefined), data.count);
  assert.ok(rows.length > 60);
  assert.match(text, /not timed/);
});

Deno.test("mistakes are explained", async () => {
  await using t = await setUp();
  const fail = (more) => t.fail("reachable_places_tool", { ...CAFES, ...more });
  assert.match(await fail({ q: "Fox" }), /Give either category/);
  assert.match(await fail({ category: "caffe" }), /Unknown category.*cafe/);
  assert.match(await fail({ origin: town.openSea }), /no reachable area/);
});
