import assert from "node:assert/strict";
import * as fc from "fast-check";
import { areaOf } from "../../src/geo/area.ts";
import { bboxOf } from "../../src/geo/bbox.ts";
import { centroids } from "../../src/geo/centroid.ts";
import { containment } from "../../src/geo/contains.ts";
import { hull } from "../../src/geo/hull.ts";
import { areas, clip, union } from "../../src/geo/overlay.ts";
import { destination, distance, EARTH_RADIUS } from "../../src/geo/sphere.ts";
import {
  anywhere,
  assertClose,
  assertValid,
  between,
  holds,
  midLatitudes,
  radii,
  size,
} from "./arbitraries.ts";
import { box, circle, countries, mapPositions, randomFrom, rotate, star } from "./scenes.ts";

const EARTH = 4 * Math.PI * EARTH_RADIUS ** 2;
const parts = (polygons) => ({ points: [], lines: [], polygons });
const centreOf = (polygons) => centroids([parts(polygons)]).whole;

const pairAt = (place) =>
  fc.tuple(place, size, radii, radii, between(0, 360)).map(([centre, metres, a, b, heading]) => [
    [star(centre, a.map((n) => n * metres))],
    [star(destination(centre, metres / 2, heading), b.map((n) => n * metres))],
  ]);

Deno.test("two areas add up to their union and their intersection, anywhere", async () => {
  await holds(200, pairAt(anywhere), ([a, b]) => {
    const [first, second] = areas([[a], [b]]).each;
    const either = union([a, b]);
    const [both, rest] = ["inside", "outside"].map((keep) => clip([[a]], [b], keep).each[0]);
    for (const { polygons } of [either, both, rest]) assertValid(polygons);
    assertClose(either.area + both.area, first + second, (first + second) * 1e-3);
    assertClose(both.area + rest.area, first, first * 1e-3);
  });
});

Deno.test("turning a scene about the Earth's axis changes no result", async () => {
  await holds(100, pairAt(midLatitudes), between(-180, 180), (scene, degrees) => {
    const turned = rotate(scene, degrees);
    const { area } = union(scene);
    assertClose(union(turned).area, area, area * 1e-3);
    const drift = distance(centreOf(turned), rotate(centreOf(scene), degrees));
    assertClose(drift, 0, Math.sqrt(area) * 1e-3);
    const [west, south, east, north] = bboxOf(parts(scene));
    const moved = bboxOf(parts(turned));
    assertClose(distance(rotate([west, south], degrees), moved.slice(0, 2)), 0, 0.001);
    assertClose(distance(rotate([east, north], degrees), moved.slice(2)), 0, 0.001);
    const { area: hullArea } = hull(scene.flat(2));
    assertClose(hull(turned.flat(2)).area, hullArea, hullArea * 1e-3);
  });
});

Deno.test("a point is in a union when it is in any of the polygons", async () => {
  await holds(100, pairAt(anywhere), (scene) => {
    const [inAny, inUnion] = [containment(scene), containment(union(scene).polygons)];
    const [corner, , , far] = scene[0][0];
    for (let heading = 1; heading < 360; heading += 37) {
      const probe = destination(corner, distance(corner, far) * 0.71, heading);
      const around = [0, 90, 180, 270].map((way) => inAny(destination(probe, 0.03, way)));
      if (new Set(around).size === 1) assert.equal(inUnion(probe), inAny(probe));
    }
  });
});

Deno.test("a circle has its own area and centre, even round a pole", async () => {
  await holds(100, anywhere, size, (centre, metres) => {
    const polygons = [[circle(centre, metres, 720)]];
    const cap = EARTH * Math.sin(metres / EARTH_RADIUS / 2) ** 2;
    assertClose(areaOf(polygons), cap, cap * 2e-3);
    assertClose(distance(centreOf(polygons), centre), 0, metres * 2e-3);
    assert.ok(containment(polygons)(centre));
  });
});

Deno.test("a hull holds all its points", async () => {
  await holds(100, anywhere, size, radii, (centre, metres, shares) => {
    const points = star(centre, shares.map((n) => n * metres));
    const { polygons } = hull(points);
    assertValid(polygons);
    const inside = containment(polygons);
    const near = (point) =>
      Array.from({ length: 72 }, (_, i) => destination(point, 0.02 + metres / 100, i * 5));
    assert.ok(points.every((point) => inside(point) || near(point).some(inside)));
  });
});

