import assert from "node:assert/strict";
import { eventually } from "../support/background.ts";
import { CLIENTS } from "../support/client.ts";
import { startFakeMapbox, TOKEN } from "../support/fake_mapbox.ts";
import { ALICE, bearer, KEY, launchHttp, PING } from "../support/http.ts";
import { runCommand } from "../support/process.ts";

const environment = (api) => ({ MAPBOX_API_ENDPOINT: api.endpoint, MAPBOX_ACCESS_TOKEN: TOKEN });
const SLOW = "mapbox://categories/fr";

Deno.test("on loopback every client is served with no bearer, and one line is logged", async () => {
  await using api = startFakeMapbox();
  await using server = await launchHttp([], environment(api));
  for (const client of CLIENTS) {
    await using caller = await server.connect(undefined, { client });
    assert.ok((await caller.read(SLOW)).listItems.length > 0);
  }
  assert.equal((await server.stop()).code, 0);
  assert.deepEqual(server.output, {
    stdout: "",
    stderr: `mapbox-mcp: Listening on ${server.url}\n`,
  });
});

Deno.test("a body is read whether it states its length or comes in chunks", async () => {
  await using server = await launchHttp([], {});
  for (const [text, status] of [[JSON.stringify(PING), 200], ["{", 400], ["", 400]]) {
    for (const body of [text, new Blob([text]).stream()]) {
      assert.equal((await server.post(body)).status, status);
    }
  }
});

Deno.test("a server that others can reach serves nobody without a bearer", async () => {
  await using api = startFakeMapbox();
  const setups = [
    [["--host", "0.0.0.0"], {}],
    [["--public-url", "https://mcp.example.com/mcp"], {}],
    [[], { MAPBOX_MCP_KEYS: `${KEY}-2, ${KEY}` }],
  ];
  for (const [args, env] of setups) {
    await using server = await launchHttp(args, { ...environment(api), ...env });
    const status = async (token) => (await server.post(PING, bearer(token))).status;
    assert.deepEqual(
      [await status(undefined), await status(ALICE), await status(KEY)],
      [401, 200, env.MAPBOX_MCP_KEYS ? 200 : 401],
    );
  }
});

for (const client of ["2025", "2026"]) {
  Deno.test(`SIGTERM lets a ${client} client's call finish, and takes no new one`, async () => {
    await using api = startFakeMapbox();
    const { promise: slow, resolve: answer } = Promise.withResolvers<undefined>();
    api.intercept("/", () => slow);
    await using server = await launchHttp([], environment(api));
    await using caller = await server.connect(undefined, { client });
    const reading = caller.read(SLOW);
    await eventually(() => api.requests.length === 1);
    server.signal("SIGTERM");
    await eventually(() => server.post(PING).then(({ status }) => status === 503, () => true));
    answer(undefined);
    assert.ok((await reading).listItems.length > 0);
    assert.equal((await server.ended).code, 0);
    assert.doesNotMatch(server.output.stderr, /still running/);
  });

  Deno.test(`a ${client} client that hangs up ends its Mapbox request`, async () => {
    await using api = startFakeMapbox();
    api.intercept("/", () => new Promise(() => {}));
    await using server = await launchHttp([], environment(api));
    const caller = await server.connect(undefined, { client });
    const reading = caller.read(SLOW).catch(() => {});
    await eventually(() => api.requests.length === 1);
    await caller.client.close();
    await reading;
    await eventually(() => api.requests[0].aborted);
    assert.equal(api.requests.length, 1);
  });
}

Deno.test("a mistaken setting stops the start with one line that holds no secret", async () => {
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const http = ["--http", "--port", `${taken.addr.port}`];
  const cases = [
    [http, {}, /Cannot listen on 127.0.0.1:\d+/],
    [["--port", "1"], {}, /--port needs --http/],
    [[...http, "--host", "localhost:80"], {}, /--host takes an address/],
    [[...http, "--oauth-issuer", "id.example.com"], {}, /--oauth-issuer must be a URL/],
    [http, { MAPBOX_MCP_KEYS: "hunter2" }, /at least 20/],
    [["--store", "http://:hunter2@localhost"], {}, /--store must be a URL/],
    [[], { MAPBOX_MCP_STORE: `redis://:hunter2%@127.0.0.1:${taken.addr.port}` }, /percent-encoded/],
  ];
  for (const [args, env, message] of cases) {
    const { code, stderr } = await runCommand(args, { env });
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hunter2|\n./);
  }
});
