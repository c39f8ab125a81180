import assert from "node:assert/strict";
import * as fc from "fast-check";
import { containment } from "../../src/geo/contains.ts";
import { hasCrossing } from "../../src/geo/crossings.ts";
import { areas, union } from "../../src/geo/overlay.ts";
import { farthest, simplifyLine } from "../../src/geo/simplify.ts";
import { simplify } from "../../src/geo/topology.ts";
import { unwrapLine } from "../../src/geo/unwrap.ts";
import { assertClose, between, holds } from "./arbitraries.ts";
import { countries, rotate } from "./scenes.ts";

const world = await countries("50m");
const multi = (coordinates) => ({ type: "MultiPolygon", coordinates });

Deno.test("a simplified country stays valid and within the tolerance", async () => {
  const lands = ["Norway", "Croatia", "Gambia", "South Africa", "Italy", "Bangladesh", "Denmark"];
  await holds(20, fc.constantFrom(...lands), between(-2, 0.5), (name, power) => {
    const [{ coordinates }] = simplify([multi(world.get(name))], 10 ** power);
    assert.ok(!hasCrossing(coordinates.flat()));
    for (const [shell, ...holes] of coordinates) {
      assert.ok(holes.flat().every(containment([[shell]])));
    }
    world.get(name).flat().forEach((ring, n) => {
      const kept = coordinates.flat()[n];
      assert.ok(kept.length >= 4);
      let from = 0;
      for (const position of kept.slice(1)) {
        const to = ring.findIndex((p, i) => i > from && String(p) === String(position));
        assert.ok(!(farthest(ring, from, to).degrees > 10 ** power));
        from = to;
      }
    });
  });
});

Deno.test("neighbours still share their borders, with no gap or overlap", () => {
  const lands = ["Austria", "Czechia", "Slovakia", "Hungary", "Poland"].map((n) => world.get(n));
  const simple = simplify(lands.map(multi), 0.2).map(({ coordinates }) => coordinates);
  assert.ok(simple.flat(3).length < lands.flat(3).length / 5);
  assert.deepEqual(union(simple.flat()).polygons.map((rings) => rings.length), [1]);
  const { each, whole } = areas(simple);
  assertClose(each.reduce((a, b) => a + b), whole, 1e3);
});

Deno.test("a ring across the antimeridian simplifies as it would elsewhere", () => {
  const iceland = world.get("Iceland");
  const [here, there] = [iceland, rotate(iceland, 199)]
    .map((polygons) => simplify([multi(polygons)], 0.1)[0].coordinates[0][0]);
  assert.equal(there.length, here.length);
  assert.deepEqual(unwrapLine(there), there);
});

Deno.test("a straight line over half the world keeps its direction", () => {
  const line = Array.from({ length: 31 }, (_, i) => [i * 10 - 150, 0]);
  const simple = simplifyLine(line, 1);
  assert.ok(simple.length < 6);
  assert.deepEqual(unwrapLine(simple).at(-1), [150, 0]);
});
