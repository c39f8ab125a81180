import assert from "node:assert/strict";
import * as fc from "fast-check";
import { tileMatrix } from "../../src/travel/tiling.ts";
import { range } from "./support.ts";

const cellsOf = ({ sources, destinations }) =>
  sources.flatMap((from) => destinations.map((to) => `${from}>${to}`));

function assertCovers(sources: number[], destinations: number[], limit: number) {
  const tiles = tileMatrix(sources, destinations, limit);
  const wanted = new Set(cellsOf({ sources, destinations }));
  const billed = tiles.flatMap(cellsOf);
  assert.equal(new Set(billed).size, billed.length, "an element is billed twice");
  assert.ok(new Set(billed).isSubsetOf(wanted), "an element was not asked for");
  for (const cell of wanted.difference(new Set(billed))) assert.match(cell, /^(\d+)>\1$/);
  for (const tile of tiles) {
    assert.ok(new Set([...tile.sources, ...tile.destinations]).size <= limit);
    assert.ok(cellsOf(tile).length > 1 || wanted.size === 1, "a 1x1 request");
  }
  return tiles.length;
}

Deno.test("tiles cover any matrix once, within the limit, with no 1x1", () => {
  const points = fc.shuffledSubarray(range(70), { minLength: 1 });
  fc.assert(
    fc.property(points, points, fc.constantFrom(10, 25), (...args) => void assertCovers(...args)),
    { seed: 1, numRuns: 150 },
  );
  for (const size of range(60)) {
    for (const limit of [10, 25]) assertCovers(range(size + 2), range(size + 2), limit);
  }
});

Deno.test("no series of straight cuts tiles a rectangle in fewer requests", () => {
  for (const [limit, largest] of [[10, 24], [25, 40]]) {
    const known = new Map();
    const fewest = (rows: number, columns: number): number =>
      known.getOrInsertComputed(rows * 100 + columns, () =>
        Math.min(
          rows + columns <= limit && rows * columns > 1 ? 1 : Infinity,
          ...range(rows - 1).map((i) => fewest(i + 1, columns) + fewest(rows - i - 1, columns)),
          ...range(columns - 1).map((i) => fewest(rows, i + 1) + fewest(rows, columns - i - 1)),
        ));
    const side = fc.integer({ min: 1, max: largest });
    fc.assert(
      fc.property(side, side, (rows, columns) => {
        fc.pre(rows * columns > 1);
        const tiles = tileMatrix(range(rows), range(columns).map((i) => 100 + i), limit);
        assert.equal(tiles.length, fewest(rows, columns));
      }),
      { seed: 1, numRuns: 150 },
    );
  }
});

Deno.test("a point that is both source and destination is named once, which saves requests", () => {
  const requests = (size, limit) => assertCovers(range(size), range(size), limit);
  assert.deepEqual([25, 26, 30, 50, 100].map((size) => requests(size, 25)), [1, 4, 4, 12, 56]);
  assert.deepEqual([10, 11, 20, 50].map((size) => requests(size, 10)), [1, 4, 10, 85]);
});
