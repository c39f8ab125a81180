import assert from "node:assert/strict";
import { createClient } from "@redis/client";
import { eventually } from "../support/background.ts";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";
import { ALICE, BOB, KEY, launchHttp } from "../support/http.ts";
import { runCommand } from "../support/process.ts";
import { startRedis } from "../support/redis_server.ts";

const PASSWORD = "p@ss/word";
const ZONE = { coordinates: town.center, profile: "walking", contours_minutes: [10] };

async function startCluster() {
  const stack = new AsyncDisposableStack();
  const api = stack.use(startFakeMapbox());
  const redis = stack.use(await startRedis({ password: PASSWORD }));
  const env = {
    MAPBOX_API_ENDPOINT: api.endpoint,
    MAPBOX_ACCESS_TOKEN: TOKEN,
    MAPBOX_MCP_KEYS: KEY,
    MAPBOX_MCP_STORE: redis.url,
  };
  const launch = async () => stack.use(await launchHttp([], env));
  const replicas = await Promise.all([launch(), launch()]);
  return { api, redis, replicas, launch, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

async function call(replica, bearer, ...request) {
  await using caller = await replica.connect(bearer);
  return await caller.call(...request);
}

Deno.test("a ref made on one replica works on the other, through a restart of each", async () => {
  await using cluster = await startCluster();
  const { replicas } = cluster;
  for (const bearer of [ALICE, KEY]) {
    const { ref: geometry } = await call(replicas[0], bearer, "isochrone_tool", ZONE);
    const areaOn = async (replica, who = bearer) =>
      (await call(replica, who, "area_tool", { geometry })).data.area;
    const area = await areaOn(replicas[1]);
    assert.ok(area > 0);
    await assert.rejects(areaOn(replicas[1], BOB), /unknown or has expired/);
    for (const index of [0, 1]) {
      assert.equal((await replicas[index].stop()).code, 0);
      replicas[index] = await cluster.launch();
      assert.equal(await areaOn(replicas[index]), area);
    }
  }
});

Deno.test("a question from one replica is answered on the other, with no second search", async () => {
  await using cluster = await startCluster();
  const [first, second] = cluster.replicas;
  const search = { name: "search_and_geocode_tool", arguments: { q: "Springfield" } };
  const { requestState } = await first.callTool(ALICE, search);
  const inputResponses = { choice: { action: "accept", content: { selectedIndex: "1" } } };
  const result = await second.callTool(ALICE, { ...search, requestState, inputResponses });
  await using caller = await first.connect(ALICE);
  assert.equal((await caller.read(result.structuredContent.ref)).features.length, 1);
  assert.equal(cluster.api.billed.search, 1);
});

Deno.test("Redis holds no token and no key", async () => {
  await using cluster = await startCluster();
  for (const bearer of [ALICE, KEY]) {
    await call(cluster.replicas[0], bearer, "isochrone_tool", ZONE);
  }
  const raw = await createClient({ url: cluster.redis.url }).connect();
  const held = [await raw.keys("*"), await raw.mGet(await raw.keys("*:value:*"))].join();
  raw.destroy();
  assert.match(held, /coordinates/);
  for (const secret of [ALICE, KEY, TOKEN]) assert.ok(!held.includes(secret));
});

Deno.test("while Redis is away calls say so, and the replicas recover when it is back", async () => {
  await using cluster = await startCluster();
  const { redis, replicas } = cluster;
  const { ref: lost } = await call(replicas[0], KEY, "isochrone_tool", ZONE);
  await redis.stop();
  for (const replica of replicas) {
    await replica.waitFor(/Lost Redis at 127.0.0.1:\d+/);
    await using caller = await replica.connect(KEY);
    assert.match(await caller.fail("area_tool", { geometry: lost }), /Redis\) is unavailable/);
    await assert.rejects(caller.read(lost), /Redis\) is unavailable/);
    await caller.call("distance_tool", { from: [0, 0], to: [1, 1] });
  }

  await redis.start();
  await eventually(() => replicas.every(({ output }) => output.stderr.includes("is back")));
  const { ref } = await call(replicas[0], KEY, "isochrone_tool", ZONE);
  await using caller = await replicas[1].connect(KEY);
  await caller.call("area_tool", { geometry: ref });
  assert.match(await caller.fail("area_tool", { geometry: lost }), /Repeat the call/);
  for (const { output } of replicas) assert.doesNotMatch(output.stderr, /p(@|%40)ss/);
});

Deno.test("a Redis named localhost is reached from the sandbox, again after a restart", async () => {
  await using api = startFakeMapbox();
  await using redis = await startRedis();
  const args = ["--store", `redis://localhost:${redis.port}/3`];
  await using server = await launchHttp(args, { MAPBOX_API_ENDPOINT: api.endpoint });
  await redis.stop();
  await redis.start();
  await server.waitFor(/is back/);
  assert.ok((await call(server, ALICE, "isochrone_tool", ZONE)).ref);
});

Deno.test("a wrong password or a missing Redis stops the start, with no secret shown", async () => {
  await using redis = await startRedis({ password: PASSWORD });
  const env = { MAPBOX_MCP_STORE: `redis://:hunter2@127.0.0.1:${redis.port}` };
  const refused = await runCommand([], { env });
  await redis.stop();
  const absent = await runCommand([], { env });
  for (const [{ code, stderr }, reason] of [[refused, /WRONGPASS/], [absent, /ECONNREFUSED/]]) {
    assert.equal(code, 1);
    assert.match(stderr, /Cannot use Redis at 127.0.0.1/);
    assert.match(stderr, reason);
    assert.doesNotMatch(stderr, /hunter2|\n./);
  }
});
