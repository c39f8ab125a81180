import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ToolError } from "../../src/errors.ts";
import { union } from "../../src/geo/overlay.ts";
import { compute } from "../../src/worker/pool.ts";
import { Slots } from "../../src/worker/slots.ts";
import { fromTape, toTape } from "../../src/worker/tape.ts";
import { box, circle } from "../geo/scenes.ts";

const owner = "test";
const large = [[circle([0, 0], 1e5, 20_000)], [circle([1, 0], 1e5, 20_000)]];

/** Douglas-Peucker's worst case: minutes of work. */
const endless = [[{
  type: "LineString",
  coordinates: Array.from({ length: 300_000 }, (_, i) => [i / 1e6, (i % 2 ? i : -i) / 1e4]),
}], 0];

const settled = () => new Promise((resolve) => setTimeout(resolve));

Deno.test("a worker gives the same answer as the main thread", async () => {
  assert.deepEqual(await compute("union", [large], { owner }), union(large));
});

Deno.test("a ToolError crosses from a worker as a ToolError", async () => {
  const world = { points: large.flat(2), lines: [], polygons: [[box(-180, -90, 180, 90)]] };
  await assert.rejects(compute("centroids", [[world]], { owner }), ToolError);
});

Deno.test("the deadline stops a job, and the worker takes the next", async () => {
  await assert.rejects(compute("simplify", endless, { owner, deadlineMs: 100 }), /limit of 0.1 s/);
  assert.ok((await compute("union", [large], { owner })).area > 0);
});

Deno.test("cancelled jobs stop, and so give back every worker", async () => {
  for (let round = 0; round < 2; round++) {
    const options = { owner, signal: AbortSignal.timeout(500), deadlineMs: 3_600_000 };
    const jobs = Array.from({ length: 8 }, () => compute("simplify", endless, options));
    await Promise.all(jobs.map((job) => assert.rejects(job, { name: "TimeoutError" })));
  }
  assert.ok((await compute("union", [large], { owner })).area > 0);
});

Deno.test("a small input that turns out slow moves off the main thread", async () => {
  const tangle = Array.from({ length: 701 }, (_, i) => circle([0, 0], 1e5, 701)[i * 350 % 701]);
  let turns = 0;
  const timer = setInterval(() => turns++);
  const { area } = await compute("union", [[[[...tangle, tangle[0]]]]], { owner });
  clearInterval(timer);
  assert.ok(area > 0 && turns > 0);
});

Deno.test("an idle worker does not keep the process alive", async () => {
  const code = `import { compute } from "${import.meta.resolve("../../src/worker/pool.ts")}";
    const points = Array.from({ length: 9000 }, (_, i) => [i / 100, 0]);
    console.log(String(await compute("bbox", [{ points, lines: [], polygons: [] }], { owner: "" })));`;
  const signal = AbortSignal.timeout(45_000);
  const run = await new Deno.Command(Deno.execPath(), { args: ["eval", code], signal }).output();
  assert.deepEqual([run.code, new TextDecoder().decode(run.stdout)], [0, "0,0,89.99,0\n"]);
});

Deno.test("one owner never holds every place, and owners take turns", async () => {
  const slots = new Slots(3);
  const admitted = [];
  for (const name of "aaaaabbc") slots.take(name).then(() => admitted.push(name));
  await settled();
  assert.equal(admitted.join(""), "aab");
  for (const name of "aab") slots.release(name);
  await settled();
  assert.deepEqual(admitted.slice(3).sort(), ["a", "b", "c"]);
});

Deno.test("an owner's full queue refuses that owner alone, until it is cancelled", async () => {
  const slots = new Slots(2);
  const controller = new AbortController();
  const queue = Array.from({ length: 17 }, () => slots.take("a", controller.signal));
  await assert.rejects(slots.take("a"), /Too many large computations/);
  await slots.take("b");
  controller.abort();
  await Promise.allSettled(queue);
  slots.release("a");
  await slots.take("a");
});

Deno.test("any JSON survives the tape", async () => {
  const property = fc.property(fc.array(fc.json(), { size: "medium" }), (texts) => {
    const value = [...texts, '{"__proto__":[1,2]}'].map((text) => JSON.parse(text));
    assert.deepEqual(fromTape(structuredClone(toTape(value))), value);
  });
  await fc.assert(property, { seed: 1 });
});
