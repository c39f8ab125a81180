/** Real processes in the sandbox, exporting over OTLP/HTTP. */

import assert from "node:assert/strict";
import { toTracingConfig } from "../../src/cli/tracing_config.ts";
import { background } from "../support/background.ts";
import { launch } from "../support/client.ts";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";
import { ALICE, launchHttp, toolCall } from "../support/http.ts";
import { startReceiver } from "../support/otlp_receiver.ts";
import { cleanEnvironment, ROOT, runCommand, serverArgs } from "../support/process.ts";

const [TRACE, PARENT] = ["4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"];
const traceparent = (flags = "01") => `00-${TRACE}-${PARENT}-${flags}`;
const [SERVER, CLIENT, ERROR] = [2, 3, 2];
const DISTANCE = ["distance_tool", { from: [0, 0], to: [1, 0] }];
const LOOKUP = ["reverse_geocode_tool", { location: town.center }];

const asCommand = ([tool, args]) => ["call", tool, JSON.stringify(args)];
const bytes = (value) => new Blob([JSON.stringify(value)]).size;
const named = (spans, prefix) => spans.filter(({ name }) => name.startsWith(prefix));

function setUp() {
  const [api, receiver] = [startFakeMapbox(), startReceiver()];
  const env = {
    MAPBOX_API_ENDPOINT: api.endpoint,
    MAPBOX_ACCESS_TOKEN: TOKEN,
    OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
  };
  const close = () => Promise.all([api, receiver].map((server) => server[Symbol.asyncDispose]()));
  return { api, receiver, env, [Symbol.asyncDispose]: close };
}

Deno.test("a call's span joins the caller's trace, with a child for each try", async () => {
  await using setup = setUp();
  const { api, receiver, env } = setup;
  const headers = { "x-amz-cf-id": "id", "x-amz-cf-pop": "IAD55", "x-cache": "Miss", etag: '"1"' };
  api.intercept("/reverse", () => new Response("", { status: 503, headers }), { times: 1 });
  const ids = { sessionId: "s", userId: "u", accountId: "a", chatSessionId: "c" };
  const _meta = { traceparent: traceparent(), baggage: "prompt.id=p", ...ids };
  const { client } = await launch([], env, { client: "2025" });
  const result = await client.callTool({ name: LOOKUP[0], arguments: LOOKUP[1], _meta });
  await client.close();

  const [config, failed, retried, tool, ...others] = receiver.spans();
  assert.deepEqual(others, []);
  assert.equal(config.name, "config.load_env");
  assert.equal(config.attributes["operation.type"], "config_load");
  assert.deepEqual(
    [tool.name, tool.kind, tool.traceId, tool.parentSpanId, tool.resource["service.name"]],
    ["tool.reverse_geocode_tool", SERVER, TRACE, PARENT, "mapbox-mcp"],
  );
  assert.deepEqual(tool.attributes, {
    "operation.type": "tool_execution",
    "tool.name": "reverse_geocode_tool",
    "tool.input.size": bytes(LOOKUP[1]),
    "tool.output.size": bytes(result),
    "tool.success": true,
    "session.id": "s",
    "user.id": "u",
    "account.id": "a",
    "chat.session.id": "c",
    "prompt.id": "p",
  });
  for (const { name, kind, parentSpanId } of [failed, retried]) {
    assert.deepEqual([name, kind, parentSpanId], [
      "GET /search/geocode/v6/reverse",
      CLIENT,
      tool.spanId,
    ]);
  }
  assert.deepEqual(failed.attributes, {
    "http.request.method": "GET",
    "server.address": "127.0.0.1",
    "url.full": `${api.endpoint}search/geocode/v6/reverse?access_token=sk.tester.redacted`,
    "http.response.status_code": 503,
    "http.response.header.x_amz_cf_id": "id",
    "http.response.header.x_amz_cf_pop": "IAD55",
    "http.response.header.x_cache": "Miss",
    "http.response.header.etag": '"1"',
    "error.type": "503",
  });
  assert.deepEqual([failed, retried, tool].map(({ status }) => status.code), [ERROR, 0, 0]);
});

