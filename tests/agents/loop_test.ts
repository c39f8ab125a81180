import * as fc from "fast-check";
import assert from "node:assert/strict";
import { Agent, ConfigError } from "../../src/agents/mod.ts";
import { call, scriptedModel, together } from "../support/scripted_model.ts";
import { meeting, never, registry, statuses, tool } from "./sample_tools.ts";

const tools = registry(tool("echo"));

Deno.test("a turn calls tools until the model answers, and the next turn remembers it", async () => {
  const model = scriptedModel(call("echo", { text: "ping" }), "It said ping.", "Yes.");
  const agent = new Agent({ model, tools, instructions: "Be brief." });
  const result = await agent.run("chat", "Try it.");
  assert.deepEqual([result.text, result.stopReason], ["It said ping.", "done"]);
  assert.deepEqual(result.usage, { steps: 2, inputTokens: 20, outputTokens: 6 });
  assert.deepEqual(result.toolCalls[0]!.result!.structuredContent, { said: "ping" });

  await agent.run("chat", "Sure?");
  assert.deepEqual(
    model.prompts[2]!.lines.map(({ text }) => text),
    ["Be brief.", "Try it.", "", "ping", "It said ping.", "Sure?"],
  );
});

Deno.test("a reply's calls run at once, and their results keep the calls' order", async () => {
  const meet = meeting(5);
  const texts = [..."abcde"];
  const model = scriptedModel(together(...texts.map((text) => call("wait", { text }))), "Done.");
  const wait = tool("wait", async (text) => {
    await meet();
    if (text === "a") await new Promise((resolve) => setTimeout(resolve));
  });
  await new Agent({ model, tools: registry(wait) }).run("chat", "Go.");
  assert.deepEqual(model.prompts[1]!.results, texts);
});

for (const form of ["run", "stream"] as const) {
  Deno.test(`${form}: a model's mistakes go back to it, and nothing runs`, async () => {
    const mistakes = [call("ecko"), call("echo", '{"text":'), call("echo", "[1]")];
    const model = scriptedModel(together(...mistakes, call("echo", { text: [{}] })), "Sorry.");
    let runs = 0;
    const agent = new Agent({ model, tools: registry(tool("echo", () => runs++)) });
    await (form === "run"
      ? agent.run("chat", "Go.")
      : Array.fromAsync(agent.stream("chat", "Go.")));
    const [unknown, broken, list, invalid] = model.prompts[1]!.results;
    assert.match(unknown!, /no tool named ecko.*echo/);
    assert.match(broken!, /one JSON object/);
    assert.match(list!, /one JSON object/);
    assert.match(invalid!, /text/);
    assert.equal(runs, 0);
  });
}

Deno.test("limits on steps and calls end the turn, and the conversation goes on", async () => {
  const limits = { max_steps: { maxSteps: 2 }, max_tool_calls: { maxToolCalls: 4 } };
  for (const [reason, limit] of Object.entries(limits)) {
    const model = scriptedModel(({ last }) =>
      last === "Stop." ? "Stopped." : together(call("echo"), call("echo"))
    );
    const agent = new Agent({ model, tools, ...limit });
    const result = await agent.run("chat", "Go.");
    assert.equal(result.stopReason, reason);
    assert.equal(statuses(result).filter((status) => status === "echo ok").length, 4);
    assert.equal((await agent.run("chat", "Stop.")).text, "Stopped.");
  }
});

Deno.test("a reply that was cut short says why, and its calls do not run", async () => {
  for (const finish of ["length", "content-filter"] as const) {
    const model = scriptedModel({ text: "Half", ...call("echo"), finish });
    const { text, stopReason, toolCalls } = await new Agent({ model, tools }).run("chat", "Go.");
    assert.deepEqual([text, stopReason, toolCalls], ["Half", finish.replace("-", "_"), []]);
  }
});

Deno.test("an empty reply does not spoil the history", async () => {
  const agent = new Agent({ model: scriptedModel("", "Hello.") });
  assert.equal((await agent.run("chat", "Hi.")).stopReason, "done");
  assert.equal((await agent.run("chat", "Hi?")).text, "Hello.");
});

Deno.test("after the model fails, resume carries on without repeating a call", async () => {
  const model = scriptedModel(
    call("echo"),
    () => Promise.reject(new Error("Overloaded")),
    { text: "Hal", finish: "error" },
    "Done.",
  );
  const agent = new Agent({ model, tools });
  await assert.rejects(agent.run("chat", "Go."), /Overloaded/);
  await assert.rejects(Array.fromAsync(agent.stream("chat", {})), /broke off/);
  const { text, toolCalls } = await agent.resume("chat");
  assert.deepEqual([text, toolCalls], ["Done.", []]);
  assert.equal((await agent.resume("chat")).usage.steps, 0);
});

