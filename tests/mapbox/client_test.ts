import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../support/client.ts";
import { makeToken, startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";
import { assertIncludes, namesIn, testInTown } from "../tools/in_town.ts";

const SEARCH = "search_and_geocode_tool";
const { museum, station } = town.landmarks;
const query = { q: museum.name };
const trip = { coordinates: [station.position, museum.position] };

const hang = () => new Promise<never>(() => {});
const status = (status: number, body: object = {}, headers = {}) => () =>
  Response.json(body, { status, headers });

async function until(isDone: () => unknown) {
  for (let tries = 0; !isDone(); tries++) {
    assert.ok(tries < 2000, `Gave up waiting for ${isDone}`);
    await sleep(10);
  }
}

testInTown("the deadline covers a stalled body and every retry", async (mcp, api) => {
  const firstByte = new ReadableStream({ start: (body) => body.enqueue(Uint8Array.of(123)) });
  api.intercept("/search/", () => new Response(firstByte));
  api.intercept("/directions/", hang);
  api.intercept("/directions/", status(503), { times: 1 });
  const [stalled, retried] = await Promise.all([
    mcp.fail(SEARCH, query),
    mcp.fail("directions_tool", trip),
  ]);
  assert.equal(stalled, "The Mapbox Search Box API did not answer within 1 s. Try again.");
  // A busy machine may leave no time for the second try.
  assert.match(retried, /did not answer within 1 s|HTTP 503/);
}, { requestTimeoutMs: 1000 });

testInTown("cancelling a call closes its socket, and the server carries on", async (mcp, api) => {
  api.intercept("/search/", hang, { times: 1 });
  const controller = new AbortController();
  const call = mcp.call(SEARCH, query, { signal: controller.signal });
  await until(() => api.requests.length > 0);
  controller.abort();
  await assert.rejects(call);
  await until(() => api.requests[0].aborted);
  assert.deepEqual(namesIn((await mcp.call(SEARCH, query)).data), [museum.name]);
  assert.equal(api.requests.length, 2);
});

testInTown("resets and 5xx are tried four times, and billed once", async (mcp, api) => {
  api.intercept("/search/", status(503), { times: 1 });
  api.intercept("/search/", () => Response.error(), { times: 1 });
  api.intercept("/directions/", () => new Response("<h1>Bad gateway</h1>", { status: 502 }));
  api.intercept("/isochrone/", () => Response.error());
  const [recovered, failing, unreachable] = await Promise.all([
    mcp.call(SEARCH, query),
    mcp.fail("directions_tool", trip),
    mcp.fail("isochrone_tool", { coordinates: town.center, contours_minutes: [5] }),
  ]);
  assert.deepEqual([namesIn(recovered.data), recovered.data.usage], [[museum.name], {
    requests: 1,
  }]);
  assert.equal(failing, "The Mapbox Directions API answered HTTP 502. Try again shortly.");
  assert.match(
    unreachable,
    /^Could not reach 127\.0\.0\.1:\d+\. Check the network and try again\.$/,
  );
  const tries = Object.groupBy(api.requests, (request) => request.api!);
  assert.deepEqual([tries.search?.length, tries.directions?.length], [3, 4]);
});

testInTown(
  "a refusal is explained in either of Mapbox's forms, and not retried",
  async (mcp, api) => {
    for (
      const [code, body, expected] of [
        [400, { status_code: 400, error: "Bad types" }, /HTTP 400 \(Bad types\)\. Correct the/],
        [401, { message: "Not Authorized" }, /HTTP 401 .*expired or been revoked/],
        [403, { message: "Forbidden" }, /HTTP 403 .*lacks a scope/],
        [422, { code: "InvalidInput", message: "Too far." }, /\(InvalidInput: Too far\)/],
        [422, { message: "x".repeat(50_000) }, /^.{300,400}$/],
      ] as const
    ) {
      api.reset();
      api.intercept("/search/", status(code, body));
      assert.match(await mcp.fail(SEARCH, query), expected);
      assert.equal(api.requests.length, 1);
    }
  },
);

testInTown("a 429 is waited out, until the time that Mapbox gives", async (mcp, api) => {
  const reset = Math.ceil(Date.now() / 1000 + 0.5);
  api.intercept("/search/", status(429, {}, { "X-Rate-Limit-Reset": reset }), { times: 1 });
  await mcp.call(SEARCH, query);
  assert.ok(Date.now() >= reset * 1000);
  assert.deepEqual(api.requests.map(({ status }) => status), [429, 200]);
});

testInTown("a 429 that outlasts the deadline gives its time at once", async (mcp, api) => {
  const reset = Math.ceil(Date.now() / 1000) + 45;
  api.intercept("/search/", status(429, {}, { "X-Rate-Limit-Reset": reset }));
  assertIncludes(await mcp.fail(SEARCH, query), `after ${new Date(reset * 1000).toISOString()}`);
  assert.equal(api.requests.length, 1);
});

testInTown("a 429 with no usable time is retried like a 5xx", async (mcp, api) => {
  api.intercept("/search/", status(429, {}, { "X-Rate-Limit-Reset": "soon" }), { times: 1 });
  await mcp.call(SEARCH, query);
  assert.equal(api.requests.length, 2);
});

testInTown("calls share the pace of their token", async (mcp, api) => {
  const arrivals: number[] = [];
  api.intercept("/search/", () => void arrivals.push(Date.now()));
  const start = Date.now();
  await Promise.all(Array.from({ length: 11 }, () => mcp.call(SEARCH, query)));
  assert.ok(arrivals[10] - start >= 1000);
});

testInTown(
  "a URL that would be too long becomes a POST, where Mapbox takes one",
  async (mcp, api) => {
    const exclude = Array.from({ length: 50 }, (_, i) => `point(${town.at(i, 2900).join(" ")})`);
    const short = await mcp.call("directions_tool", trip);
    const long = await mcp.call("directions_tool", { ...trip, exclude });
    assert.deepEqual(api.requests.map(({ method }) => method), ["GET", "POST"]);
    assert.equal(api.requests[1].params.exclude, exclude.join());
    assert.deepEqual(long.data.routes, short.data.routes);

    assert.match(
      await mcp.fail(SEARCH, { q: "東".repeat(256) }),
      /too long for the Mapbox Search Box/,
    );
    assert.equal(api.requests.length, 2);
  },
  { token: makeToken("sk", "tester", "s".repeat(7000)) },
);

testInTown("odd, null and unknown fields in an answer are passed over", async (mcp, api) => {
  const odd = {
    id: 7,
    geometry: { coordinates: [1, 2, 30] },
    properties: { name: "Odd", brand: "one", context: { place: null }, bbox: null, novelty: {} },
  };
  api.intercept("/search/", status(200, { features: [{ geometry: null }, odd], extra: 1 }));
  const { data, text } = await mcp.call(SEARCH, query);
  assert.match(text, /^1\. Odd \[1, 2\]\n/);
  assert.deepEqual(data.features[0].geometry, { type: "Point", coordinates: [1, 2] });

  api.intercept("/search/", status(200, { features: [{ geometry: null }] }));
  assert.match(await mcp.fail(SEARCH, query), /not in the expected form/);
});

testInTown("a redirect is not followed, since it would carry the token", async (mcp, api) => {
  api.intercept("/search/", () => Response.redirect(`${api.endpoint}elsewhere`));
  assert.match(await mcp.fail(SEARCH, query), /HTTP 302/);
  assert.equal(api.requests.length, 1);
});

Deno.test("a token that Mapbox echoes reaches no result, error or ref", async () => {
  await using api = startFakeMapbox();
  const other = makeToken("sk", "someone", "another-secret");
  for (const token of [TOKEN, "not.a-usual.token-shape"]) {
    await using mcp = await connect({ endpoint: api.endpoint, token });
    const place = { geometry: { coordinates: [1, 2] }, properties: { name: `At ${token}` } };
    api.intercept("/search/", status(200, { features: [place], attribution: token }));
    const { result, ref } = await mcp.call(SEARCH, query);
    const shown = [JSON.stringify(result), JSON.stringify(await mcp.read(ref))];
    for (
      const echo of [
        ({ url }) => Response.json({ message: `Bad ${url} and ${other}` }, { status: 401 }),
        ({ url }) => Response.json({ code: "NoRoute", message: url }),
        ({ url }) => new Response(`<p>${url}</p>`, { status: 403 }),
        // The cut at 300 characters falls inside the signature.
        () => Response.json({ message: token.padStart(305) }, { status: 422 }),
      ]
    ) {
      api.intercept("/directions/", echo);
      shown.push(await mcp.fail("directions_tool", trip));
    }
    assert.doesNotMatch(shown.join("\n"), /signed-sk|token-s|another-secret/);
    assertIncludes(shown.join("\n"), "sk.someone.redacted");
  }
});

Deno.test("a missing or malformed token is explained, and nothing is sent", async () => {
  await using api = startFakeMapbox();
  for (
    const [token, message] of [[undefined, /needs a Mapbox/], ["my token", /malformed/]] as const
  ) {
    await using mcp = await connect({ endpoint: api.endpoint, token });
    const text = await mcp.fail(SEARCH, query);
    assert.match(text, message);
    assertIncludes(text, "account.mapbox.com", "MAPBOX_ACCESS_TOKEN");
    assert.doesNotMatch(text, /my token/);
    await mcp.call("distance_tool", { from: [0, 0], to: [1, 0] });
  }
  assert.deepEqual(api.requests, []);
});

Deno.test("an endpoint may have a path, with or without its last slash", async () => {
  await using api = startFakeMapbox();
  api.intercept("/proxy/", status(200, { features: [] }));
  await using mcp = await connect({ endpoint: `${api.endpoint}proxy`, token: TOKEN });
  await mcp.call(SEARCH, query);
  assert.equal(api.requests[0].path, "/proxy/search/searchbox/v1/forward");
});