Deno.test("spans hold no query, place or token, whether calls succeed or fail", async () => {
  await using setup = setUp();
  const { api, receiver, env } = setup;
  const [here, there] = [town.at(123, 456), town.at(-789, 321)];
  await using server = await launchHttp([], env);
  await using caller = await server.connect(ALICE, {}, { baggage: `user.id=${ALICE}` });
  const calls = Object.entries({
    search_and_geocode_tool: { q: "Springfield", proximity: here },
    category_search_tool: { category: "cafe", proximity: here },
    place_details_tool: { mapbox_id: town.landmarks.museum.mapbox_id },
    directions_tool: { coordinates: [here, there] },
    matrix_tool: { coordinates: [here, there] },
    isochrone_tool: { coordinates: here, contours_minutes: [5] },
    elevation_tool: { points: [here] },
    batch_geocode_tool: { addresses: ["Springfield"] },
    static_map_image_tool: { center: here, zoom: 12 },
  });
  await Promise.all(calls.map(([name, args]) => caller.call(name, args)));
  api.intercept("/", ({ url }) => Response.json({ message: url }, { status: 422 }));
  await Promise.all(calls.map(([name, args]) => caller.client.callTool({ name, arguments: args })));
  await server.stop();

  const spans = receiver.spans();
  const tools = named(spans, "tool.");
  assert.equal(tools.length, 2 * calls.length);
  for (const { attributes, status } of tools.slice(calls.length)) {
    assert.deepEqual([attributes["tool.success"], status.code], [false, ERROR]);
  }
  assert.equal(spans.filter(({ kind }) => kind === CLIENT).length, api.requests.length);
  // Ids and times are left out, since their digits may spell anything.
  const said = JSON.stringify(spans.map((s) => [s.name, s.attributes, s.status, s.events]));
  const degrees = [...here, ...there].map((degree) => `${degree}`.replace(/(\.\d\d).*/, "$1"));
  for (const content of ["Springfield", "cafe", town.landmarks.museum.mapbox_id, ...degrees]) {
    assert.ok(!said.includes(content), content);
  }
  assert.ok(!receiver.text().includes(ALICE.split(".")[1]));
});

Deno.test("a malformed token appears as ***", async () => {
  await using setup = setUp();
  await runCommand(asCommand(LOOKUP), { env: { ...setup.env, MAPBOX_ACCESS_TOKEN: "a.b.c" } });
  assert.match(named(setup.receiver.spans(), "GET")[0].attributes["url.full"], /token=\*\*\*$/);
});

Deno.test("over HTTP the traceparent header is joined, and its sampling is followed", async () => {
  await using setup = setUp();
  const env = { ...setup.env, OTEL_TRACES_SAMPLER: "parentbased_always_off" };
  await using server = await launchHttp([], env);
  for (const headers of [{}, { traceparent: traceparent("00") }, { traceparent: traceparent() }]) {
    assert.equal((await server.post(toolCall(...DISTANCE), headers)).status, 200);
  }
  await server.stop();
  const spans = setup.receiver.spans().map(({ name, parentSpanId }) => [name, parentSpanId]);
  assert.deepEqual(spans, [["tool.distance_tool", PARENT]]);
});

Deno.test("export is protobuf by default, and follows the standard variables", async () => {
  await using setup = setUp();
  const { receiver } = setup;
  const { code, stderr } = await runCommand(asCommand(DISTANCE), {
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `${receiver.url.replace("127.0.0.1", "localhost")}/otlp/`,
      OTEL_EXPORTER_OTLP_HEADERS: "x-team=maps%20team",
      OTEL_SERVICE_NAME: "geo-service",
      OTEL_RESOURCE_ATTRIBUTES: "deployment.environment.name=staging",
    },
  });
  assert.deepEqual([code, stderr], [0, ""]);
  const [{ path, headers }] = receiver.exports;
  assert.deepEqual(
    [path, headers.get("content-type"), headers.get("x-team")],
    ["/otlp/v1/traces", "application/x-protobuf", "maps team"],
  );
  for (const word of [/geo-service/, /staging/, /distance_tool/]) {
    assert.match(receiver.text(), word);
  }
});

