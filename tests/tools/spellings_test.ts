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
      ["2027-01-05 09:00:00+00", "2027-01-05 10:00:00.12+00", "2027-01-05T10:00:00.5Z"],
      ["12/20/2026 9am EST", "1/15/2027 10:00 AM EST", "1/15/2027 1:00 PM EST"],
      ["15.01.2027 9:00 Uhr", "15.01.2027 10:00 Uhr", "01.02.2027"],
      ["15/01/27", "13/03/29", "20/06/31"],
      ["Dec-26", "Jan-27", "Feb-27"],
      ["12/2026", "1/2027", "02/2027"],
      ["1 day", "3 Days", "10 days"],
      ["1012 AB", "2511 KG", "3011 AD"],
      ["3 Main St", "5 Broadway", "12 Route 66", "100 Broadway"],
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
  const grams = await columnOf(mcp, ["500 g", "1500 g"]);
  assert.match(await grams.refusal(where(">", "1 kg")), /is in g, and "1 kg" is not/);
  assert.match(await (await columnOf(mcp, ["5 Okt 26"])).refusal(sort), /YYYY-MM-DD/);
  assert.match(await (await columnOf(mcp, ["5 de enero de 2027"])).refusal(sort), /YYYY-MM-DD/);
  const euros = await columnOf(mcp, ["1.200 €", "950 €"]);
  assert.match(await euros.refusal(sort), /Repeat the call with decimal set/);
  assert.deepEqual(await euros.read({ ...sort, decimal: "comma" }), ["950 €", "1.200 €"]);
  assert.deepEqual(await euros.read({ ...where(">", "1.000"), decimal: "comma" }), ["1.200 €"]);
  const { ref } = await columnOf(mcp, ["2", "1500"]);
  assertWarns(await mcp.call("read_data_tool", { ref, ...where(">", "1.000") }), /as 1\./);
});

Deno.test("a bound may be spelt another way, and the whole column settles day and month", async () => {
  await using mcp = await connect();
  const stamps = await columnOf(mcp, ["2027-01-05 09:00:00 UTC", "2027-01-05 10:00:00 UTC"]);
  assert.deepEqual(await stamps.read(where("<", "2027-01-05T09:30")), ["2027-01-05 09:00:00 UTC"]);
  const days = await columnOf(mcp, ["15/01/2027", "01/03/2027", "03/02/2027"]);
  assert.deepEqual(await days.read({ ...where(">=", "2027/02"), sort: "v" }), [
    "03/02/2027",
    "01/03/2027",
  ]);
});

Deno.test("comparing a number with text warns, and comparing times does not", async () => {
  await using mcp = await connect();
  const filter = async (cells, bound) =>
    mcp.call("read_data_tool", { ref: (await columnOf(mcp, cells)).ref, ...where(">", bound) });
  assertWarns(await filter(["low", "high"], "9"), /compared as text/);
  const later = await filter(["8:30 AM", "1:00 PM"], "9 am");
  assert.deepEqual(later.data.rows, [[2, "1:00 PM"]]);
  assert.doesNotMatch(later.text, /compared as text/);
});

Deno.test("a sum keeps its unit, and leaves out what is in another", async () => {
  await using mcp = await connect();
  const sumOf = async (cells) =>
    mcp.call("read_data_tool", { ref: (await columnOf(mcp, cells)).ref, sum: ["v"] });
  assert.match((await sumOf(["1.5 kg", "3 kg"])).text, /sum_v_kg\n1\t2\t4.5/);
  const mixed = await sumOf([900, "1.2k", 800]);
  assert.equal(mixed.data.rows[0][2], 1700);
  assertWarns(mixed, /Left out 1 row whose v is no number: "1.2k"/);
  assert.match(await (await columnOf(mcp, [true, false])).refusal({ sum: ["v"] }), /holds text/);
});

Deno.test("a filtered page offers no ref that holds other rows", async () => {
  await using mcp = await connect();
  const { ref } = await columnOf(mcp, ["a", "b"]);
  const page = await mcp.call("read_data_tool", { ref, ...where("=", "b") });
  assert.equal(page.ref, undefined);
  assert.match(page.text, /repeat with save/);
});
