import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ringLocator } from "../../src/geo/contains.ts";
import { holds } from "./arbitraries.ts";

/** Exact on whole numbers, where points often fall right on an edge or level with a corner. */
function placeOf(ring, x, y) {
  let winding = 0;
  for (let i = 1; i < ring.length; i++) {
    const [[ax, ay], [bx, by]] = [ring[i - 1], ring[i]];
    const side = (bx - ax) * (y - ay) - (by - ay) * (x - ax);
    if (side === 0 && (ax - x) * (bx - x) <= 0 && (ay - y) * (by - y) <= 0) return "edge";
    if (ay <= y && by > y && side > 0) winding++;
    if (ay > y && by <= y && side < 0) winding--;
  }
  return winding ? "inside" : "outside";
}

Deno.test("the index places every point as a plain count of crossings does", async () => {
  const step = fc.integer({ min: -6, max: 6 });
  const walk = fc.array(fc.tuple(step, step), { minLength: 3, maxLength: 150, size: "max" });
  await holds(15, walk, (steps) => {
    const ring = [[0, 0]];
    for (const [east, north] of steps) ring.push([ring.at(-1)[0] + east, ring.at(-1)[1] + north]);
    ring.push([0, 0]);
    const locate = ringLocator(ring);
    for (let x = -50; x <= 50; x++) {
      for (let y = -50; y <= 50; y++) assert.equal(locate(x, y), placeOf(ring, x, y));
    }
  });
});
