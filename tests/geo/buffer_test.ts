import assert from "node:assert/strict";
import * as fc from "fast-check";
import { areaOf } from "../../src/geo/area.ts";
import { buffer } from "../../src/geo/buffer.ts";
import { containment } from "../../src/geo/contains.ts";
import { nearestOnLines } from "../../src/geo/line.ts";
import { densify } from "../../src/geo/offset.ts";
import { union } from "../../src/geo/overlay.ts";
import { destination, EARTH_RADIUS } from "../../src/geo/sphere.ts";
import { unwrapLine } from "../../src/geo/unwrap.ts";
import { anywhere, assertClose, assertValid, between, holds, radii, size } from "./arbitraries.ts";
import { box, circle, countries, randomFrom, star } from "./scenes.ts";

const grown = (parts, metres: number) =>
  buffer([{ points: [], lines: [], polygons: [], ...parts }], metres).each[0];

/** Checks the buffer against its definition, at points scattered round the shape's vertices. */
function assertTrueBuffer({ lines = [], polygons = [] }, metres: number) {
  const result = grown({ lines, polygons }, metres).polygons;
  assertValid(result);
  const radius = Math.abs(metres);
  const outlines = polygons.flat().map((ring) =>
    densify(unwrapLine(ring), "straight", radius / 1e3)
  );
  const edges = [...lines, ...outlines];
  const vertices = edges.flat();
  const [inShape, inResult] = [containment(polygons), containment(result)];
  const random = randomFrom(5);
  for (let i = 0; i < 60; i++) {
    const vertex = vertices[Math.floor(random() * vertices.length)];
    const probe = destination(vertex, radius * 1.5 * random(), 360 * random());
    const away = nearestOnLines(edges, probe).distance * (inShape(probe) ? -1 : 1);
    if (Math.abs(away - metres) < 0.03 + radius * 0.01) continue;
    assert.equal(inResult(probe), away < metres, `${probe} is ${away} m away, of ${metres}`);
  }
}

const reach = between(-1.5, 0.5).map((power) => 10 ** power);

Deno.test("a point's buffer is a spherical cap, wherever and however large", async () => {
  await holds(100, anywhere, between(0.5, 6.95), (centre, power) => {
    const cap = 4 * Math.PI * (EARTH_RADIUS * Math.sin(10 ** power / EARTH_RADIUS / 2)) ** 2;
    const { area, polygons } = grown({ points: [centre] }, 10 ** power);
    assertValid(polygons);
    assertClose(area, cap, cap * 0.005);
  });
});

Deno.test("a wandering line's buffer is the ground within reach of it", async () => {
  const steps = fc.array(fc.tuple(between(0, 1), between(0, 360)), { minLength: 1, maxLength: 30 });
  await holds(40, anywhere, size, steps, reach, (start, metres, steps, share) => {
    const line = [start];
    for (const [n, heading] of steps) line.push(destination(line.at(-1), n * metres, heading));
    assertTrueBuffer({ lines: [line] }, metres * share);
  });
});

Deno.test("a polygon with a hole grows and shrinks by the distance", async () => {
  const place = fc.tuple(fc.oneof(between(-180, 180), fc.constant(180)), between(-75, 75));
  await holds(
    60,
    place,
    size,
    radii,
    radii,
    reach,
    fc.boolean(),
    (centre, metres, a, b, share, grows) => {
      const polygon = [
        star(centre, a.map((n) => n * metres)),
        star(centre, b.map((n) => n * metres / 5)),
      ];
      assertTrueBuffer({ polygons: [polygon] }, metres * share * (grows ? 1 : -0.2));
    },
  );
});

Deno.test("a polygon at a pole grows and shrinks by the distance", async () => {
  await holds(12, anywhere, size, between(-0.9, 2), (centre, metres, share) => {
    fc.pre(Math.abs(share) > 0.05);
    assertTrueBuffer({ polygons: [[circle(centre, metres, 90)]] }, metres * share);
  });
});

Deno.test("real coasts grow and shrink by the distance", async () => {
  const world = await countries("50m");
  const lands = ["Norway", "Chile", "Greece", "Philippines", "South Africa", "Iceland"];
  await holds(8, fc.constantFrom(...lands), between(3, 5.7), fc.boolean(), (name, power, grows) => {
    assertTrueBuffer({ polygons: world.get(name) }, 10 ** power * (grows ? 1 : -0.2));
  });
});

Deno.test("a cut at the antimeridian is no border, but an edge along it is", () => {
  const { area } = grown({ polygons: [[box(-1, 0, 1, 1)]] }, -10_000);
  const halves = union([[box(179, 0, -179, 1)]]).polygons;
  assert.equal(halves.length, 2);
  assertClose(grown({ polygons: halves }, -10_000).area, area, area * 1e-4);
  assertClose(grown({ polygons: [[box(178, 0, 180, 1)]] }, -10_000).area, area, area * 1e-4);
});

Deno.test("a hole closes once the buffer reaches across it", () => {
  const ring = [circle([5, 5], 9000), circle([5, 5], 1000)];
  assert.equal(grown({ polygons: [ring] }, 900).polygons[0].length, 2);
  for (const metres of [1100, 5000]) {
    const solid = areaOf([[circle([5, 5], 9000 + metres)]]);
    const { polygons, area } = grown({ polygons: [ring] }, metres);
    assert.equal(polygons[0].length, 1);
    assertClose(area, solid, solid * 0.005);
  }
});

Deno.test("a line that goes nowhere has a round buffer", () => {
  assertClose(grown({ lines: [[[1, 1], [1, 1]]] }, 100).area, Math.PI * 1e4, 100);
});
