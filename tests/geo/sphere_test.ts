import assert from "node:assert/strict";
import * as fc from "fast-check";
import { nearestOnLine, pointAlong, sliceLine } from "../../src/geo/line.ts";
import { bearing, destination, distance, lineLength, midpoint } from "../../src/geo/sphere.ts";
import { anywhere, assertClose, between, holds, radii, size } from "./arbitraries.ts";
import { star } from "./scenes.ts";

Deno.test("destination inverts distance and bearing", async () => {
  await holds(500, anywhere, anywhere, (a, b) => {
    assertClose(distance(destination(a, distance(a, b), bearing(a, b)), b), 0, 0.5);
  });
});

Deno.test("a midpoint is half the way from each end", async () => {
  await holds(300, anywhere, anywhere, (a, b) => {
    for (const end of [a, b]) assertClose(distance(end, midpoint(a, b)), distance(a, b) / 2, 0.5);
  });
});

const track = fc.tuple(anywhere, size, radii)
  .map(([centre, metres, shares]) => star(centre, shares.map((n) => n * metres)).slice(1));

Deno.test("no point along a line is nearer than the nearest", async () => {
  await holds(100, track, between(0, 360), between(0, 0.3), (line, heading, share) => {
    const length = lineLength(line);
    const target = destination(line[3], length * share, heading);
    const nearest = nearestOnLine(line, target);
    assertClose(distance(pointAlong(line, nearest.along), nearest.position), 0, 0.01);
    for (let i = 0; i <= 50; i++) {
      assert.ok(distance(pointAlong(line, length * i / 50), target) > nearest.distance - 0.01);
    }
  });
});

Deno.test("a slice of a line is as long as was asked", async () => {
  await holds(100, track, between(0, 1), between(0, 1), (line, a, b) => {
    const [from, to] = [Math.min(a, b), Math.max(a, b)].map((share) => share * lineLength(line));
    assertClose(lineLength(sliceLine(line, from, to)), to - from, 0.01);
  });
});
