import { context, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import * as tracing from "@opentelemetry/sdk-trace-base";
import assert from "node:assert/strict";
import * as z from "zod";
import { Agent, type AgentTool, defineTool, ToolError } from "../../src/agents/mod.ts";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";
import { call, refIn, scriptedModel, together } from "../support/scripted_model.ts";
import { booking, never, registry, statuses, tool } from "./sample_tools.ts";

/** Has an agent make one call, and tells how it ended. */
async function use(tools: Iterable<AgentTool>, name: string, args = {}, tenant?: string) {
  const agent = new Agent({ model: scriptedModel(call(name, args), "Done."), tools });
  return (await agent.run("chat", "Go.", { tenant })).toolCalls[0]!;
}

Deno.test("a registry selects by name or tag, and refuses one that it does not know", () => {
  const tools = registry(tool("echo")).addMapbox().add(tool("menu"), { tags: ["food"] });
  const names = (...labels: string[]) => tools.select(...labels).map(({ name }) => name);
  assert.deepEqual(names("food", "echo", "menu"), ["echo", "menu"]);
  assert.ok(
    names("routing").includes("directions_tool") && !names("routing").includes("area_tool"),
  );
  assert.equal(names("mapbox").length, [...tools].length - 2);
  assert.throws(() => tools.select("fod"), /ConfigError.*food/);
  assert.throws(() => tools.add(tool("area_tool")), /already a tool/);
  assert.throws(() => tools.addMapbox(), /once/);
});

Deno.test("a policy that could never work is refused", () => {
  for (
    const policy of [
      { timeoutMs: 0 },
      { timeoutMs: Infinity },
      { timeoutMs: 2 ** 31 },
      { retries: NaN },
      { rateLimit: { calls: 0, perMs: 1000 } },
      { rateLimit: { calls: 1, perMs: -1 } },
    ]
  ) assert.throws(() => registry().add(tool("echo"), policy), /ConfigError/);
});

Deno.test("your tools and Mapbox's share refs, which belong to one tenant", async () => {
  await using api = startFakeMapbox();
  const count = defineTool({
    name: "count",
    title: "Count",
    description: "Counts places.",
    input: z.object({ places: z.string() }),
    run: async ({ places }, { resolve }) => ({
      data: { count: (await resolve.points(places, "places")).length },
    }),
  });
  const tools = registry(count).addMapbox({ token: TOKEN, endpoint: api.endpoint });
  const search = { category: "cafe", proximity: town.center, limit: 7 };
  const places = refIn((await use(tools, "category_search_tool", search, "ana")).text);
  assert.equal((await use(tools, "count", { places }, "ana")).text, '{"count":7}');
  assert.equal((await use(tools, "count", { places }, "bob")).status, "error");
});

Deno.test("a call that times out is aborted, and the model is told", async () => {
  const signals: AbortSignal[] = [];
  const hang = tool("hang", (_, { signal }) => (signals.push(signal), never()));
  const tools = registry(tool("echo")).add(hang, { timeoutMs: 20 });
  await use(tools, "echo");
  assert.match((await use(tools, "hang")).text, /Timed out after 20 ms/);
  assert.deepEqual(signals.map(({ aborted }) => aborted), [true]);
});

Deno.test("a call that is cancelled while the tools load never starts", async () => {
  const { book, booked } = booking();
  const tools = registry(book, tool("echo"));
  const cancel = new AbortController();
  const context = { tenant: "ana", conversationId: "chat", callId: "1", signal: cancel.signal };
  const calling = tools.select("book")[0]!.call({}, context);
  cancel.abort();
  await assert.rejects(calling, { name: "AbortError" });
  await use(tools, "echo");
  assert.deepEqual(booked, []);
});

Deno.test("retries are opt-in, pass over refusals, and need more for a side effect", async () => {
  const cases = [
    { policy: {}, attempts: 1 },
    { policy: { retries: 1 }, attempts: 2 },
    { policy: { retries: 1 }, error: new ToolError("No such room."), attempts: 1 },
    { policy: { retries: 1 }, sideEffects: true, attempts: 1 },
    { policy: { retries: 1, idempotent: true }, sideEffects: true, attempts: 2 },
  ];
  for (const { policy, sideEffects, error = new Error("Down"), attempts } of cases) {
    const keys: string[] = [];
    const flaky = tool("flaky", (_, { callId }) => {
      if (keys.push(callId) === 1) throw error;
    }, { sideEffects });
    const { id, status } = await use(registry().add(flaky, policy), "flaky");
    assert.deepEqual(keys, Array(attempts).fill(id));
    assert.equal(status === "ok", attempts === 2);
  }
});

Deno.test("a rate limit counts each tenant apart, or all together, in a moving window", async () => {
  const realNow = Date.now;
  let now = realNow();
  using clock = new DisposableStack();
  clock.defer(() => Date.now = realNow);
  Date.now = () => now;

  for (const shared of [false, true]) {
    const tools = registry().add(tool("echo"), { rateLimit: { calls: 2, perMs: 30_000, shared } });
    const after = async (ms: number, tenant: string) => {
      now += ms;
      return (await use(tools, "echo", {}, tenant)).text;
    };
    assert.deepEqual([await after(0, "ana"), await after(10_000, "ana")], ["ok", "ok"]);
    assert.match(await after(0, "ana"), /rate limit. Try again in 20 s/);
    assert.equal(await after(0, "bob") === "ok", !shared);
    assert.equal(await after(20_000, "ana"), "ok");
    assert.match(await after(0, "ana"), /Try again in 10 s/);
  }
});

Deno.test("a token in what a tool throws does not reach the model", async () => {
  const error = new Error(`GET /?access_token=${TOKEN} failed`);
  const ended = await use(registry(tool("leak", () => Promise.reject(error))), "leak");
  assert.ok(ended.text.includes("failed") && !ended.text.includes(TOKEN));
  assert.equal(ended.error, error);
});

Deno.test("a side effect whose answer cannot be presented is not called a refusal", async () => {
  const broken = { ...booking().book, text: () => assert.fail("No template") };
  assert.deepEqual(statuses({ toolCalls: [await use(registry(broken), "book")] }), [
    "book unknown",
  ]);
});

Deno.test("spans nest from turn to specialist to tool, and hold no content", async () => {
  const exporter = new tracing.InMemorySpanExporter();
  const spanProcessors = [new tracing.SimpleSpanProcessor(exporter)];
  const provider = new tracing.BasicTracerProvider({ spanProcessors });
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => (trace.disable(), context.disable(), provider.shutdown()));
  trace.setGlobalTracerProvider(provider);
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());

  const helper = new Agent({
    model: scriptedModel(together(call("echo", { text: "secret" }), call("fail")), "secret"),
    tools: registry(tool("echo"), tool("fail", () => assert.fail("secret"))),
  }).asTool("helper", "Helps.");
  const model = scriptedModel(call("helper", { task: "secret" }), "secret");
  await new Agent({ name: "planner", model, tools: [helper] }).run("chat", "secret");

  const spans = exporter.getFinishedSpans();
  const names = new Map(spans.map((span) => [span.spanContext().spanId, span.name]));
  assert.deepEqual(
    Object.fromEntries(
      spans.map((span) => [span.name, names.get(span.parentSpanContext?.spanId!)]),
    ),
    {
      "invoke_agent planner": undefined,
      "execute_tool helper": "invoke_agent planner",
      "invoke_agent helper": "execute_tool helper",
      "execute_tool echo": "invoke_agent helper",
      "execute_tool fail": "invoke_agent helper",
    },
  );
  const failed = spans.filter(({ status }) => status.code === SpanStatusCode.ERROR);
  assert.deepEqual(failed.map(({ name }) => name), ["execute_tool fail"]);
  assert.doesNotMatch(
    JSON.stringify(spans.map((s) => [s.attributes, s.events, s.status])),
    /secret/,
  );
});
