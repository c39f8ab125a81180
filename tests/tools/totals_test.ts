import assert from "node:assert/strict";
import * as fc from "fast-check";
import { connect } from "../support/client.ts";
import { assertWarns } from "./in_town.ts";

const SALES = `region,spend,price,note
West,0.1,"$1,200.50",a
west,0.2,$9.50,b
East,5,$1.00,c
,7,,d
East,unknown,$2.00,e
`;

const load = async (mcp, text: string) => (await mcp.call("load_data_tool", { text })).ref;

Deno.test("rows are counted and added up by group, then sorted and exported", async () => {
  await using mcp = await connect();
  const ref = await load(mcp, SALES);
  const args = { ref, group_by: "Region", sum: ["spend", "price"], sort: "sum_spend" };
  const answer = await mcp.call("read_data_tool", { ...args, descending: true });
  assert.deepEqual(answer.data.columns, ["#", "region", "count", "sum_spend", "sum_price"]);
  assert.deepEqual(answer.data.rows.map((row) => row.slice(1)), [
    [null, 1, 7, 0],
    ["East", 2, 5, 3],
    ["West", 2, 0.3, 1210],
  ]);
  assertWarns(answer, /Left out 1 row whose spend is no number: "unknown"/);
  assert.equal((await mcp.read(`${answer.ref}#2`)).features[0].properties.region, "East");

  const { data } = await mcp.call("read_data_tool", { ...args, export: "csv" });
  const [{ text }] = (await mcp.client.readResource({ uri: data.export_uri })).contents;
  assert.match(text, /region,count,sum_spend,sum_price\r?\nWest,2,0.3,1210/);
});

Deno.test("a sum follows the filter, and refuses a column of text", async () => {
  await using mcp = await connect();
  const ref = await load(mcp, SALES);
  const sumFor = (value) =>
    mcp.call("read_data_tool", { ref, filter: [{ column: "region", value }], sum: ["price"] });
  assert.deepEqual((await sumFor("East")).data.rows, [[1, 2, 3]]);
  const none = await sumFor("North");
  assert.deepEqual(none.data.rows, [[1, 0, 0]]);
  assertWarns(none, /No row passes the filter on region, which holds "West", "west", "East"/);
  assert.match(await mcp.fail("read_data_tool", { ref, sum: ["note"] }), /note holds text/);
});

Deno.test("the groups' totals add up to the whole table's", async () => {
  await using mcp = await connect();
  const row = fc.tuple(fc.constantFrom("a", "A", "b", "c", ""), fc.integer());
  const property = fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
    const ref = await load(mcp, JSON.stringify(rows.map(([kind, n]) => ({ kind, n }))));
    const { data } = await mcp.call("read_data_tool", { ref, group_by: "kind", sum: ["n"] });
    const add = (list, index) => list.reduce((total, cells) => total + cells[index], 0);
    assert.deepEqual([add(data.rows, 2), add(data.rows, 3)], [rows.length, add(rows, 1)]);
  });
  await fc.assert(property, { seed: 5, numRuns: 50 });
});

Deno.test("saving fewer rows than were selected says so", async () => {
  await using mcp = await connect();
  const ref = await load(mcp, SALES);
  for (const keep of [{ save: true }, { export: "csv" }]) {
    assertWarns(await mcp.call("read_data_tool", { ref, limit: 1, ...keep }), /Kept 1 of 5 rows/);
    assert.equal((await mcp.call("read_data_tool", { ref, ...keep })).data.warnings, undefined);
  }
});
