/** Alice and Bob hold different tokens of one account. Nothing of one may reach the other. */

import assert from "node:assert/strict";
import { HANDOFF_KEY } from "../../src/map/handoff.ts";
import { makeToken, town } from "../support/fake_mapbox.ts";
import { ALICE, BOB, KEY, serveInProcess } from "../support/http.ts";

const OTHER_KEY = `${KEY}-2`;
const CIRCLE = { geometry: town.center, distance: 1 };

Deno.test("a ref works for the bearer that made it, and for no other", async () => {
  await using server = serveInProcess({ anonymous: true, keys: [KEY, OTHER_KEY] });
  const bearers = [ALICE, BOB, KEY, OTHER_KEY, undefined];
  for (const maker of bearers) {
    await using owner = await server.connect(maker);
    const { ref } = await owner.call("buffer_tool", CIRCLE);
    for (const reader of bearers) {
      await using caller = await server.connect(reader, { client: "2025" });
      if (reader === maker) {
        assert.equal((await caller.read(ref)).features.length, 1);
        continue;
      }
      assert.match(await caller.fail("area_tool", { geometry: ref }), /unknown or has expired/);
      await assert.rejects(caller.read(ref), /unknown or has expired/);
    }
  }
});

Deno.test("a live map gets the public token that its own caller may list", async () => {
  await using server = serveInProcess();
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": {} } };
  const tokenOnMap = async (bearer) => {
    await using caller = await server.connect(bearer, { capabilities });
    const markers = [{ coordinates: town.center }];
    const { result } = await caller.call("render_map_tool", { markers });
    return result._meta?.[HANDOFF_KEY]?.token;
  };
  assert.equal(await tokenOnMap(ALICE), makeToken("pk", "shared"));
  assert.equal(await tokenOnMap(makeToken("sk", "shared", "noscope")), undefined);
  assert.equal(await tokenOnMap(makeToken("sk", "other")), makeToken("pk", "other"));
});

Deno.test("a caller who has used up a rate limit delays nobody else", async () => {
  await using server = serveInProcess();
  const headers = { "x-rate-limit-limit": "1", "x-rate-limit-interval": "60" };
  server.api.intercept("/reverse", () => Response.json({ features: [] }, { headers }));
  await using alice = await server.connect(ALICE);
  await using bob = await server.connect(BOB);
  const lookUp = (caller, options?) =>
    caller.call("reverse_geocode_tool", { location: town.center }, options);
  await lookUp(alice);
  const patience = new AbortController();
  const waiting = lookUp(alice, { signal: patience.signal });
  await lookUp(bob);
  patience.abort();
  await assert.rejects(waiting);
  const sent = server.api.requests.filter(({ api }) => api === "geocoding");
  assert.deepEqual(sent.map(({ token }) => token), [ALICE, BOB]);
});

Deno.test("the state of one caller's question answers nothing for another", async () => {
  await using server = serveInProcess();
  const search = (bearer, q, more = {}) =>
    server.callTool(bearer, { name: "search_and_geocode_tool", arguments: { q }, ...more });
  const { requestState } = await search(ALICE, "Springfield");
  const inputResponses = { choice: { action: "accept", content: { selectedIndex: "1" } } };
  const answer = async (bearer) =>
    (await search(bearer, town.name, { requestState, inputResponses })).content[0].text;
  assert.doesNotMatch(await answer(BOB), /Springfield/);
  assert.match(await answer(ALICE), /Springfield/);
});
