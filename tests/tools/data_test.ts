import assert from "node:assert/strict";
import { folderOf } from "../datasets/folder.ts";
import { box } from "../geo/scenes.ts";
import { CLIENTS, connect, launch } from "../support/client.ts";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";

const SHOPS = `name,zip,sales,price,opened,lat,lon
Shop 10,01067,900,"$1,200.50",2021-03-14,1,1
shop 9,20095,10000,$95.00,2019-11-02,2,2
Émile,01067,,$300.00,2023-07-30,3,3
=Zed,80331,85,$7.25,,4,4
`;
const CUSTOMERS = "id,name,lat,lon\n" +
  Array.from({ length: 2000 }, (_, i) => `C${i},Customer ${i},0.5,${(i + 0.5) / 400}`).join("\n");

const load = async (mcp, text: string) => (await mcp.call("load_data_tool", { text })).ref;

Deno.test("loading gives a ref, counts, columns, a few rows and what was skipped", async () => {
  await using mcp = await connect();
  const { text, data, ref } = await mcp.call("load_data_tool", { text: `${SHOPS}Lost,,,,,,` });
  assert.equal(
    text,
    `Loaded 4 rows of CSV: 4 Point
#	name	zip	sales	price	opened	longitude	latitude
1	Shop 10	01067	900	$1,200.50	2021-03-14	1	1
2	shop 9	20095	10000	$95.00	2019-11-02	2	2
3	Émile	01067		$300.00	2023-07-30	3	3
Skipped row 6: no lon or lat
Warning: Could not load 1 item.
Ref: ${ref}`,
  );
  assert.deepEqual([data.total, data.geometries, data.skipped_count], [4, { Point: 4 }, 1]);
});

Deno.test("every skipped row can be read, however many there are", async () => {
  await using mcp = await connect();
  const { data } = await mcp.call("load_data_tool", { text: `lat,lon\n1,2${"\n?,2".repeat(500)}` });
  const last = await mcp.call("read_data_tool", { ref: data.skipped_ref, offset: 499 });
  assert.deepEqual([data.skipped_count, last.data.rows], [500, [[500, "row 502", "no lat"]]]);
});

Deno.test("a table too wide for a result says which columns it leaves out", async () => {
  await using mcp = await connect();
  const row = (cell) => Array.from({ length: 600 }, (_, i) => cell(i)).join();
  const text = `${row((i) => `question_${i}`)},lat,lon\n${row(() => "word ".repeat(99))},1,2`;
  const { ref, data } = await mcp.call("load_data_tool", { text });
  assert.match(data.warnings[0], /Left out \d+ columns/);
  assert.match((await mcp.call("read_data_tool", { ref })).text, /Long values are cut/);
  const named = await mcp.call("read_data_tool", { ref, columns: ["question_599"] });
  assert.deepEqual(named.data.rows, [[1, "word ".repeat(99).trim()]]);
});

