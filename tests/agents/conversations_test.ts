import assert from "node:assert/strict";
import { Agent, memoryStore, requireApproval } from "../../src/agents/mod.ts";
import { eventually } from "../support/background.ts";
import { call, scriptedModel, together } from "../support/scripted_model.ts";
import { openStore } from "./open_store.ts";
import { booking, ids, registry, tool } from "./sample_tools.ts";
import { checkKill, checkStore } from "./store_contract.ts";

const KEY = '["default","chat"]';

Deno.test("the memory store keeps the contract", (t) => {
  const store = memoryStore();
  return checkStore(t, store, { ...store });
});

Deno.test("the SQLite store keeps the contract", async (t) => {
  await using cleanup = new AsyncDisposableStack();
  const folder = await Deno.makeTempDir();
  cleanup.defer(() => Deno.remove(folder, { recursive: true }));
  const path = `${folder}/chats.db`;
  await checkStore(t, cleanup.use(await openStore(path)), cleanup.use(await openStore(path)));
  await checkKill(t, path);
});

Deno.test("a conversation in a later format is refused, and left as it is", async () => {
  const store = memoryStore();
  const writer = { key: KEY, holder: "later", ms: 60_000 };
  await store.lock(writer);
  await store.append(writer, '{"v":2}');
  await store.unlock(writer);
  const agent = new Agent({ model: scriptedModel("Hello."), store });
  await assert.rejects(agent.run("chat", "Hi."), /stored in format 2/);
  assert.deepEqual(await store.tail(KEY, 9), ['{"v":2}']);
});

Deno.test("a turn renews its lease while the model thinks", async () => {
  const store = memoryStore();
  let renewals = 0;
  const agent = new Agent({
    model: scriptedModel(() => eventually(() => renewals >= 3).then(() => "Done.")),
    store: {
      ...store,
      append: (lease, record) => (record ?? renewals++, store.append(lease, record)),
    },
    leaseMs: 30,
  });
  assert.equal((await agent.run("chat", "Think.")).text, "Done.");
});

Deno.test("a turn reads and writes no more after 1,000 messages than after 200", async () => {
  const store = memoryStore();
  let moved = 0;
  const agent = new Agent({
    model: scriptedModel(() => "Yes."),
    maxMessages: 4,
    store: {
      ...store,
      append: (lease, record) => (moved++, store.append(lease, record)),
      tail: (key, count) => store.tail(key, count).then((all) => (moved += all.length, all)),
    },
  });
  const costs = [];
  for (let turn = 0; turn <= 500; turn++, moved = 0) {
    await agent.run("chat", "Still there?");
    costs.push(moved);
  }
  assert.equal(costs[500], costs[100]);
});

Deno.test("whichever write the store fails from, resuming books at most once", async () => {
  for (let failAt = 1, writes = Infinity; failAt < writes; failAt++) {
    const { book, booked } = booking();
    const clerk = new Agent({
      model: scriptedModel(({ results }) => results[0] ?? together(call("book"), call("look"))),
      tools: registry(book, tool("look")),
    });
    const store = memoryStore();
    const options = {
      model: scriptedModel(({ results }) => results[0] ?? call("clerk", { task: "Book." })),
      tools: [clerk.asTool("clerk", "Books.")],
      guardrails: [requireApproval()],
    };
    let attempts = 0;
    const append: typeof store.append = (lease, record) =>
      attempts++ < failAt ? store.append(lease, record) : Promise.reject(new Error("Down"));
    const failing = new Agent({ ...options, store: { ...store, append } });
    await failing.run("chat", "Go.")
      .then((asked) => failing.resume("chat", { approve: ids(asked) }))
      .then(() => writes = attempts, (error) => assert.equal(error.message, "Down"));

    const agent = new Agent({ ...options, store });
    const { text } = await agent.resume("chat", { approve: ids(await agent.resume("chat")) });
    assert.deepEqual(booked, ["ok"], `From write ${failAt}`);
    assert.match(text, /^ok$|may or may not/);
  }
});