Deno.test("rings round the whole world mean what they say", () => {
  const world = [box(-180, -90, 180, 90)];
  const tropics = [box(-180, -30, 180, 30)];
  for (const [polygon, share] of [[world, 1], [tropics, 0.5], [[box(-180, 30, 180, 90)], 0.25]]) {
    assertClose(areaOf([polygon]), EARTH * share, 1e3);
    assertClose(areaOf(union([polygon]).polygons), EARTH * share, 1e3);
  }
  const rest = clip([[world]], [tropics], "outside").each[0];
  assertValid(rest.polygons);
  assertClose(rest.area, EARTH / 2, 1e3);
  assert.deepEqual(bboxOf(parts([tropics])), [-180, -30, 180, 30]);
  assert.throws(() => centreOf([world]), /no centroid/);
});

Deno.test("a wedge that meets a pole across the antimeridian is the narrow one", () => {
  assertClose(areaOf([[box(170, 60, -170, 90)]]), areaOf([[box(-10, 60, 10, 90)]]), 1);
  assert.deepEqual(bboxOf(parts([[box(170, 60, -170, 90)]])), [170, 60, -170, 90]);
});

Deno.test("the countries of the world merge without losing land", async () => {
  const all = [...(await countries("110m")).values()];
  const land = union(all.flat());
  assertValid(land.polygons);
  assertClose(land.area / 1e12, 147, 1);
  assertClose(land.area, areas(all).each.reduce((a, b) => a + b), land.area * 1e-4);
});

Deno.test("copies of a border that differ by a hair merge into a valid shape", async () => {
  const world = [...(await countries("110m")).values()];
  await holds(
    40,
    fc.constantFrom(...world),
    between(-10, -5),
    fc.integer({ min: 1 }),
    (land, power, seed) => {
      const random = randomFrom(seed);
      const jitter = (n) => Number.isInteger(n) ? n : n + (random() - 0.5) * 10 ** power;
      const copy = () =>
        mapPositions(land, (p) => p.map(jitter)).map((rings) => rings.map((r) => r.with(-1, r[0])));
      const merged = union([...copy(), ...copy(), ...copy()]);
      assertValid(merged.polygons);
      assertClose(merged.area, areaOf(land), areaOf(land) * 1e-3);
    },
  );
});

Deno.test("a border drawn with more vertices on one side leaves no slivers", async () => {
  const world = await countries("110m");
  const [spain, portugal] = [world.get("Spain"), world.get("Portugal")];
  const inThirds = ([ring]) => [[
    ...ring.slice(1).flatMap(([x, y], i) =>
      [1, 2 / 3, 1 / 3].map((t) => [x + (ring[i][0] - x) * t, y + (ring[i][1] - y) * t])
    ),
    ring[0],
  ]];
  const redrawn = spain.map(inThirds);
  assert.deepEqual(clip([spain], redrawn, "outside").each[0].polygons, []);
  assert.deepEqual(clip([portugal], redrawn, "inside").each[0].polygons, []);
  assert.deepEqual(union([...portugal, ...redrawn]).polygons.map((rings) => rings.length), [1]);
});

Deno.test("islands in lakes keep their own holes", () => {
  const rings = [0, 2, 4].map((
    n,
  ) => [box(n, n, 20 - n, 20 - n), box(n + 1, n + 1, 19 - n, 19 - n)]);
  const { polygons, area } = union(rings);
  assert.deepEqual(polygons.map((polygon) => polygon.length), [2, 2, 2]);
  assertClose(area, areaOf(rings), 1);
  assert.ok(!containment(polygons)([3.5, 3.5]) && containment(polygons)([4.5, 4.5]));
});

Deno.test("both lobes count where a ring crosses itself at a vertex", () => {
  const eight = [[[0, 0], [1, 1], [2, 2], [2, 0], [1, 1], [0, 2], [0, 0]]];
  assertClose(areas([[eight]]).whole, areaOf([[box(0, 0, 2, 2)]]) / 2, 1e7);
});