Deno.test("cancelling ends a turn even if the tool or the model ignores the signal", async () => {
  for (const stuck of ["tool", "model"]) {
    const cancel = new AbortController();
    const hang = () => (cancel.abort(), never());
    const model = scriptedModel(stuck === "tool" ? call("hang") : hang, "Here.");
    const agent = new Agent({ model, tools: registry(tool("hang", hang)) });
    assert.equal((await agent.run("chat", "Go.", cancel)).stopReason, "cancelled");
    assert.equal((await agent.run("chat", "Hello?")).text, "Here.");
  }
});

Deno.test("a turn cancelled while it waits in line stores nothing and frees nothing", async () => {
  const reply = Promise.withResolvers<string>();
  const model = scriptedModel(() => reply.promise, "Third.");
  const agent = new Agent({ model });
  const cancel = new AbortController();
  const [first, second, third] = [{}, cancel, {}].map((how, n) => agent.run("chat", `${n}`, how));
  cancel.abort();
  assert.equal((await second!).stopReason, "cancelled");
  reply.resolve("First.");
  await Promise.all([first, third]);
  assert.deepEqual(model.prompts[1]!.lines.map(({ text }) => text), ["0", "First.", "2"]);
});

Deno.test("a stream gives words, calls and results in order, then why it stopped", async () => {
  const model = scriptedModel({ text: "One moment.", ...call("echo") }, "All done.");
  const events = await Array.fromAsync(new Agent({ model, tools }).stream("chat", "Go."));
  assert.deepEqual(
    events.map((event) => event.type === "text" ? event.text : event.type),
    ["One ", "moment.", "tool_call", "tool_result", "All ", "done.", "stop"],
  );
  assert.partialDeepStrictEqual(events.at(-1), { text: "All done.", stopReason: "done" });
});

Deno.test("leaving a stream cancels its turn", async () => {
  const agent = new Agent({
    model: scriptedModel(call("hang"), "Here."),
    tools: registry(tool("hang", never)),
  });
  for await (const { type } of agent.stream("chat", "Go.")) if (type === "tool_call") break;
  assert.match(JSON.stringify(await agent.history("chat")), /Cancelled/);
  assert.equal((await agent.run("chat", "Hello?")).text, "Here.");
});

Deno.test("trimming keeps as many whole turns as fit, and never parts a call from its result", () => {
  const turn = fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 3 });
  const turns = fc.array(turn, { minLength: 1, maxLength: 7 });
  const property = fc.asyncProperty(turns, fc.integer({ min: 1, max: 14 }), async (turns, most) => {
    const calls = (count: number) => together(...Array(count).fill(call("echo")));
    // The model itself refuses any prompt with a call or a result missing.
    const model = scriptedModel(...turns.flatMap((steps) => [...steps.map(calls), "Done."]));
    const agent = new Agent({ model, tools, maxMessages: most });
    for (const _ of turns) await agent.run("chat", "Go.");

    const sizes = turns.map((steps) => 2 + 2 * steps.length);
    let fits = sizes.pop()!;
    while (fits + sizes.at(-1)! <= most) fits += sizes.pop()!;
    assert.equal((await agent.history("chat")).length, fits);
  });
  return fc.assert(property, { seed: 1, numRuns: 30 });
});

Deno.test("mistakes in options and arguments are refused by name", async () => {
  const model = scriptedModel();
  for (const limit of ["maxSteps", "maxToolCalls", "maxMessages", "leaseMs"]) {
    assert.throws(() => new Agent({ model, [limit]: 0 }), new RegExp(`ConfigError: ${limit}`));
  }
  assert.throws(() => new Agent({ model, tools: registry(tool("a b")) }), ConfigError);
  assert.throws(
    () => new Agent({ model, tools: [...tools, ...registry(tool("echo"))] }),
    /already/,
  );

  const agent = new Agent({ model });
  await assert.rejects(agent.run("", "Hi."), /conversation id/);
  await assert.rejects(agent.run("chat", "Hi.", { tenant: "" }), /tenant/);
  for (const message of [" ", "x".repeat(1_000_001), undefined, 7, { approve: [] }]) {
    await assert.rejects(agent.run("chat", message as string), /A message must be text/);
  }
  await assert.rejects(agent.resume("chat"), /no conversation/);
});