Deno.test("a stdio server that is ended by a signal sends its spans first", async () => {
  await using setup = setUp();
  const options = { stdin: "piped", clearEnv: true, env: cleanEnvironment(setup.env) };
  await using server = background(Deno.execPath(), serverArgs(), options);
  const stdin = server.child.stdin.getWriter();
  await stdin.write(new TextEncoder().encode(`${JSON.stringify(toolCall(...DISTANCE))}\n`));
  await server.waitFor(/"result"/);
  await server.stop();
  await stdin.close();
  assert.equal(named(setup.receiver.spans(), "tool.").length, 1);
});

Deno.test("console export goes to stderr, and leaves stdout to the result", async () => {
  const env = { OTEL_TRACES_EXPORTER: "console" };
  const { stdout, stderr } = await runCommand([...asCommand(DISTANCE), "--json"], { env });
  assert.equal(Math.round(JSON.parse(stdout).distance), 111);
  const names = stderr.trim().split("\n").map((line) => JSON.parse(line).name);
  assert.deepEqual(names, ["config.load_env", "tool.distance_tool"]);
});

Deno.test("a collector that refuses spans costs a warning, and not the call", async () => {
  await using collector = startFakeMapbox();
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.endpoint };
  const { code, stderr } = await runCommand(asCommand(DISTANCE), { env });
  assert.equal(code, 0);
  assert.match(stderr, /^mapbox-mcp: Could not export spans: .*Not Found\n$/);
});

Deno.test("with tracing off and refs in memory, neither library is imported", async () => {
  const args = ["info", "--json", `${ROOT}main.ts`];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  const { modules } = JSON.parse(new TextDecoder().decode(stdout));
  const importersOf = (pattern) =>
    modules.flatMap(({ specifier, dependencies = [] }) =>
      dependencies.filter(({ code }) => pattern.test(code?.specifier))
        .map(({ isDynamic }) => specifier.split("/src/").at(-1) + (isDynamic ? " (lazily)" : ""))
    );
  assert.deepEqual(new Set(importersOf(/@opentelemetry\/(?!api)/)), new Set(["cli/exporter.ts"]));
  assert.deepEqual(importersOf(/@redis\//), ["datasets/redis_store.ts"]);
  for (const module of [/cli\/exporter\.ts/, /redis_store\.ts/]) {
    assert.deepEqual(importersOf(module), ["cli/main.ts (lazily)"]);
  }
  const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector.example" };
  for (const off of [{ OTEL_SDK_DISABLED: "true" }, { OTEL_TRACES_EXPORTER: "none" }]) {
    assert.equal(toTracingConfig({ ...endpoint, ...off }), undefined);
  }
  assert.equal(toTracingConfig({}), undefined);
});

Deno.test("Deno's own exporter is refused, until the setting named makes it safe", async () => {
  await using setup = setUp();
  const env = { ...setup.env, OTEL_DENO: "true" };
  const leaky = [env, { ...env, OTEL_DENO_TRACING: "0" }, {
    ...setup.env,
    OTEL_DENO_TRACING: "true",
  }];
  for (const env of leaky) {
    const { code, stderr } = await runCommand(asCommand(LOOKUP), { env });
    assert.deepEqual([code, setup.api.requests], [1, []]);
    assert.match(stderr, /Set OTEL_DENO_TRACING=false/);
  }
  const fixed = await runCommand(asCommand(LOOKUP), {
    env: { ...env, OTEL_DENO_TRACING: "false" },
  });
  assert.equal(fixed.code, 0);
  assert.match(setup.receiver.text(), /sk\.tester\.redacted/);
  assert.ok(!setup.receiver.text().includes(TOKEN));
});

Deno.test("a tracing setting that cannot be honoured is refused", () => {
  const otlp = { OTEL_TRACES_EXPORTER: "otlp" };
  for (
    const [environment, message] of [
      [{ OTEL_TRACES_EXPORTER: "zipkin" }, /otlp, console or none/],
      [{ ...otlp, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, /HTTP port/],
      [{ ...otlp, OTEL_EXPORTER_OTLP_HEADERS: '{"a":"b"}' }, /not JSON/],
      [{ OTEL_EXPORTER_OTLP_ENDPOINT: "collector:4318" }, /must be a URL/],
    ]
  ) assert.throws(() => toTracingConfig(environment), message);
});
