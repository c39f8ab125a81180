import assert from "node:assert/strict";
import { createClient } from "@redis/client";
import { connectRedis } from "../../src/datasets/redis_store.ts";
import { MAX_ENTRIES_PER_OWNER, STORE_TTL_MS } from "../../src/datasets/store.ts";
import { eventually } from "../support/background.ts";
import { startRedis } from "../support/redis_server.ts";

/** A store on a new server, and a plain client to look inside with. */
async function setUp(options = {}) {
  const stack = new AsyncDisposableStack();
  const redis = stack.use(await startRedis());
  const store = stack.use(await connectRedis(redis.url, options));
  const raw = stack.adopt(await createClient({ url: redis.url }).connect(), (c) => c.destroy());
  return { redis, store, raw, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

Deno.test("every key expires an hour after its owner's last use of it", async () => {
  await using setup = await setUp();
  const { store, raw } = setup;
  const value = { name: "Café 東京 🗺", at: [0.1 + 0.2, -1e-7], empty: null };
  await store.set("alice", "key", value);
  const keys = await raw.keys("*");
  const lifetimes = () => Promise.all(keys.map((key) => raw.pTTL(key)));
  const isAnHour = (ms) => ms > STORE_TTL_MS * 0.9 && ms <= STORE_TTL_MS;
  assert.deepEqual((await lifetimes()).map(isAnHour), [true, true, true]);

  for (const key of keys) await raw.pExpire(key, STORE_TTL_MS / 2);
  assert.equal(await store.get("bob", "key"), undefined);
  assert.ok(!(await lifetimes()).some(isAnHour));
  assert.deepEqual(await store.get("alice", "key"), value);
  assert.ok((await lifetimes()).every(isAnHour));
  assert.equal(await raw.dbSize(), keys.length);
});

Deno.test("an owner over their allowance loses their own least recently used", async () => {
  await using setup = await setUp({ maxBytesPerOwner: 1_000 });
  const { store } = setup;
  const value = "x".repeat(300);
  await store.set("bob", "a", value);
  for (const key of "abc") await store.set("alice", key, value);
  await store.get("alice", "a");
  await store.set("alice", "d", value);
  await assert.rejects(store.set("alice", "e", "é".repeat(500)), /too large to keep/);
  const kept = await Promise.all([..."abcde"].map((key) => store.get("alice", key)));
  assert.deepEqual(kept, [value, undefined, value, value, undefined]);
  assert.equal(await store.get("bob", "a"), value);
});

Deno.test("an owner keeps no more values than in memory", async () => {
  await using setup = await setUp({ timeoutMs: 60_000 });
  const keys = Array.from({ length: MAX_ENTRIES_PER_OWNER + 5 }, (_, n) => `${n}`);
  await Promise.all(keys.map((key) => setup.store.set("alice", key, 1)));
  assert.equal((await setup.raw.keys("*:value:*")).length, MAX_ENTRIES_PER_OWNER);
});

Deno.test("a value written in another format counts as expired", async () => {
  await using setup = await setUp();
  await setup.store.set("alice", "key", 1);
  const [key] = await setup.raw.keys("*:value:*");
  await setup.raw.set(key, JSON.stringify({ format: 0, value: 1 }));
  assert.equal(await setup.store.get("alice", "key"), undefined);
});

Deno.test("a full Redis says so, and still serves what it has", async () => {
  await using setup = await setUp();
  await setup.store.set("alice", "old", 1);
  await setup.raw.configSet("maxmemory", "1");
  await assert.rejects(setup.store.set("alice", "new", 2), /is full/);
  assert.equal(await setup.store.get("alice", "old"), 1);
});

Deno.test("a Redis that hangs fails the call, and serves again when it wakes", async () => {
  await using setup = await setUp({ timeoutMs: 1_000 });
  const { redis, store } = setup;
  await store.set("alice", "a", "first");
  await store.set("alice", "b", "second");
  redis.signal("SIGSTOP");
  await assert.rejects(store.get("alice", "a"), /is unavailable/);
  redis.signal("SIGCONT");
  assert.equal(await eventually(() => store.get("alice", "b").catch(() => {})), "second");
});
