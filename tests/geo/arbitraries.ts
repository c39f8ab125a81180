import assert from "node:assert/strict";
import * as fc from "fast-check";
import { containment } from "../../src/geo/contains.ts";
import { hasCrossing } from "../../src/geo/crossings.ts";
import { sweptArea } from "../../src/geo/unwrap.ts";

/** Runs a property on repeatable input. `FUZZ=20` runs twenty times as many, on fresh seeds. */
export function holds(numRuns: number, ...property) {
  const fuzz = Number(Deno.env.get("FUZZ") ?? 0);
  const options = fuzz ? { numRuns: numRuns * fuzz, endOnFailure: true } : { numRuns, seed: 1 };
  return fc.assert(fc.property(...property), options);
}

/** Evenly spread, unlike `fc.double`, most of whose values are next to zero. */
export const between = (min: number, max: number) =>
  fc.noBias(fc.integer({ min: 0, max: 1e7 })).map((n) => min + (max - min) * n / 1e7);

const longitude = fc.oneof(between(-180, 180), between(179.99, 180), fc.constantFrom(-180, 0, 180));
export const midLatitudes = fc.tuple(longitude, between(-70, 70));
export const anywhere = fc.tuple(
  longitude,
  fc.oneof(between(-90, 90), between(89, 90), between(-90, -89.99)),
);

/** From a room to a country, in metres. */
export const size = between(0.5, 6).map((power) => 10 ** power);
export const radii = fc.array(between(0.3, 1), { minLength: 8, maxLength: 40, size: "max" });

export function assertClose(actual: number, expected: number, tolerance: number) {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${actual} is not ${expected} ± ${tolerance}`,
  );
}

/** Valid, and as RFC 7946 asks: in range, with anticlockwise shells and clockwise holes. */
export function assertValid(polygons) {
  assert.ok(!hasCrossing(polygons.flat()), "edges cross");
  for (const [shell, ...holes] of polygons) {
    assert.ok(sweptArea(shell) < 1e-15 && holes.every((hole) => sweptArea(hole) > -1e-15));
    const inShell = containment([[shell]]);
    assert.ok(holes.every((hole) => hole.some(inShell)), "a hole is outside its shell");
  }
  for (const ring of polygons.flat()) {
    assert.deepEqual(ring[0], ring.at(-1));
    assert.ok(ring.every(([x, y]) => Math.abs(x) <= 180 && Math.abs(y) <= 90), "out of range");
    assert.ok(ring.every(([x], i) => !i || Math.abs(x - ring[i - 1][0]) <= 180), "an edge jumps");
  }
}
