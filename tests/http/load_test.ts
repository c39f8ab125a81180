import assert from "node:assert/strict";
import * as z from "zod";
import { MAX_MESSAGE_BYTES } from "../../src/mcp/limits.ts";
import { defineTool } from "../../src/mod.ts";
import { eventually } from "../support/background.ts";
import { makeToken } from "../support/fake_mapbox.ts";
import { ALICE, bearer, BOB, PING, serveInProcess, toolCall } from "../support/http.ts";

/** A tool whose calls wait until they are let go. */
function waitingTool() {
  const { promise, resolve: letGo } = Promise.withResolvers<void>();
  const signals: AbortSignal[] = [];
  const tool = defineTool({
    name: "wait_tool",
    title: "Wait",
    description: "Waits.",
    input: z.object({}),
    async run(_args, { signal }) {
      signals.push(signal);
      await promise;
      return { data: { waited: true } };
    },
  });
  return { tool, signals, letGo };
}

const WAIT = toolCall("wait_tool");
const times = (length, make) => Promise.all(Array.from({ length }, (_, index) => make(index)));
const retry = ({ status, headers }) => [status, headers.get("retry-after")];

Deno.test("a caller at their limit gets 429, and nobody else does", async () => {
  const { tool, letGo } = waitingTool();
  await using server = serveInProcess({ extraTools: [tool] });
  const held = await times(256, () => server.send(WAIT, bearer(ALICE)));
  assert.deepEqual(retry(await server.post(PING, bearer(ALICE))), [429, "1"]);
  assert.equal((await server.post(PING, bearer(BOB))).status, 200);
  letGo();
  for (const response of held) assert.match(await response.text(), /waited/);
  await eventually(async () => (await server.post(PING, bearer(ALICE))).status === 200);
});

Deno.test("a full server answers 503, counting each message of a batch", async () => {
  const { tool, letGo } = waitingTool();
  await using server = serveInProcess({ extraTools: [tool] });
  const batch = Array.from({ length: 64 }, (_, id) => ({ ...WAIT, id }));
  const held = await times(16, (n) => server.send(batch, bearer(makeToken("sk", `user${n % 4}`))));
  assert.deepEqual(retry(await server.post(PING, bearer(BOB))), [503, "1"]);
  letGo();
  await Promise.all(held.map((response) => response.text()));
  await eventually(async () => (await server.post(PING, bearer(BOB))).status === 200);
});

Deno.test("a flood of new tokens waits its turn, and known callers carry on", async () => {
  await using server = serveInProcess();
  await server.post(PING, bearer(ALICE));
  const { promise: slow, resolve: answer } = Promise.withResolvers<undefined>();
  server.api.intercept("/tokens/v2", () => slow);
  const flood = times(256, (n) => server.post(PING, bearer(makeToken("sk", `u${n}`, "invalid"))));
  await eventually(() => server.api.requests.length === 257);
  assert.deepEqual(retry(await server.post(PING, bearer(BOB))), [503, "1"]);
  assert.equal((await server.post(PING, bearer(ALICE))).status, 200);
  answer(undefined);
  assert.deepEqual(new Set((await flood).map(({ status }) => status)), new Set([401]));
});

Deno.test("a body is refused at its limit, whether or not it states its length", async () => {
  await using server = serveInProcess({ anonymous: true });
  const stated = await server.post(PING, { "content-length": `${MAX_MESSAGE_BYTES + 1}` });
  const megabyte = new Uint8Array(2 ** 20);
  const endless = await server.post(new ReadableStream({ pull: (to) => to.enqueue(megabyte) }));
  for (const { status, text } of [stated, endless]) {
    assert.equal(status, 413);
    assert.match(text, /32 MiB/);
  }
  assert.equal((await server.post(JSON.stringify(PING).padEnd(MAX_MESSAGE_BYTES))).status, 200);
});

Deno.test("a request that fails gives its share back", async () => {
  await using server = serveInProcess({ anonymous: true });
  for (let round = 0; round < 260; round++) {
    for (const body of ["{", "null"]) assert.equal((await server.post(body)).status, 400);
  }
});

Deno.test("closing answers the calls under way, and waits for no subscription", async () => {
  const { tool, signals, letGo } = waitingTool();
  await using server = serveInProcess({ anonymous: true, extraTools: [tool] });
  await using caller = await server.connect();
  await caller.client.listen({ toolsListChanged: true });
  const call = caller.call("wait_tool");
  await eventually(() => signals.length === 1);
  const closed = server.handler.close();
  assert.deepEqual(retry(await server.post(PING)), [503, "1"]);
  letGo();
  assert.match((await call).text, /waited/);
  await closed;
});
