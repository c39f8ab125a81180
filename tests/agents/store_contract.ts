/** What every conversation store must do. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, type ConversationStore, requireApproval } from "../../src/agents/mod.ts";
import { background, eventually } from "../support/background.ts";
import { ROOT } from "../support/process.ts";
import { call, scriptedModel } from "../support/scripted_model.ts";
import { openStore } from "./open_store.ts";
import { booking, ids, registry, statuses, tool } from "./sample_tools.ts";

const lease = (key: string, holder: string, ms = 60_000) => ({ key, holder, ms });
const parrot = () => scriptedModel(({ lines }) => lines.map(({ text }) => text).join("|"));

/** `one` and `two` are separate connections to the same data, as two processes would have. */
export async function checkStore(
  t: Deno.TestContext,
  one: ConversationStore,
  two: ConversationStore,
) {
  await t.step("records come back whole and in order, from the end", async () => {
    const mine = lease("records", "a");
    const records = ["1", `'"\\ 東京 🗺 $1 %s`, "x".repeat(1_000_000), "4"];
    await one.lock(mine);
    for (const record of [...records, undefined]) assert.ok(await one.append(mine, record));
    assert.deepEqual(await two.tail("records", 9), records);
    assert.deepEqual(await two.tail("records", 1), ["4"]);
    await one.clear("records");
    assert.deepEqual(await two.tail("records", 9), []);
  });

  await t.step("of many who try, one gets the lock, and only it can write or unlock", async () => {
    const leases = [..."abcdefgh"].map((holder) => lease("race", holder));
    const won = await Promise.all(leases.map((each, n) => (n % 2 ? one : two).lock(each)));
    assert.equal(won.filter(Boolean).length, 1);
    const [winner, loser] = [leases[won.indexOf(true)]!, leases[won.indexOf(false)]!];
    await two.unlock(loser);
    assert.deepEqual([await two.append(loser, "no"), await two.lock(loser)], [false, false]);
    await one.unlock(winner);
    assert.deepEqual([await one.append(winner, "no"), await two.lock(loser)], [false, true]);
    assert.deepEqual(await one.tail("race", 9), []);
  });

  await t.step("a lease runs out when its last renewal says, and then cannot write", async () => {
    await one.lock(lease("expiry", "old"));
    await one.append(lease("expiry", "old", 1));
    await eventually(() => two.lock(lease("expiry", "new")));
    assert.equal(await one.append(lease("expiry", "old"), "late"), false);
  });

  await t.step("tenants and conversations stay apart, whatever their names", async () => {
    const agent = new Agent({ model: parrot(), store: one });
    const names = [
      ["a", "b:c"],
      ["a:b", "c"],
      ["A", "b:c"],
      ["a", "*"],
      ['a","b', "}\0%'"],
      ["\ud800", "c"],
      ["\ud801", "c"],
      ["\x01".repeat(200), "\x02".repeat(200)],
    ] as const;
    for (const [tenant, id] of names) await agent.run(id, `${tenant} \0`, { tenant });
    await agent.forget("*", { tenant: "a" });
    for (const [tenant, id] of names) {
      const [first, ...rest] = await agent.history(id, { tenant });
      assert.deepEqual(
        [first?.content, rest.length],
        id === "*" ? [undefined, 0] : [`${tenant} \0`, 1],
      );
    }
  });

  await t.step("concurrent turns neither interleave nor lose a message", async () => {
    const echo = tool("echo", () => sleep(2));
    const model = scriptedModel(({ last, results }) => results[0] ?? call("echo", { text: last }));
    const agents = [one, two].map((store) => new Agent({ model, store, tools: registry(echo) }));
    const messages = [..."abcdefgh"];
    await Promise.all(messages.map((message, n) => agents[n % 2]!.run("busy", message)));
    await agents[0]!.run("busy", "z");
    const said = model.prompts.at(-1)!.lines.slice(0, -3).map(({ text }) => text).join("");
    assert.deepEqual(said.match(/(.)\1\1/g)!.sort(), messages.map((message) => message.repeat(3)));
  });

  await t.step("a turn that has lost its lock starts no side effect", async () => {
    const { book, booked } = booking();
    let held: Parameters<ConversationStore["lock"]>[0];
    const agent = new Agent({
      model: scriptedModel(call("book")),
      tools: registry(book),
      store: { ...one, lock: (mine) => one.lock(held = mine) },
      guardrails: [{ toolCall: () => two.unlock(held) }],
    });
    await assert.rejects(agent.run("stalled", "Book it."), /lost its lock/);
    assert.deepEqual(booked, []);
  });

  await t.step("a conversation stored in format 1 opens, and its approval stands", async () => {
    const records = await Deno.readTextFile(new URL("conversation_v1.jsonl", import.meta.url));
    const writer = lease('["acme","v1"]', "release 0.1.0");
    await one.lock(writer);
    for (const record of records.trim().split("\n")) await one.append(writer, record);
    await one.unlock(writer);

    const { book, booked } = booking();
    const clerk = new Agent({ model: parrot(), tools: registry(book) }).asTool("clerk", "Books.");
    const model = scriptedModel("Booked.");
    const agent = new Agent({ model, tools: [clerk], guardrails: [requireApproval()], store: two });
    const approvals = await agent.approvals("v1", { tenant: "acme" });
    assert.partialDeepStrictEqual(approvals, [{ tool: "book", args: { text: "8pm" } }]);
    await agent.resume("v1", { approve: ids({ approvals }) }, { tenant: "acme" });
    assert.deepEqual(booked, ["8pm"]);
    assert.deepEqual(model.prompts[0]!.lines.map(({ text }) => text), [
      "Book 7pm.",
      "One moment.",
      "7pm",
      "The arguments must be one JSON object.",
      "Booked for",
      "And 8pm.",
      "",
      "Book 8pm.||8pm",
    ]);
  });
}

/** For stores that outlive a process. */
export async function checkKill(t: Deno.TestContext, address: string) {
  await t.step("after kill -9, a turn resumes and its side effect is not repeated", async () => {
    const args = ["run", "-RWES", "--allow-net=127.0.0.1", "tests/agents/doomed_turn.ts", address];
    await using doomed = background(Deno.execPath(), args, { cwd: ROOT });
    await Promise.all([doomed.waitFor(/booking/), doomed.waitFor(/looking/)]);
    assert.equal((await doomed.stop("SIGKILL")).signal, "SIGKILL");

    await using store = await openStore(address);
    const { book, booked } = booking();
    const model = scriptedModel(call("book"));
    const agent = new Agent({ model, tools: registry(book, tool("look")), store });
    const result = await agent.resume("killed");
    assert.deepEqual([statuses(result), booked], [["book unknown", "look ok"], []]);
    assert.equal(model.prompts[0]!.lines[0]!.text, "Book it.");
    assert.match(model.prompts[0]!.results[0]!, /may or may not have taken effect/);
    assert.match(result.approvals[0]!.reason, /may already have taken effect/);
  });
}
