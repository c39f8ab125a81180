import assert from "node:assert/strict";
import { mock } from "node:test";
import * as fc from "fast-check";
import { CLIENTS } from "../support/client.ts";
import { makeToken, TOKEN, town } from "../support/fake_mapbox.ts";
import { ALICE, bearer, BOB, KEY, PING, serveInProcess, toolCall } from "../support/http.ts";

const LOOKUP = ["reverse_geocode_tool", { longitude: town.center[0], latitude: town.center[1] }];
const tokensSentTo = (api, name) => api.requests.filter((r) => r.api === name).map((r) => r.token);

for (const client of CLIENTS) {
  Deno.test(`a ${client} client's own token pays for its calls, and is checked once`, async () => {
    await using server = serveInProcess({ anonymous: true });
    for (const token of [ALICE, undefined, BOB]) {
      await using caller = await server.connect(token, { client });
      await caller.call(...LOOKUP);
    }
    assert.deepEqual(tokensSentTo(server.api, "geocoding"), [ALICE, TOKEN, BOB]);
    assert.deepEqual(tokensSentTo(server.api, "tokens"), [ALICE, BOB]);
  });
}

Deno.test("by default a caller with no bearer is challenged", async () => {
  await using server = serveInProcess();
  const { status, headers } = await server.post(toolCall(...LOOKUP));
  assert.equal(status, 401);
  assert.equal(headers.get("www-authenticate"), 'Bearer realm="mapbox-mcp"');
  assert.deepEqual(server.api.requests, []);
});

Deno.test("a request that came through a proxy is not a local caller's", async () => {
  await using server = serveInProcess({ anonymous: true });
  assert.equal((await server.post(PING)).status, 200);
  assert.equal((await server.post(PING, { "x-forwarded-for": "192.0.2.1" })).status, 401);
});

Deno.test("a key buys the server's token, and is never sent to Mapbox", async () => {
  await using server = serveInProcess({ keys: [KEY] });
  await using caller = await server.connect(KEY);
  await caller.call(...LOOKUP);
  assert.equal((await server.post(PING, bearer(`${KEY}x`))).status, 401);
  assert.deepEqual(server.api.requests.map(({ token }) => token), [TOKEN]);
});

Deno.test("a bad bearer never falls back to the server's token, and is not repeated", async () => {
  await using server = serveInProcess({ anonymous: true, keys: [KEY] });
  const noise = fc.stringMatching(/^[!-~]{12,40}$/);
  const header = fc.tuple(fc.constantFrom("Bearer ", "Basic ", "Bearer sk.", ""), noise);
  await fc.assert(
    fc.asyncProperty(header, async ([scheme, secret]) => {
      const { status, text } = await server.post(PING, { authorization: scheme + secret });
      assert.equal(status, 401);
      assert.ok(!text.includes(secret));
    }),
    { seed: 1, numRuns: 60 },
  );
  assert.equal((await server.post(PING, { authorization: "Bearer" })).status, 401);
  assert.deepEqual(server.api.requests, []);
});

Deno.test("a made-up token is refused though Mapbox answers 200, with its body unread", async () => {
  await using server = serveInProcess();
  const forged = bearer(makeToken("sk", "tester", "invalid"));
  const body = new ReadableStream({ pull: () => assert.fail("read") }, { highWaterMark: 0 });
  const answers = await Promise.all([body, PING, PING].map((sent) => server.post(sent, forged)));
  answers.push(await server.post(PING, forged));
  for (const { status, headers } of answers) {
    assert.equal(status, 401);
    assert.match(headers.get("www-authenticate"), /error="invalid_token"/);
  }
  assert.deepEqual(server.api.requests.map(({ status }) => status), [200]);
});

Deno.test("a revoked token stops working within a minute, an expiring one on time", async () => {
  await using server = serveInProcess();
  const status = async (token) => (await server.post(PING, bearer(token))).status;
  const say = (body) => server.api.intercept("/tokens/v2", () => Response.json(body));
  const start = Date.now();
  let elapsed = 0;
  const clock = mock.method(Date, "now", () => start + elapsed);
  try {
    assert.equal(await status(ALICE), 200);
    say({ code: "TokenValid", token: { expires: new Date(start + 5_000).toISOString() } });
    assert.equal(await status(BOB), 200);
    say({ code: "TokenRevoked" });
    elapsed = 5_000;
    assert.deepEqual([await status(ALICE), await status(BOB)], [200, 401]);
    elapsed = 60_000;
    assert.equal(await status(ALICE), 401);
  } finally {
    clock.mock.restore();
  }
});

Deno.test("with no verdict from Mapbox a caller is told to retry, and then gets in", async () => {
  await using server = serveInProcess();
  server.api.intercept("/tokens/v2", () => new Response("<h1>Sign in</h1>"), { times: 1 });
  const { status, headers } = await server.post(PING, bearer(ALICE));
  assert.deepEqual([status, headers.get("retry-after")], [503, "5"]);
  assert.equal((await server.post(PING, bearer(ALICE))).status, 200);
});

Deno.test("a data folder is closed to strangers, and to an account's public tokens", async () => {
  const statuses = async (options) => {
    await using server = serveInProcess({ dataDir: ".", keys: [KEY], ...options });
    const callers = [KEY, ALICE, makeToken("pk", "shared"), makeToken("sk", "stranger")];
    return await Promise.all(callers.map(async (t) => (await server.post(PING, bearer(t))).status));
  };
  assert.deepEqual(await statuses({}), [200, 403, 403, 403]);
  assert.deepEqual(await statuses({ allowedAccounts: ["shared"] }), [200, 200, 403, 403]);
  assert.deepEqual(await statuses({ allowedAccounts: ["*"] }), [200, 200, 200, 200]);
});