Deno.test("files are off by default, and the caller is told what to do", async () => {
  await using mcp = await connect();
  assert.match(await mcp.fail("load_data_tool", { path: "a.csv" }), /as text.*--data-dir/);
  assert.match(await mcp.fail("load_data_tool", { text: "a.csv" }), /looks like a file's name/);
  assert.match(await mcp.fail("load_data_tool", {}), /either path or text/);
});

Deno.test("only data files inside the data folder are read", async () => {
  await using root = await folderOf({
    "data/2024/shops.csv": SHOPS,
    "data/.private/shops.csv": SHOPS,
    "data/notes.md": SHOPS,
    "data-old/shops.csv": SHOPS,
  });
  const dataDir = `${root.path}/data`;
  await Deno.symlink("2024/shops.csv", `${dataDir}/inward.csv`);
  await Deno.symlink("notes.md", `${dataDir}/renamed.csv`);
  await Deno.symlink("../data-old/shops.csv", `${dataDir}/outward.csv`);
  await Deno.symlink("../data-old", `${dataDir}/old`);
  // Once with every permission, so that the sandbox cannot hide a fault in the check.
  await using open = await connect({ dataDir });
  await using confined = await launch(["--data-dir", dataDir]);
  for (const mcp of [open, confined]) {
    for (const path of ["2024/../2024/shops.csv", `${dataDir}/2024/shops.csv`, "inward.csv"]) {
      assert.equal((await mcp.call("load_data_tool", { path })).data.total, 4);
    }
    for (
      const path of [
        "missing.csv",
        "../data-old/shops.csv",
        `${root.path}/data-old/shops.csv`,
        "outward.csv",
        "old/shops.csv",
        ".private/shops.csv",
        "renamed.csv",
      ]
    ) assert.match(await mcp.fail("load_data_tool", { path }), /no file .* which holds: 2024\/\.$/);
    assert.match(await mcp.fail("load_data_tool", { path: "notes.md" }), /not named as a file/);
  }
});

Deno.test("a file over 100 MB is refused", async () => {
  await using folder = await folderOf({ "large.csv": "" });
  await Deno.truncate(`${folder.path}/large.csv`, 100 * 2 ** 20 + 1);
  await using mcp = await connect({ dataDir: folder.path });
  assert.match(await mcp.fail("load_data_tool", { path: "large.csv" }), /limit of 100 MB/);
});

Deno.test("2,000 customers go into zones by ref, and keep their ids", async () => {
  await using folder = await folderOf({ "customers.csv": CUSTOMERS });
  await using mcp = await launch(["--data-dir", folder.path]);
  const { ref: points } = await mcp.call("load_data_tool", { path: "customers.csv" });
  const polygon = [0, 1, 2, 3, 4].map((x) => [box(x, 0, x + 1, 1)]);
  const { data, ref } = await mcp.call("points_within_polygon_tool", { points, polygon });
  assert.deepEqual(data.zones.map(({ count }) => count), Array(5).fill(400));
  const filter = [{ column: "zones", op: "contains", value: "#5" }];
  const page = await mcp.call("read_data_tool", { ref, filter, columns: ["id"], limit: 1 });
  assert.deepEqual([page.data.total, page.data.rows], [400, [[1601, "C1600"]]]);
});

Deno.test("pages give every row once, whatever the result budget", async () => {
  await using mcp = await connect({ maxResultBytes: 4000 });
  const ref = await load(mcp, CUSTOMERS);
  const seen = [];
  for (let offset = 0; offset !== undefined;) {
    const { data } = await mcp.call("read_data_tool", { ref, offset, limit: 5000 });
    seen.push(...data.rows.map(([number, id]) => [number, id]));
    offset = data.next_offset;
  }
  assert.deepEqual(seen, Array.from({ length: 2000 }, (_, i) => [i + 1, `C${i}`]));
});

Deno.test("filters and sorts treat numbers, amounts, dates and text each as such", async () => {
  await using mcp = await connect();
  const ref = await load(mcp, SHOPS);
  const where = (column, op, value?) => ({ filter: [{ column, op, value }] });
  for (
    const [query, numbers] of [
      [where("zip", "=", "01067"), [1, 3]],
      [where("Sales", ">=", 900), [1, 2]],
      [where("sales", "<", "900"), [4]],
      [where("sales", "="), [3]],
      [where("name", "!=", "SHOP 9"), [1, 3, 4]],
      [where("name", "contains", "shop"), [1, 2]],
      [where("price", ">", 100), [1, 3]],
      [where("opened", "<=", "2021-03-14"), [1, 2]],
      [{ filter: [...where("zip", "=", "01067").filter, ...where("latitude", ">", 2).filter] }, [
        3,
      ]],
      [{ sort: "name" }, [4, 3, 2, 1]],
      [{ sort: "price" }, [4, 2, 3, 1]],
      [{ sort: "sales" }, [4, 1, 2, 3]],
      [{ sort: "sales", descending: true }, [2, 1, 4, 3]],
      [{ sort: "zip", offset: 1, limit: 2 }, [3, 2]],
      [{ ref: `${ref}#3` }, [3]],
    ]
  ) {
    const { data } = await mcp.call("read_data_tool", { ref, ...query });
    assert.deepEqual(data.rows.map(([number]) => number), numbers, JSON.stringify(query));
  }
});

Deno.test("a query that has no sure answer is refused", async () => {
  await using mcp = await connect();
  const ref = await load(mcp, "sales,day,lat,lon\n1,01/02/2024,1,1\n2,03/01/2024,1,1");
  const refusal = (query) => mcp.fail("read_data_tool", { ref, ...query });
  assert.match(await refusal({ sort: "salse" }), /no column "salse".*sales/);
  assert.match(await refusal({ sort: "day" }), /dates such as "01\/02\/2024".*YYYY-MM-DD/);
  assert.match(await refusal({ filter: [{ column: "sales", op: ">", value: "a" }] }), /not one/);
});

Deno.test("a saved selection is a ref of its own, with its geometry", async () => {
  await using mcp = await connect();
  const source = await load(mcp, SHOPS);
  const query = { sort: "sales", descending: true, limit: 2, columns: ["name"], save: true };
  const { ref } = await mcp.call("read_data_tool", { ref: source, ...query });
  assert.deepEqual(
    (await mcp.read(ref)).features.map((f) => [f.properties, f.geometry.coordinates]),
    [[{ name: "shop 9" }, [2, 2]], [{ name: "Shop 10" }, [1, 1]]],
  );
  assert.equal((await mcp.read(source)).features.length, 4);
});

for (const client of CLIENTS) {
  Deno.test(`an export is a link to the whole selection, for a ${client} client`, async () => {
    await using mcp = await connect({ client });
    const exported = async (ref: string, query) => {
      const { result, data } = await mcp.call("read_data_tool", { ref, ...query });
      const { type, uri, mimeType } = result.content[1];
      const [file] = (await mcp.client.readResource({ uri })).contents;
      assert.deepEqual([type, uri, mimeType], ["resource_link", data.export_uri, file.mimeType]);
      return file.text;
    };
    const query = { offset: 3, columns: ["name"], export: "csv" };
    const csv = await exported(await load(mcp, SHOPS), query);
    assert.equal(csv, `name,longitude,latitude\r\n"'=Zed",4,4\r\n`);
    const ref = await load(mcp, CUSTOMERS);
    assert.equal(JSON.parse(await exported(ref, { export: "geojson" })).features.length, 2000);
    assert.equal((await exported(ref, { export: "gpx" })).match(/<wpt /g).length, 2000);
  });
}

Deno.test("a GPX export counts the rows that it cannot hold", async () => {
  await using mcp = await connect();
  const ref = await load(mcp, `street,lat,lon${"\nElm St,1,2".repeat(20)}\nOak Rd,,`);
  const { text } = await mcp.call("read_data_tool", { ref, export: "gpx" });
  assert.match(text, /GPX leaves out 1 row with no location/);
});

const STREETS = town.addresses.map(({ name }) => name);

Deno.test("geocoded rows keep their order and columns, weak and failed ones too", async () => {
  await using api = startFakeMapbox();
  await using mcp = await connect({ endpoint: api.endpoint, token: TOKEN });
  const streets = [STREETS[0], "Qqq Zzz", STREETS[1].replace(/\d+/, "99999"), "", STREETS[0]];
  const text = `id,Street\n${streets.map((street, i) => `00${i},${street}`).join("\n")}`;
  const loaded = await mcp.call("load_data_tool", { text });
  assert.match(loaded.text, /call batch_geocode_tool with this ref and columns \["Street"\]/);

  const { data, ref } = await mcp.call("batch_geocode_tool", { ref: loaded.ref });
  assert.deepEqual([data.matched, data.weak.map(({ row }) => row)], [2, [3]]);
  assert.deepEqual(data.failed.map((f) => [f.row, f.reason]), [[2, "no match"], [4, "no address"]]);
  const { features } = await mcp.read(ref);
  assert.deepEqual(
    features.map(({ properties }) => `${properties.id} ${properties.geocode_status}`),
    ["000 matched", "001 failed", "002 weak", "003 failed", "004 matched"],
  );
  assert.ok(town.metres(features[4].geometry.coordinates, town.addresses[0].position) < 1);
  assert.deepEqual([api.billed.geocoding, api.refusals], [3, []]);
  assert.doesNotMatch(JSON.stringify(api.requests), /permanent/);
});

Deno.test("geocoding spends nothing on a call that is unclear or over budget", async () => {
  await using api = startFakeMapbox();
  await using mcp = await connect({ endpoint: api.endpoint, token: TOKEN });
  const refusal = (args) => mcp.fail("batch_geocode_tool", args);
  const ref = await load(mcp, "name,billing_address,shipping_address\nAda,1 Elm St,2 Oak Rd");
  assert.match(await refusal({ ref }), /from: billing_address, shipping_address/);
  assert.match(await refusal({ ref, columns: ["city"] }), /no column "city"/);
  assert.match(await refusal({ addresses: STREETS }), /--max-requests/);
  assert.deepEqual(api.requests, []);
});

Deno.test("a partial result can be passed back, and only its missing rows are billed", async () => {
  await using api = startFakeMapbox();
  await using mcp = await connect({ endpoint: api.endpoint, token: TOKEN });
  const addresses = [...new Set(STREETS)].slice(0, 100);
  api.intercept("batch", () => Response.json({}, { status: 422 }), { after: 1, times: 1 });
  const first = await mcp.call("batch_geocode_tool", { addresses });
  assert.deepEqual([first.data.partial, first.data.matched], [true, 50]);
  assert.equal(first.data.failed[0].reason, "not fetched");
  const { data, ref } = await mcp.call("batch_geocode_tool", { ref: first.ref });
  assert.deepEqual([data.matched, api.billed.geocoding], [100, 100]);
  assert.deepEqual((await mcp.read(ref)).features.map((f) => f.properties.address), addresses);
});
