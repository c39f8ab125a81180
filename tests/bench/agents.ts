/** What the agent kit costs, with a model that answers at once. */

import { generateText, stepCountIs } from "ai";
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, type ConversationStore, memoryStore } from "../../src/agents/mod.ts";
import { openStore } from "../agents/open_store.ts";
import { registry, tool } from "../agents/sample_tools.ts";
import { startPostgres } from "../support/postgres_server.ts";
import { startRedis } from "../support/redis_server.ts";
import { call, scriptedModel, together } from "../support/scripted_model.ts";
import { median, report, time } from "./harness.ts";

const STEPS = 10;
const echo = tool("echo");
const tools = registry(echo, tool("wait", () => sleep(200)));

/** Medians of actions taken in turn, so that each meets the same warm-up and noise. */
async function compare(runs: number, ...actions: (() => Promise<unknown>)[]) {
  const times = actions.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, action] of actions.entries()) times[index]!.push(await time(action, 1));
  }
  return times.map(median);
}

async function fiveTools() {
  const model = scriptedModel(together(...Array(5).fill(call("wait"))), "Done.");
  const { toolCalls } = await new Agent({ model, tools }).run("chat", "Go.");
  assert.equal(toolCalls.filter(({ status }) => status === "ok").length, 5);
}

const tenSteps = () => scriptedModel(...Array(STEPS - 1).fill(call("echo")), "Done.");

async function bareLoop() {
  const { text } = await generateText({
    model: tenSteps(),
    prompt: "Go.",
    tools: { echo: { inputSchema: echo.input, execute: ({ text }: { text: string }) => text } },
    stopWhen: stepCountIs(STEPS),
  });
  assert.equal(text, "Done.");
}

async function kitLoop() {
  const agent = new Agent({ model: tenSteps(), tools: tools.select("echo") });
  assert.equal((await agent.run("chat", "Go.")).text, "Done.");
}

const [bare, kit] = (await compare(101, bareLoop, kitLoop)).map((ms) => ms / STEPS);
report("The agent loop", ["Measure", "ms", "Target"], [
  ["A turn with five parallel 200 ms tools", await time(fiveTools, 5), "under 250"],
  ["A step of the bare AI SDK loop", bare!, ""],
  ["A step of the kit", kit!, ""],
  ["Added by the kit", kit! - bare!, "under 5"],
]);

/** The time inside the store for one turn, and the bytes that it moves, at each length of history. */
async function storageCost(store: ConversationStore) {
  let [ms, bytes] = [0, 0];
  const metered = Object.entries(store).map((
    [name, method],
  ) => [name, async (...args: unknown[]) => {
    const begun = performance.now();
    const result = await method(...args);
    ms += performance.now() - begun;
    bytes += name === "tail" ? result.join("").length : `${args[1] ?? ""}`.length;
    return result;
  }]);
  const model = scriptedModel(({ results }) => results[0] ?? call("echo"));
  const agent = new Agent({ model, tools, store: Object.fromEntries(metered) });

  const lengths = [200, 1000];
  for (const length of lengths) {
    for (let messages = 0; messages < length; messages += 4) await agent.run(`${length}`, "Go.");
  }
  const samples = lengths.map(() => ({ ms: [] as number[], bytes: 0 }));
  for (let run = 0; run < 21; run++) {
    for (const [index, sample] of samples.entries()) {
      ms = bytes = 0;
      await agent.run(`${lengths[index]}`, "Go.");
      sample.ms.push(ms);
      sample.bytes = bytes;
    }
  }
  return [...samples.map(({ ms }) => median(ms)), ...samples.map(({ bytes }) => bytes)];
}

await using cleanup = new AsyncDisposableStack();
const folder = await Deno.makeTempDir();
cleanup.defer(() => Deno.remove(folder, { recursive: true }));
const addresses = {
  SQLite: `${folder}/chats.db`,
  "Postgres, no fsync": cleanup.use(await startPostgres()).url,
  Redis: cleanup.use(await startRedis()).url,
};
const rows = [["Memory", ...await storageCost(memoryStore())]];
for (const [name, address] of Object.entries(addresses)) {
  rows.push([name, ...await storageCost(cleanup.use(await openStore(address)))]);
}
report(
  "A turn's storage, by messages of history",
  ["Store", "ms at 200", "ms at 1,000", "Bytes at 200", "Bytes at 1,000"],
  rows,
);
