/** Loads files at the limits and at a quarter of them, to show that cost grows in line with size. */

import { ours, report, start } from "./harness.ts";

const lon = (i: number) => (4 + (i % 1000) / 1e3 + i / 1e9).toFixed(6);
const lat = (i: number) => (50 + i / 1e6).toFixed(6);
const repeat = (count: number, item: (i: number) => string, separator = "\n") =>
  Array.from({ length: count }, (_, i) => item(i)).join(separator);

/** Each has n vertices. The first three come to about 100 MB at a million. */
const FILES: Record<string, (n: number) => string> = {
  "customers.csv": (n) =>
    "id,name,street,zip,revenue,since,segment,lat,lon\n" +
    repeat(n, (i) =>
      `${i},"Customer ${i}",${i % 200} Long Street,0${1000 + i % 9000},${i * 7919 % 1e5}.25,` +
      `2024-01-02,wholesale,${lat(i)},${lon(i)}`),
  "points.geojson": (n) =>
    `{"type":"FeatureCollection","features":[${
      repeat(n, (i) =>
        `{"type":"Feature","geometry":{"type":"Point","coordinates":[${lon(i)},${lat(i)}]},` +
        `"properties":{"n":${i % 99}}}`, ",")
    }]}`,
  "ride.gpx": (n) =>
    `<gpx><trk><trkseg>${
      repeat(n, (i) =>
        `<trkpt lat="${lat(i)}" lon="${lon(i)}"><ele>${i % 500}</ele>` +
        `<time>${new Date(i * 1000).toJSON()}</time></trkpt>`)
    }</trkseg></trk></gpx>`,
  "line.kml": (n) =>
    `<kml><Placemark><LineString><coordinates>${
      repeat(n, (i) => `${lon(i)},${lat(i)},0`)
    }</coordinates></LineString></Placemark></kml>`,
  "line.wkt": (n) => `LINESTRING(${repeat(n, (i) => `${lon(i)} ${lat(i)}`, ", ")})`,
  "line.polyline": (n) => `_p~iF~ps|U${"AA".repeat(n - 1)}`,
};

/** Times a call, and the longest that a ping waited during it. */
async function timed(server, name: string, args: object) {
  const begun = performance.now();
  let result, stall = 0;
  const call = server.call(name, args).then((answer) => result = answer);
  while (!result) {
    const sent = performance.now();
    await server.request("ping");
    stall = Math.max(stall, performance.now() - sent);
    await Promise.race([call, new Promise((resume) => setTimeout(resume, 20))]);
  }
  if (result.isError) throw new Error(result.content[0].text);
  return { ref: result.structuredContent.ref, costs: [performance.now() - begun, stall] };
}

const folder = await Deno.makeTempDir();
const loads = [], reads = [];
try {
  for (const [path, make] of Object.entries(FILES)) {
    for (const vertices of [250_000, 1_000_000]) {
      const text = make(vertices);
      await Deno.writeTextFile(`${folder}/${path}`, text);
      using server = await start(ours("--data-dir", folder));
      const { ref, costs } = await timed(server, "load_data_tool", { path });
      loads.push([path, vertices, text.length / 1e6, ...costs, server.megabytes()]);
      if (!path.endsWith(".csv")) continue;
      const queries = {
        "Last page": { offset: vertices - 50 },
        "Filter": { filter: [{ column: "revenue", op: ">", value: 90_000 }] },
        "Sort numbers": { sort: "revenue" },
        "Sort text": { sort: "name", descending: true },
      };
      for (const [query, args] of Object.entries(queries)) {
        const { costs } = await timed(server, "read_data_tool", { ref, ...args });
        reads.push([query, vertices, ...costs]);
      }
    }
  }
} finally {
  await Deno.remove(folder, { recursive: true });
}

const costs = ["Time (ms)", "Slowest ping (ms)"];
report("Loading files", ["File", "Vertices", "Size (MB)", ...costs, "Memory (MB)"], loads);
report("Reading a table", ["Query", "Rows", ...costs], reads);
