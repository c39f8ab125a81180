import assert from "node:assert/strict";
import * as fc from "fast-check";
import * as z from "zod";
import { defineTool, ToolError } from "../../src/mod.ts";
import { connect } from "../support/client.ts";
import { assertWarns } from "./in_town.ts";

// The test client itself checks every result's text and data against the budget.

/** Returns the data that it is given, with a field of each kind of overflow. */
const bulky = defineTool({
  name: "bulky",
  title: "Bulky",
  description: "Returns its arguments.",
  input: z.object({ data: z.any(), warnings: z.any().optional(), asked: z.boolean().optional() }),
  output: z.looseObject({}),
  overflow: {
    geometry: ["line"],
    details: ["rows.*.note"],
    rows: ["rows"],
    tables: ["steps", "series.*"],
  },
  run({ data, warnings, asked }) {
    if (data.error) throw new ToolError(data.error);
    const features = (data.rows ?? []).map((properties) => ({ geometry: null, properties }));
    return { data, warnings, wantsGeometry: asked, dataset: { kind: "data", title: "", features } };
  },
  // Longer than the JSON for some results and shorter for others.
  text: ({ rows = [], steps = [] }) =>
    [...rows.map(({ name }) => `${name} ${name} ${name}`), ...steps].join("\n"),
});

const start = (maxResultBytes = 2000) => connect({ extraTools: [bulky], maxResultBytes });
const list = (length: number, item: (index: number) => unknown) =>
  Array.from({ length }, (_, index) => item(index));

/** The whole of a list that a result says it has cut. */
async function restOf(mcp, text: string, field: string) {
  const [, ref] = new RegExp(`of \\d+ ${field}\\. All are in (\\S+):`).exec(text) ?? [];
  assert.ok(ref, `No word of the cut to ${field} in:\n${text}`);
  return (await mcp.read(ref)).features.map(({ properties }) => properties.value ?? properties);
}

Deno.test("any result fits the budget, and accounts for all that it leaves out", async () => {
  const word = fc.string({ unit: fc.constantFrom(...'a é東😀"\\\n'), maxLength: 40, size: "max" });
  const some = (maxLength: number, item: (word: string, index: number) => unknown) =>
    fc.tuple(fc.nat(maxLength), word).map(([length, word]) => list(length, (i) => item(word, i)));
  const results = fc.record({
    line: some(600, (_, i) => [i, i / 8]),
    rows: some(150, (word, i) => ({ name: word + i, note: word })),
    steps: some(150, (word, i) => word + i),
    warnings: some(12, (word, i) => word + i),
    asked: fc.boolean(),
  });
  for (const budget of [2000, 10_000, 40_000]) {
    await using mcp = await start(budget);
    const accounted = fc.asyncProperty(results, async ({ warnings, asked, ...whole }) => {
      const answer = await mcp.call("bulky", { data: whole, warnings, asked });
      const { data, text } = answer;
      if (data.line) assert.deepEqual(data.line, whole.line);
      else assertWarns(answer, /Left out for size: line/);
      if (data.rows.some((row) => !("note" in row))) assertWarns(answer, /Left out .*note/);

      const names = (rows) => rows.map(({ name }) => name);
      const own = data.warnings?.filter((warning) => warnings.includes(warning)) ?? [];
      for (
        const [field, shown, all] of [
          ["rows", names(data.rows), names(whole.rows)],
          ["steps", data.steps, whole.steps],
          ["warnings", own, warnings],
        ]
      ) {
        assert.deepEqual(shown, all.slice(0, shown.length));
        if (shown.length === all.length) continue;
        assertWarns(answer, new RegExp(`first ${shown.length} of ${all.length} ${field}`));
        const rest = await restOf(mcp, text, field);
        assert.deepEqual(field === "rows" ? names(rest) : rest, all);
      }
    });
    await fc.assert(accounted, { seed: budget, numRuns: 30 });
  }
});

Deno.test("a result that fits is left alone, and one that does not uses its room", async () => {
  await using mcp = await start();
  const small = { line: [[0, 0]], rows: [{ name: "a", note: "b" }], steps: ["c"] };
  const { ref, mapboxRender, ...data } = (await mcp.call("bulky", { data: small })).data;
  assert.deepEqual([data, mapboxRender], [small, { ref }]);

  const large = await mcp.call("bulky", { data: { steps: list(1000, (i) => `Step ${i}`) } });
  assert.ok(JSON.stringify(large.data).length > 1980);
});

Deno.test("geometry that was not asked for gets a third of the budget", async () => {
  await using mcp = await start();
  const data = { line: list(100, (i) => [i, i]) };
  assert.equal((await mcp.call("bulky", { data })).data.line, undefined);
  assert.deepEqual((await mcp.call("bulky", { data, asked: true })).data.line, data.line);
});

Deno.test("large rows do not crowd out the warnings", async () => {
  await using mcp = await start();
  const warnings = ["A toll.", "A ferry.", "A low bridge."];
  const data = { line: list(999, () => 0), rows: list(9, () => ({ name: "x".repeat(290) })) };
  const answer = await mcp.call("bulky", { data, warnings });
  assert.equal(answer.data.rows.length, 1);
  assert.deepEqual(answer.data.warnings.slice(0, 3), warnings);
  assertWarns(answer, /Left out for size: line/);
});

Deno.test("a star in a path stands for each field of an object too", async () => {
  await using mcp = await start();
  const series = { speed: list(999, (i) => i), time: list(999, (i) => i) };
  const answer = await mcp.call("bulky", { data: { series } });
  assert.ok(answer.data.series.speed.length > 100);
  assert.equal((await restOf(mcp, answer.text, "series")).length, 2 * 999);
});

Deno.test("one huge value is cut short, and its row is kept", async () => {
  await using mcp = await start(4000);
  const rows = [{ name: "😀".repeat(9000) }, { name: "b" }];
  const answer = await mcp.call("bulky", { data: { rows } });
  assert.match(answer.data.rows[0].name, /^(😀)+…$/);
  assertWarns(answer, /Long values are cut short/);
  assert.equal((await mcp.read(answer.ref)).features[0].properties.name, rows[0].name);

  const message = await mcp.fail("bulky", { data: { rows, other: list(5000, (i) => i) } });
  assert.match(message, /does not fit in 4000 bytes.*stored as mapbox:\/\/ref\//);
});

Deno.test("an error keeps to the budget too", async () => {
  await using mcp = await start();
  assert.match(await mcp.fail("bulky", { data: { error: "東".repeat(9000) } }), /^東+…$/);
});
