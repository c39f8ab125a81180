/** Columns are ordered and filtered by what their cells mean, however those are spelt. */

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { connect } from "../support/client.ts";
import { assertWarns } from "./in_town.ts";

async function columnOf(mcp, cells: string[]) {
  const text = JSON.stringify(cells.map((v) => ({ v })));
  const { ref } = await mcp.call("load_data_tool", { text });
  return {
    ref,
    read: async (query) =>
      (await mcp.call("read_data_tool", { ref, ...query })).data.rows.map(([, cell]) => cell),
    refusal: (query) => mcp.fail("read_data_tool", { ref, ...query }),
  };
}

const where = (op, value) => ({ filter: [{ column: "v", op, value }] });

Deno.test("amounts, dates and times sort by their meaning", async () => {
  await using mcp = await connect();
  for (
    const rising of [
      ["($45.00)", "-$30.00", "$-2.00", "0", "$950.00", "$1,200.50", "$10,000.00"],
      ["$950", "$1,200", "$10,000"],
      ["-3,5 kg", "2 kg", "10,25 kg"],
      ["Feb 1, 2023", "Mon, January 8th, 2024", "Dec 1, 2025"],
      ["9-Dec-99", "5 Jan 2024", "1. Sept. 2024"],
      ["Nov 2023", "February 2024", "Apr 2024"],
      ["05.01.2027", "1.2.2027 08:00", "1.2.2027 10:00"],
      ["02/01/2024", "13/01/2024", "01/02/2024"],
      ["01/02/2024", "01/13/2024", "02/01/2024"],
      ["12:30 AM", "9:00 AM", "12:15 PM", "1:00 PM"],
      ["2b", "12a", "Market 2025", "Mayor 2024"],
    ]
  ) {
    const column = await columnOf(mcp, rising.toReversed());
    assert.deepEqual(await column.read({ sort: "v" }), rising);
    assert.deepEqual(await column.read(where(">=", rising[1])), rising.slice(1).reverse());
  }
});

Deno.test("any days sort and filter alike in each spelling", async () => {
  await using mcp = await connect();
  const day = fc.integer({ min: 0, max: 20_000 }).map((n) => new Date(n * 86_400_000));
  const style = fc.constantFrom(["en-US", "long"], ["en-GB", "medium"], ["de", "medium"]);
  const days = fc.uniqueArray(day, { minLength: 2, selector: Number });
  const property = fc.asyncProperty(days, style, async (dates, [locale, dateStyle]) => {
    const spell = (date) => date.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
    const column = await columnOf(mcp, dates.map(spell));
    assert.deepEqual(await column.read({ sort: "v" }), dates.toSorted((a, b) => a - b).map(spell));
    assert.deepEqual(await column.read(where("=", dates[0].toJSON().slice(0, 10))), [
      spell(dates[0]),
    ]);
  });
  await fc.assert(property, { seed: 3, numRuns: 60 });
});

Deno.test("what cannot be ordered for sure is refused, with a mend that works", async () => {
  await using mcp = await connect();
  const sort = { sort: "v" };
  assert.match(await (await columnOf(mcp, ["500 g", "2 kg"])).refusal(sort), /mixes units/);
  assert.match(await (await columnOf(mcp, ["3 Dez 2024"])).refusal(sort), /YYYY-MM-DD/);
  const euros = await columnOf(mcp, ["1.200 €", "950 €"]);
  assert.match(await euros.refusal(sort), /Repeat the call with decimal set/);
  assert.deepEqual(await euros.read({ ...sort, decimal: "comma" }), ["950 €", "1.200 €"]);
  assert.deepEqual(await euros.read({ ...where(">", "1.000"), decimal: "comma" }), ["1.200 €"]);
  const { ref } = await columnOf(mcp, ["2", "1500"]);
  assertWarns(await mcp.call("read_data_tool", { ref, ...where(">", "1.000") }), /as 1\./);
});

Deno.test("a filtered page offers no ref that holds other rows", async () => {
  await using mcp = await connect();
  const { ref } = await columnOf(mcp, ["a", "b"]);
  const page = await mcp.call("read_data_tool", { ref, ...where("=", "b") });
  assert.equal(page.ref, undefined);
  assert.match(page.text, /repeat with save/);
});
