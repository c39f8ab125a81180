import assert from "node:assert/strict";
import { Agent, memoryStore, requireApproval, ToolError } from "../../src/agents/mod.ts";
import { call, scriptedModel, type Step, together } from "../support/scripted_model.ts";
import { booking, ids, never, registry, statuses, tool } from "./sample_tools.ts";

function hotel(...steps: Step[]) {
  const { book, booked } = booking();
  const options = {
    model: scriptedModel(...steps),
    tools: registry(book, tool("look")),
    guardrails: [requireApproval()],
    store: memoryStore(),
  };
  return { ...options, booked, agent: new Agent(options), restart: () => new Agent(options) };
}

Deno.test("a side effect waits for approval, and other calls do not", async () => {
  const { agent, booked, restart } = hotel(together(call("book"), call("look")), "Booked.");
  const asked = await agent.run("chat", "Book it.");
  assert.deepEqual([asked.stopReason, statuses(asked), booked], ["approval", ["look ok"], []]);
  // The person sees the arguments that the tool will see, defaults included.
  assert.partialDeepStrictEqual(asked.approvals, [{ tool: "book", args: { text: "ok" } }]);

  assert.deepEqual(await restart().approvals("chat"), asked.approvals);
  assert.equal((await restart().resume("chat")).stopReason, "approval");
  const done = await restart().resume("chat", { approve: ids(asked) });
  assert.deepEqual([done.text, statuses(done), done.approvals], ["Booked.", ["book ok"], []]);
});

Deno.test("approving twice at once books once", async () => {
  const { agent, booked } = hotel(call("book"), "Booked.");
  const approve = ids(await agent.run("chat", "Book it."));
  const results = await Promise.all([1, 2].map(() => agent.resume("chat", { approve })));
  assert.deepEqual([results.map(({ text }) => text), booked], [["Booked.", "Booked."], ["ok"]]);
});

Deno.test("calls are decided one by one, and the model hears of a refusal", async () => {
  const calls = together(call("book", { text: "a" }), call("book", { text: "b" }));
  const { agent, booked, model } = hotel(calls, "One of two.");
  const [a, b] = ids(await agent.run("chat", "Both."));
  assert.deepEqual(ids(await agent.resume("chat", { approve: [a!] })), [b]);
  assert.deepEqual(statuses(await agent.resume("chat", { deny: [b!] })), ["book denied"]);
  assert.deepEqual(booked, ["a"]);
  assert.match(model.prompts[1]!.results[1]!, /declined/);
  await assert.rejects(agent.resume("chat", { approve: [b!] }), /No call with the id/);
});

Deno.test("a decision that is contradictory, unknown, stale or another's does nothing", async () => {
  const { agent, booked } = hotel(call("book"), call("book"), "Fine.");
  const approve = ids(await agent.run("chat", "Book it."));
  await agent.run("chat", "Book it.", { tenant: "other" });
  await assert.rejects(agent.resume("chat", { approve, deny: approve }), /both/);
  await assert.rejects(agent.resume("chat", { approve: [...approve, "x"] }), /No call/);
  await assert.rejects(agent.resume("chat", { approve }, { tenant: "other" }), /No call/);

  assert.deepEqual(ids(await agent.run("chat", "Never mind.")), []);
  await assert.rejects(agent.resume("chat", { approve }), /No call/);
  assert.deepEqual(booked, []);
});

Deno.test("invalid arguments are refused before anyone is asked", async () => {
  const result = await hotel(call("book", { text: [{}] }), "Oops.").agent.run("chat", "Book.");
  assert.deepEqual([result.stopReason, statuses(result)], ["done", ["book error"]]);
});

Deno.test("the condition for approval sees the call and whose it is", async () => {
  const agent = new Agent({
    model: scriptedModel(({ last }) => last === "ok" ? "Done." : call("look")),
    tools: registry(tool("look")),
    guardrails: [requireApproval((call, { tenant }) => call.tool === "look" && tenant === "new")],
  });
  assert.equal((await agent.run("chat", "Look.", { tenant: "new" })).stopReason, "approval");
  assert.equal((await agent.run("chat", "Look.", { tenant: "old" })).stopReason, "done");
});

Deno.test("a side effect that ended nobody knows how is repeated only with approval", async () => {
  for (const fail of [never, () => Promise.reject(new Error("Connection reset"))]) {
    const { book, booked } = booking(() => booked.length === 1 ? fail() : "Booked.");
    // The first call loads the tools' code, which must not count against the time-out.
    const agent = new Agent({
      model: scriptedModel(call("look"), call("book"), call("book"), call("book"), "Done."),
      tools: registry(tool("look")).add(book, { timeoutMs: 20, retries: 3 }),
    });
    const doubt = await agent.run("chat", "Book it.");
    assert.deepEqual([statuses(doubt), booked.length], [["look ok", "book unknown"], 1]);
    assert.match(doubt.approvals[0]!.reason, /may already have taken effect/);
    const done = await agent.resume("chat", { approve: ids(doubt) });
    assert.deepEqual(statuses(done), ["book ok", "book ok"]);
  }
});

Deno.test("a ToolError means that nothing was done, so the model may try again", async () => {
  const { book } = booking((text) =>
    text === "7pm" ? Promise.reject(new ToolError("Full.")) : text
  );
  const model = scriptedModel(
    call("book", { text: "7pm" }),
    call("book", { text: "8pm" }),
    "At 8.",
  );
  const result = await new Agent({ model, tools: registry(book) }).run("chat", "Book it.");
  assert.deepEqual(statuses(result), ["book error", "book ok"]);
});
