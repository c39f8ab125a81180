import assert from "node:assert/strict";
import * as fc from "fast-check";
import { solveTour } from "../../src/travel/tour.ts";
import { exactCost, pathCost, TOWN_OPTIMA, townCosts } from "./optima.ts";
import { range, seeded } from "./support.ts";

const solve = (costs, precedence = []) =>
  solveTour({ costs, precedence }, new AbortController().signal);

function assertGood(costs, path, optimum, precedence = []) {
  assert.deepEqual(path.toSorted((a, b) => a - b), range(costs.length));
  assert.deepEqual([path[0], path.at(-1)], [0, costs.length - 1]);
  for (const [a, b] of precedence) assert.ok(path.indexOf(a) < path.indexOf(b));
  const cost = pathCost(costs, path);
  assert.ok(cost >= optimum - 1e-6 && cost <= optimum * 1.02, `${cost} against ${optimum}`);
}

Deno.test("small tours are within 2% of the exact answer, for any costs and pairs", async () => {
  const sizes = fc.integer({ min: 2, max: 14 });
  await fc.assert(
    fc.asyncProperty(sizes, fc.nat(3), fc.nat(), async (size, pairCount, seed) => {
      const random = seeded(seed);
      const costs = range(size).map(() => range(size).map(() => Math.floor(1000 * random())));
      const precedence = range(pairCount).map((i) => [2 * i + 2, 2 * i + 1])
        .filter(([pickup]) => pickup < size - 1);
      const optimum = exactCost(costs, { start: 0, end: size - 1, precedence });
      assertGood(costs, await solve(costs, precedence), optimum, precedence);
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("tours of the town's one-way streets are within 2% of the proven best", async () => {
  for (const known of TOWN_OPTIMA.filter(({ count }) => count <= 100)) {
    const costs = townCosts(known);
    assertGood(costs, await solve(costs), known.seconds);
  }
});

Deno.test("a tour of a 10 by 10 lattice is within 2% of its 100 unit steps", async () => {
  const points = [...range(100), 0].map((i) => i * 37 % 100).map((i) => [i % 10, i / 10 | 0]);
  const costs = points.map(([x, y]) => points.map(([u, v]) => Math.hypot(x - u, y - v)));
  assertGood(costs, await solve(costs), 100);
});

Deno.test("pairs that fix the whole order are kept, however bad that order is", async () => {
  const costs = range(42).map((a) => range(42).map((b) => Math.abs(a - b)));
  const order = range(40).map((i) => 1 + i * 17 % 40);
  const precedence = order.flatMap((a, i) => order.slice(i + 1).map((b) => [a, b]));
  assert.deepEqual(await solve(costs, precedence), [0, ...order, 41]);
});

Deno.test("the same problem gets the same tour", async () => {
  const costs = range(15).map(() => range(15).map(() => 1));
  assert.deepEqual(await solve(costs), await solve(costs));
});

Deno.test("the solver lets other work run, and stops when cancelled", async () => {
  const costs = range(200).map((a) => range(200).map((b) => Math.abs(a - b)));
  const cancel = new AbortController();
  setTimeout(() => cancel.abort(new Error("enough")));
  await assert.rejects(solveTour({ costs, precedence: [] }, cancel.signal), /enough/);
});
