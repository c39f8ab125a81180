import assert from "node:assert/strict";
import { Agent, blockKeywords, memoryStore, requireApproval } from "../../src/agents/mod.ts";
import { call, refIn, scriptedModel, together } from "../support/scripted_model.ts";
import { booking, ids, meeting, never, registry, statuses, tool } from "./sample_tools.ts";

Deno.test("specialists work at once, and each sees nothing but its task", async () => {
  const meet = meeting(2);
  const model = scriptedModel(({ last }) => meet().then(() => `Did ${last}`));
  const helper = new Agent({ model, instructions: "Help." }).asTool("helper", "Helps.");
  const planner = scriptedModel(
    together(call("helper", { task: "A" }), call("helper", { task: "B" })),
    "Both done.",
  );
  const agent = new Agent({ model: planner, tools: [helper] });
  const events = await Array.fromAsync(agent.stream("chat", "A secret."));

  const seen = model.prompts.map(({ lines }) => lines.map(({ text }) => text));
  assert.deepEqual(seen.sort(), [["Help.", "A"], ["Help.", "B"]]);
  assert.deepEqual(planner.prompts[1]!.results, ["Did A", "Did B"]);
  assert.equal(events.map((e) => e.type === "text" ? e.text : "").join(""), "Both done.");
  assert.partialDeepStrictEqual(events.at(-1), { usage: { steps: 4 } });
  assert.equal((await agent.history("chat")).length, 4);
});

Deno.test("a ref passes from one specialist to another, even if the first omits it", async () => {
  const tools = registry().addMapbox();
  const drawer = new Agent({
    model: scriptedModel(call("buffer_tool", { geometry: [0, 0], distance: 1 }), "Drawn."),
    tools,
  });
  const measurer = new Agent({
    model: scriptedModel(({ last }) => call("area_tool", { geometry: refIn(last) }), (p) => p.last),
    tools,
  });
  const model = scriptedModel(
    call("drawer", { task: "Draw a circle." }),
    ({ last }) => call("measurer", { task: "Measure it.", refs: [refIn(last)] }),
    ({ last }) => last,
  );
  const team = [drawer.asTool("drawer", "Draws."), measurer.asTool("measurer", "Measures.")];
  assert.match((await new Agent({ model, tools: team }).run("chat", "Go.")).text, /3[.,]?1[34]/);
});

Deno.test("approval reaches down two levels, and waits across a restart", async () => {
  const { book, booked } = booking();
  const clerk = new Agent({ model: scriptedModel(call("book"), "Booked."), tools: registry(book) });
  const manager = new Agent({
    model: scriptedModel(call("clerk", { task: "Book." }), ({ last }) => last),
    tools: [clerk.asTool("clerk", "Books.")],
  });
  const options = {
    model: scriptedModel(call("manager", { task: "See to it." }), ({ last }) => last),
    tools: [manager.asTool("manager", "Manages.")],
    guardrails: [requireApproval()],
    store: memoryStore(),
  };
  const asked = await new Agent(options).run("chat", "Go.");
  assert.deepEqual([asked.stopReason, asked.approvals[0]!.tool, booked], ["approval", "book", []]);
  const done = await new Agent(options).resume("chat", { approve: ids(asked) });
  assert.deepEqual([done.text, booked], ["Booked.", ["ok"]]);
});

Deno.test("a specialist that fails or stops early is an error for the planner", async () => {
  const tools = registry(tool("echo"));
  const team = Object.entries({
    broken: new Agent({ model: scriptedModel(() => Promise.reject(new Error("Overloaded"))) }),
    endless: new Agent({ model: scriptedModel(() => call("echo")), tools, maxSteps: 2 }),
    rude: new Agent({ model: scriptedModel("Darn.") }),
  }).map(([name, agent]) => agent.asTool(name, "Helps."));
  const model = scriptedModel(
    together(...team.map(({ name }) => call(name, { task: "Go." }))),
    "No.",
  );
  await new Agent({ model, tools: team, guardrails: [blockKeywords(["darn"])] }).run("chat", "Go.");
  assert.match(model.prompts[1]!.results.join(), /Overloaded.*max_steps.*blocked/);
});

Deno.test("a specialist that is cancelled leaves no question behind", async () => {
  const cancel = new AbortController();
  const hang = tool("hang", () => (cancel.abort(), never()));
  const clerk = new Agent({
    model: scriptedModel(together(call("book"), call("hang"))),
    tools: registry(booking().book, hang),
  });
  const agent = new Agent({
    model: scriptedModel(call("clerk", { task: "Book." })),
    tools: [clerk.asTool("clerk", "Books.")],
    guardrails: [requireApproval()],
  });
  const { stopReason, approvals } = await agent.run("chat", "Go.", cancel);
  assert.deepEqual([stopReason, approvals], ["cancelled", []]);
});

Deno.test("the planner hears of a doubtful side effect that its specialist hides", async () => {
  const { book } = booking(() => Promise.reject(new Error("Connection reset")));
  const clerk = new Agent({ model: scriptedModel(call("book"), "Fine."), tools: registry(book) });
  const model = scriptedModel(call("clerk", { task: "Book." }), ({ last }) => last);
  const result = await new Agent({ model, tools: [clerk.asTool("clerk", "Books.")] }).run(
    "c",
    "Go",
  );
  assert.deepEqual(statuses(result), ["book unknown", "clerk ok"]);
  assert.match(result.text, /book may or may not have taken effect/);
});
