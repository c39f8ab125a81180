import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import type { Api } from "../../src/mapbox/apis.ts";
import { Pacer } from "../../src/mapbox/pacer.ts";

/** A pacer whose waits are all cancelled at the end, so that no test sleeps through one. */
function startPacer() {
  const pacer = new Pacer();
  const end = new AbortController();
  return {
    pacer,
    /** What becomes of a request in its first moments. */
    send: (owner: string, api: Api, weight = 1, signal = end.signal) =>
      Promise.race([
        pacer.wait(owner, api, weight, signal).then(() => "leaves", (error) => error.message),
        setImmediate("waits"),
      ]),
    [Symbol.dispose]: () => end.abort(),
  };
}

Deno.test("a full window holds back only that token, on that API", async () => {
  using lanes = startPacer();
  for (let i = 0; i < 60; i++) assert.equal(await lanes.send("ann", "Matrix"), "leaves");
  assert.equal(await lanes.send("ann", "Matrix"), "waits");
  assert.equal(await lanes.send("bob", "Matrix"), "leaves");
  assert.equal(await lanes.send("ann", "Directions"), "leaves");
});

Deno.test("each query of a batch counts", async () => {
  using lanes = startPacer();
  assert.equal(await lanes.send("ann", "Geocoding", 950), "leaves");
  assert.equal(await lanes.send("ann", "Geocoding", 50), "leaves");
  assert.equal(await lanes.send("ann", "Geocoding"), "waits");
});

Deno.test("the limit that Mapbox states replaces the usual one, if it makes sense", async () => {
  using lanes = startPacer();
  const stated = (limit: string) =>
    new Headers({ "X-Rate-Limit-Limit": limit, "X-Rate-Limit-Interval": "60" });
  lanes.pacer.learn("ann", "Matrix", stated("600"));
  lanes.pacer.learn("bob", "Matrix", stated("0"));
  for (const [owner, limit] of [["ann", 600], ["bob", 60]] as const) {
    assert.equal(await lanes.send(owner, "Matrix", limit - 1), "leaves");
    assert.equal(await lanes.send(owner, "Matrix"), "leaves");
    assert.equal(await lanes.send(owner, "Matrix"), "waits");
  }
});

Deno.test("a queue over a minute long is refused, until someone leaves it", async () => {
  using lanes = startPacer();
  const second = new AbortController();
  assert.equal(await lanes.send("ann", "Matrix", 60), "leaves");
  assert.equal(await lanes.send("ann", "Matrix", 60, second.signal), "waits");
  assert.match(await lanes.send("ann", "Matrix"), /Too many Matrix requests.*after \d{4}-/);
  second.abort();
  await setImmediate();
  assert.equal(await lanes.send("ann", "Matrix"), "waits");
});
