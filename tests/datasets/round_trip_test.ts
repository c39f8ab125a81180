import assert from "node:assert/strict";
import * as fc from "fast-check";
import Papa from "papaparse";
import { ToolError } from "../../src/errors.ts";
import { exportText } from "../../src/tools/data/export.ts";
import { between, holds } from "../geo/arbitraries.ts";
import { parse } from "./parsing.ts";

const plain = { noNullPrototype: true };
const degrees = (most: number) =>
  fc.oneof(between(-most, most), fc.constant(1e-7)).map((n) => Number(n.toFixed(7)) + 0);
const position = fc.tuple(degrees(180), degrees(90));
const several = (item, minLength = 1) => fc.array(item, { minLength, maxLength: 4 });
const line = several(position, 2);
const polygon = several(several(position, 3).map((ring) => [...ring, ring[0]]));
const typed = (type: string, coordinates) =>
  fc.record({ type: fc.constant(type), coordinates }, plain);
const point = typed("Point", position);
const track = fc.oneof(typed("LineString", line), typed("MultiLineString", several(line, 2)));
const single = fc.oneof(
  point,
  track,
  typed("MultiPoint", several(position)),
  typed("Polygon", polygon),
  typed("MultiPolygon", several(polygon)),
);
const geometry = fc.oneof(
  single,
  several(single).map((geometries) => ({ type: "GeometryCollection", geometries })),
);

/** Full of what delimits, quotes or starts a formula. */
const awkward = fc.string({ unit: fc.constantFrom(..."a1é😀,;|\t\n \"'<>&=+-@.") });
const name = awkward.map((text) => `N${text}n`);
const featuresOf = (geometry, properties) =>
  several(fc.record({ type: fc.constant("Feature"), geometry, properties }, plain));
const exported = (features, format) => exportText({ kind: "data", title: "", features }, format);

function assertSurvives(format: string, features) {
  const loaded = parse(exported(features, format));
  assert.deepEqual([loaded.features, loaded.skipped], [features, []]);
}

Deno.test("any features survive GeoJSON", async () => {
  const value = fc.json().map((text) => JSON.parse(JSON.stringify(JSON.parse(text))))
    .filter((value) => !/\d{16}/.test(JSON.stringify(value)));
  const features = featuresOf(fc.option(geometry), fc.record({ name: awkward, value }, plain));
  await holds(150, features, (features) => assertSurvives("geojson", features));
});

Deno.test("geometry, text, codes and numbers survive CSV", async () => {
  const properties = fc.record({
    name,
    zip: fc.nat().map((n) => `0${n}`),
    amount: fc.integer().map((n) => n / 1000),
  }, plain);
  const features = fc.oneof(featuresOf(point, properties), featuresOf(geometry, properties));
  await holds(300, features, (features) => assertSurvives("csv", features));
});

Deno.test("waypoints and tracks survive GPX, with their times and heights", async () => {
  const properties = fc.record({ name, description: name }, plain);
  await holds(100, featuresOf(point, properties), featuresOf(track, properties), (spots, rides) => {
    for (const { geometry, properties } of rides) {
      const heights = geometry.coordinates.flat(2).filter((_, i) => i % 2);
      properties.elevations = heights;
      properties.times = heights.map((_, i) => `2024-05-01T08:00:${10 + i}Z`);
    }
    assertSurvives("gpx", [...spots, ...rides]);
  });
});

Deno.test("no exported heading or cell can run as a formula", async () => {
  const properties = fc.dictionary(awkward, fc.oneof(awkward, several(awkward)), { minKeys: 1 });
  await holds(300, featuresOf(fc.constant(null), properties), (features) => {
    const cells = Papa.parse(exported(features, "csv"), { delimiter: "," }).data.flat();
    assert.deepEqual(cells.filter((cell) => /^\s*[=+\-@]|^\t/.test(cell)), []);
  });
});

Deno.test("a damaged file of any format loads or is refused, and never crashes", async () => {
  const features = featuresOf(geometry, fc.record({ name }));
  const format = fc.constantFrom("geojson", "csv", "gpx");
  await holds(400, features, format, between(0, 1), fc.nat(30), awkward, (...damage) => {
    const [features, format, share, lost, added] = damage;
    const text = exported(features, format);
    const at = Math.floor(text.length * share);
    try {
      assert.ok(parse(text.slice(0, at) + added + text.slice(at + lost)).features.length > 0);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
    }
  });
});
