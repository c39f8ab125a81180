import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fitForPage } from "../../src/map/for_page.ts";
import { composeScene } from "../../src/map/compose.ts";
import { collection, feature, mapServer } from "./support.ts";

const wrap = (longitude: number) => ((longitude + 180) % 360 + 360) % 360 - 180;
const between = (least: number, most: number) =>
  fc.integer({ min: least * 1000, max: most * 1000 }).map((value) => value / 1000);

/** Points, jagged lines and jagged rings, some with holes, around one spot on the Earth. */
const shapes = fc.record({
  x: fc.oneof(between(-180, 180), fc.constantFrom(-180, 179.99)),
  y: between(-70, 70),
  reach: fc.constantFrom(0.001, 0.1, 4),
  parts: fc.array(
    fc.record({
      type: fc.constantFrom("Point", "LineString", "Polygon", "holed"),
      dx: between(-1, 1),
      dy: between(-1, 1),
      vertices: fc.constantFrom(4, 30, 600),
    }),
    { minLength: 1, maxLength: 140, size: "large" },
  ),
}).map(({ x, y, reach, parts }) =>
  parts.map(({ type, dx, dy, vertices }) => {
    const ring = (scale: number) =>
      Array.from({ length: vertices + 1 }, (_, step) => {
        const i = step % vertices;
        const [angle, radius] = [2 * Math.PI * i / vertices, scale * (1 + (i * 7 % 5) / 10)];
        return [
          wrap(x + reach * (dx + radius * Math.cos(angle))),
          y + reach * (dy + radius * Math.sin(angle)),
        ];
      });
    if (type === "holed") return feature("Polygon", [ring(0.5), ring(0.2).reverse()]);
    const coordinates = { Point: ring(0)[0], LineString: ring(0.5).slice(1), Polygon: [ring(0.5)] };
    return feature(type, coordinates[type]);
  })
);

/** Web Mercator, in pixels from the middle of the image. */
function offsetOf([longitude, latitude], { center, zoom }) {
  const world = 512 * 2 ** zoom;
  const up = (degrees) => Math.log(Math.tan(Math.PI / 4 + degrees * Math.PI / 360)) / 2 / Math.PI;
  return [wrap(longitude - center[0]) / 360 * world, (up(latitude) - up(center[1])) * world];
}

Deno.test("any shapes make a request that the API accepts, with all of them in view", async () => {
  await using mcp = await mapServer({ capabilities: {} });
  const side = fc.integer({ min: 200, max: 1280 });
  await fc.assert(
    fc.asyncProperty(shapes, side, side, async (features, width, height) => {
      const overlays = [{ type: "geojson", data: collection(features) }];
      await mcp.call("static_map_image_tool", { overlays, size: { width, height } });
      const image = mcp.lastImage();
      assert.ok(image.overlays.length > 0);
      const numbers = features.flatMap(({ geometry }) => geometry.coordinates.flat(2));
      let fullest = 0;
      for (let i = 0; i < numbers.length; i += 2) {
        const [x, y] = offsetOf(numbers.slice(i, i + 2), image.view);
        fullest = Math.max(fullest, Math.abs(2 * x / width), Math.abs(2 * y / height));
      }
      assert.ok(fullest < 1, "something is outside the image");
      assert.ok(fullest > 0.49 || image.view.zoom === 15, "the image is zoomed out too far");
    }),
    { seed: 1, numRuns: 20 },
  );
  assert.deepEqual(mcp.api.refusals, []);
});

Deno.test("any text makes a marker that the API accepts", async () => {
  await using mcp = await mapServer({ capabilities: {} });
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.string(), fc.string({ unit: "binary" })), async (label) => {
      const marker = { type: "marker", longitude: 1, latitude: 2, label };
      await mcp.call("static_map_image_tool", { overlays: [marker] });
      await mcp.call("render_map_tool", { markers: [{ coordinates: [1, 2], label }] });
      for (const { image } of mcp.api.requests.slice(-2)) {
        assert.deepEqual(image!.overlays.map(({ position }) => position), [[1, 2]]);
      }
    }),
    { seed: 2, numRuns: 40 },
  );
});

Deno.test("any scene fits in a result, and is changed only with a warning", () => {
  fc.assert(
    fc.property(shapes, fc.constantFrom(1, 6), (features, copies) => {
      const datasets = Array(copies).fill({ kind: "data", title: "Shapes", features });
      const whole = composeScene({ datasets, view: {}, style: "mapbox/standard" });
      const { scene: fitted, warnings } = fitForPage(whole);
      assert.ok(JSON.stringify(fitted).length <= 900_000);
      const parts = ({ layers, markers }) =>
        markers.length + layers.flatMap((l) => [...l.points, ...l.lines, ...l.polygons]).length;
      if (warnings.length === 0) assert.equal(parts(fitted), parts(whole));
    }),
    { seed: 3, numRuns: 8 },
  );
});
