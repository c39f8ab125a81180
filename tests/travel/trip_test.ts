import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { exactCost, pathCost, TOWN_OPTIMA } from "./optima.ts";
import { assertNear, doors, forbidden, range, seconds, setUp } from "./support.ts";

const costsOf = (stops) => stops.map((from) => stops.map((to) => seconds(from, to)));
const sorted = (order) => order.toSorted((a, b) => a - b);
const islet = town.landmarks.islet.position;

Deno.test("every mix of ends and pairs is within 2% of the exact answer", async () => {
  await using t = await setUp();
  for (const size of [2, 7, 14]) {
    const coordinates = doors(size, 60);
    const costs = costsOf(coordinates);
    for (const choices of range(size > 2 ? 16 : 8)) {
      const [roundtrip, fromFirst, toLast, paired] = range(4).map((bit) => !!(choices >> bit & 1));
      const pairs = paired ? [[5, 1], [1, 3], [4, 2]] : [];
      const ends = { source: fromFirst ? "first" : "any", destination: toLast ? "last" : "any" };
      const args = { coordinates, roundtrip, pairs, ...ends };
      const { data: { order, trips } } = await t.call("optimization_tool", args);

      assert.deepEqual(sorted(order), range(size));
      if (fromFirst) assert.equal(order[0], 0);
      if (toLast) assert.equal(order.at(-1), size - 1);
      for (const [a, b] of pairs) assert.ok(order.indexOf(a) < order.indexOf(b));
      const cost = pathCost(costs, roundtrip ? [...order, order[0]] : order);
      assertNear(trips[0].duration, cost, 1);
      const optimum = exactCost(costs, {
        start: fromFirst || roundtrip ? order[0] : undefined,
        end: toLast ? size - 1 : undefined,
        loop: roundtrip,
        precedence: pairs,
      });
      assert.ok(cost <= optimum * 1.02, `${cost} against ${optimum} for ${size}, ${choices}`);
    }
  }
});

Deno.test("up to 12 stops take one request", async () => {
  await using t = await setUp();
  const { data } = await t.call("optimization_tool", { coordinates: doors(12) });
  assert.deepEqual([data.usage, t.api.billed.optimization], [{ requests: 1 }, 1]);
  assert.deepEqual(data.order.map((stop) => data.waypoints[stop].waypoint_index), range(12));
});

Deno.test("50 addresses fit the default budget, and the ref holds stops and route", async () => {
  await using t = await setUp();
  const addresses = town.addresses.slice(0, 50);
  const coordinates = addresses.map(({ full }) => full);
  const { data, ref } = await t.call("optimization_tool", { coordinates });
  const best = TOWN_OPTIMA.find(({ first, count }) => first === 0 && count === 50).seconds;
  assertNear(data.trips[0].duration, best, best * 0.02);
  assert.deepEqual(data.usage, { requests: 50 + 12 + 3, matrix_elements: 2500 });
  const { features } = await t.read(ref);
  assert.deepEqual(
    features.slice(0, 50).map(({ properties }) => [properties.order, properties.name]),
    data.order.map((stop, place) => [place + 1, coordinates[stop]]),
  );
  const line = features[50].geometry.coordinates;
  assert.deepEqual(line[0], line.at(-1));
});

Deno.test("200 stops work on a raised budget, and 201 are refused", async () => {
  await using t = await setUp({ maxRequests: 250, maxMatrixElements: 40_000 });
  assert.match(await t.fail("optimization_tool", { coordinates: doors(201) }), /2 to 200 stops/);
  const { data } = await t.call("optimization_tool", { coordinates: doors(200) });
  assert.deepEqual(sorted(data.order), range(200));
  assert.equal(data.usage.matrix_elements, t.api.billed.matrixElements);
  const best = TOWN_OPTIMA.find(({ first, count }) => first === 0 && count === 200).seconds;
  assertNear(data.trips[0].duration, best, best * 0.02);
});

for (const size of [5, 15]) {
  Deno.test(`a stop with no route is left out of ${size}, and named`, async () => {
    await using t = await setUp();
    const coordinates = doors(size).with(2, town.landmarks.islet.name);
    const { data, text } = await t.call("optimization_tool", { coordinates, pairs: [[2, 3]] });
    assert.deepEqual(data.unreachable, [2]);
    assert.deepEqual(sorted(data.order), range(size).toSpliced(2, 1));
    assert.match(text, /Left out, as no route reaches them: Seal Rock Beacon/);
    assert.match(text, /Only one stop of these pairs can be reached: \[\[2,3\]\]/);
  });
}

Deno.test("a loop whose first stop is cut off does not start at a drop-off", async () => {
  await using t = await setUp();
  const args = { coordinates: [islet, ...doors(4)], pairs: [[3, 1]] };
  const { data: { order } } = await t.call("optimization_tool", args);
  assert.deepEqual(sorted(order), [1, 2, 3, 4]);
  assert.ok(order.indexOf(3) < order.indexOf(1));
});

Deno.test("a fixed end that is cut off is an error", async () => {
  await using t = await setUp();
  const from = { coordinates: [islet, ...doors(3)], source: "first" };
  assert.match(await t.fail("optimization_tool", from), /No route joins stop 0 to any other/);
  const to = { coordinates: [...doors(3), islet], source: "first", destination: "last" };
  assert.match(await t.fail("optimization_tool", to), /No route joins stop 0 to the last/);
});

Deno.test("a stop far from any road never passes unnoticed", async () => {
  await using t = await setUp();
  const atSea = (size) => ({ coordinates: doors(size).with(-1, town.openSea) });
  for (const size of [15, 30]) {
    const message = await t.fail("optimization_tool", atSea(size));
    assert.match(message, /too far from any road.*The likeliest is \[-95, 44\.46/);
  }
});

Deno.test("impossible pairs are refused before any request", async () => {
  await using t = await setUp();
  const fail = (pairs, more) =>
    t.fail("optimization_tool", { coordinates: doors(5), pairs, ...more });
  assert.match(await fail([[1, 2], [2, 3], [3, 1]]), /would have to come before itself/);
  assert.match(await fail([[1, 5]]), /indexed from 0 to 4/);
  assert.match(await fail([[1, 0]], { source: "first" }), /cannot be a drop-off/);
  assert.match(await fail([[4, 1]], { destination: "last" }), /cannot be a pickup/);
  assert.equal(t.api.requests.length, 0);
});

Deno.test("with part of the matrix missing, the order is a marked estimate", async () => {
  await using t = await setUp();
  t.api.intercept("directions-matrix", forbidden, { after: 3 });
  const { data } = await t.call("optimization_tool", { coordinates: doors(30) });
  assert.equal(data.partial, true);
  assert.match(data.warnings.join(), /estimated, so a better order may exist/);
  assert.deepEqual(sorted(data.order), range(30));
});

Deno.test("when the route cannot be fetched, the order and its times still come", async () => {
  await using t = await setUp();
  t.api.intercept("directions/v5", forbidden);
  const { data } = await t.call("optimization_tool", { coordinates: doors(30) });
  assert.equal(data.partial, true);
  assert.equal(data.trips[0].legs.length, 30);
  assertNear(data.trips[0].duration, TOWN_OPTIMA[0].seconds, TOWN_OPTIMA[0].seconds * 0.02);
});
