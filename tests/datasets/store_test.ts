import assert from "node:assert/strict";
import { mock } from "node:test";
import * as fc from "fast-check";
import { MAX_ENTRIES_PER_OWNER, MemoryStore, STORE_TTL_MS } from "../../src/datasets/store.ts";

const CAPACITY = 10_000;
const text = (length) => "x".repeat(length);

Deno.test("a value lasts an hour from its last use, for its owner alone", async () => {
  const store = new MemoryStore();
  let now = Date.now();
  const clock = mock.method(Date, "now", () => now);
  try {
    await store.set("alice", "used", 1);
    await store.set("alice", "idle", 2);
    now += STORE_TTL_MS - 1;
    assert.equal(await store.get("bob", "idle"), undefined);
    assert.equal(await store.get("alice", "used"), 1);
    now += 1;
    assert.equal(await store.get("alice", "idle"), undefined);
    assert.equal(await store.get("alice", "used"), 1);
  } finally {
    clock.mock.restore();
  }
});

Deno.test("an owner with too many values loses the least recently used", async () => {
  const store = new MemoryStore();
  for (let n = 0; n < MAX_ENTRIES_PER_OWNER; n++) await store.set("alice", `${n}`, n);
  await store.get("alice", "0");
  await store.set("alice", "one more", 0);
  assert.deepEqual([await store.get("alice", "0"), await store.get("alice", "1")], [0, undefined]);
});

Deno.test("whatever one owner stores, a modest neighbour keeps their value", async () => {
  const lengths = fc.array(fc.integer({ min: 0, max: CAPACITY }), { size: "medium" });
  const property = fc.asyncProperty(lengths, async (lengths) => {
    const store = new MemoryStore(CAPACITY);
    await store.set("modest", "kept", text(1_000));
    for (const [key, length] of lengths.entries()) {
      await store.set("greedy", `${key}`, text(length)).then(
        async () => assert.equal(await store.get("greedy", `${key}`), text(length)),
        ({ message }) => assert.ok(length > 8_900 && /too large/.test(message)),
      );
    }
    const kept = await Promise.all(lengths.map((_, key) => store.get("greedy", `${key}`)));
    assert.ok(kept.join("").length + 1_000 <= CAPACITY);
    assert.equal(await store.get("modest", "kept"), text(1_000));
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("a full store makes room for a newcomer at the cost of whoever holds most", async () => {
  const store = new MemoryStore(CAPACITY);
  await store.set("small", "oldest", text(1_000));
  for (const key of "abcd") await store.set("large", key, text(2_000));
  await store.set("new", "value", text(2_000));
  const has = async (owner, key) => await store.get(owner, key) !== undefined;
  assert.deepEqual(
    [await has("small", "oldest"), await has("large", "a"), await has("large", "b")],
    [true, false, true],
  );
});
