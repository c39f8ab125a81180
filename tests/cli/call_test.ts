import assert from "node:assert/strict";
import { folderOf } from "../datasets/folder.ts";
import { runCommand } from "../support/process.ts";

const FILES = {
  "shops.csv": "name,lat,lon\n@Ada,0.5,0.5\nBo,9,9\nCy,,\n",
  "data/zone.wkt": "POLYGON ((0 0, 1 0, 1 1, 0 1, 0 0))",
};
const SKIPPED = `mapbox-mcp: shops.csv: Could not load 1 item.
mapbox-mcp: shops.csv: Skipped row 4: no lon or lat
`;

async function call(tool: string, args: object, ...flags: string[]) {
  await using folder = await folderOf(FILES);
  return await runCommand(["call", tool, JSON.stringify(args), ...flags], { cwd: folder.path });
}

Deno.test("call prints a tool's text, or its data with --json", async () => {
  const args = { from: [0, 0], to: [1, 0] };
  assert.deepEqual(await call("bearing_tool", args), { code: 0, stdout: "90° (E)\n", stderr: "" });
  const stdin = JSON.stringify(args);
  const { stdout } = await runCommand(["call", "bearing_tool", "-", "--json"], { stdin });
  assert.equal(JSON.parse(stdout).compass, "E");
});

Deno.test("paths stand for refs, and stdout holds nothing but the export", async () => {
  const args = { points: "shops.csv", polygon: ["data/zone.wkt"] };
  assert.deepEqual(await call("points_within_polygon_tool", args, "--export", "csv"), {
    code: 0,
    stdout: `name,longitude,latitude\r\n"'@Ada",0.5,0.5\r\n`,
    stderr: SKIPPED,
  });
});

Deno.test("a path may pick a row, and a file named twice is loaded once", async () => {
  const { stdout, stderr } = await call("bearing_tool", { from: "shops.csv#1", to: "shops.csv#2" });
  assert.match(stdout, /\(NE\)/);
  assert.equal(stderr, SKIPPED);
});

Deno.test("an export argument writes the file, since its link would not last", async () => {
  const filter = [{ column: "name", op: "!=", value: "other.csv" }];
  const { stdout } = await call("read_data_tool", { ref: "shops.csv", filter, export: "geojson" });
  assert.deepEqual(JSON.parse(stdout).features.map((f) => f.properties.name), ["@Ada", "Bo"]);
});

Deno.test("--export writes the rows that were selected, and not their source", async () => {
  const args = { ref: "shops.csv", filter: [{ column: "name", value: "Bo" }] };
  const { stdout } = await call("read_data_tool", args, "--export", "csv");
  assert.equal(stdout, "name,longitude,latitude\r\nBo,9,9\r\n");
});

Deno.test("load_data_tool converts a file that needs options, and owns up to skipped rows", async () => {
  const args = { path: "shops.csv", longitude_column: "lat", latitude_column: "lon" };
  const { stdout, stderr } = await call("load_data_tool", args, "--data-dir=.", "--export", "gpx");
  assert.match(stdout, /<wpt lat="9" lon="9"><name>Bo/);
  assert.match(stderr, /Could not load 1 item/);
});

Deno.test("with --data-dir, paths are inside that folder alone", async () => {
  const bbox = (geometry: string) => call("bbox_tool", { geometry }, "--data-dir", "data");
  assert.match((await bbox("zone.wkt")).stdout, /\[0, 0, 1, 1\]/);
  assert.match((await bbox("../shops.csv")).stderr, /no file .* inside the data folder/);
});

Deno.test("a failure goes to stderr, with exit code 1", async () => {
  const geometry = "data/zone.wkt";
  for (
    const [words, message] of [
      [["bbox_tool", { geometry: "missing.csv" }], /"missing.csv" cannot be read/],
      [["area_tool", { geometry: [1, 2] }], /expected polygons/],
      [["bbox_tool", { geometry }, "--export", "csv"], /no dataset to export/],
      [["bbox_tool", { geometry }, "--export", "xlsx"], /geojson, csv, gpx/],
    ]
  ) {
    const { code, stdout, stderr } = await call(...words);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, message);
  }
});
