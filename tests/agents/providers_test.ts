import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createCohere } from "@ai-sdk/cohere";
import { createOpenAI } from "@ai-sdk/openai";
import assert from "node:assert/strict";
import { Agent, memoryStore, SemanticSearch } from "../../src/agents/mod.ts";
import { MODEL_KEY, startFakeModels } from "../support/fake_models.ts";
import { call, together } from "../support/scripted_model.ts";
import { registry, tool } from "./sample_tools.ts";

function providers(origin: string, apiKey = MODEL_KEY) {
  const anthropic = createAnthropic({ baseURL: `${origin}/v1`, apiKey });
  const openai = createOpenAI({ baseURL: `${origin}/v1`, apiKey });
  const cohere = createCohere({ baseURL: `${origin}/v2`, apiKey });
  const bedrock = createAmazonBedrock({ baseURL: origin, region: "us-east-1", apiKey });
  return {
    chat: {
      Anthropic: anthropic("claude-sonnet-5"),
      OpenAI: openai("gpt-5"),
      Cohere: cohere("command-a-03-2025"),
      Bedrock: bedrock("us.anthropic.claude-sonnet-5"),
    },
    embedding: {
      OpenAI: openai.embedding("text-embedding-3-small"),
      Cohere: cohere.embedding("embed-english-v3.0"),
      Titan: bedrock.embedding("amazon.titan-embed-text-v2:0"),
      "Cohere on Bedrock": bedrock.embedding("cohere.embed-english-v3"),
    },
  };
}

const tools = registry(tool("echo")).addMapbox();
const CALLS = together(call("distance_tool", { from: [0, 0], to: [1, 0] }), call("missing"));

for (const name of ["Anthropic", "OpenAI", "Cohere", "Bedrock"] as const) {
  Deno.test(`${name} is offered every tool and calls two at once, whole and streamed`, async () => {
    const turn = [{ text: "One moment.", ...CALLS }, "About 111 km."];
    await using api = startFakeModels(...turn, ...turn);
    const model = providers(api.origin).chat[name];
    const agent = new Agent({ model, tools, instructions: "Be brief." });
    const usage = { steps: 2, inputTokens: 20, outputTokens: 6 };
    const expected = { text: "About 111 km.", stopReason: "done", usage };

    assert.partialDeepStrictEqual(await agent.run("chat", "How far?"), expected);
    const events = await Array.fromAsync(agent.stream("chat", "Again?"));
    const words = ["About ", "111 ", "km."].map((text) => ({ type: "text", text }));
    assert.partialDeepStrictEqual(events.slice(-4), [...words, expected]);

    const { lines, results, tools: offered } = api.prompts[3]!;
    assert.equal(offered.length, [...tools].length);
    assert.partialDeepStrictEqual(lines, [{ text: "Be brief." }, { text: "About 111 km." }]);
    assert.match(results.join(), /111.*no tool named missing/s);
  });

  Deno.test(`${name}'s refusal reaches the caller, whole and streamed`, async () => {
    await using api = startFakeModels();
    const agent = new Agent({ model: providers(api.origin, "another-key").chat[name] });
    await assert.rejects(agent.run("chat", "Hi."), /key is wrong/);
    await assert.rejects(Array.fromAsync(agent.stream("chat", {})), /key is wrong/);
  });
}

Deno.test("one conversation passes from provider to provider, even after a turn cut off", async () => {
  await using api = startFakeModels(() => call("echo"));
  const store = memoryStore();
  const models = Object.values(providers(api.origin).chat);
  for (const model of [...models, ...models]) {
    await new Agent({ model, tools, store, maxSteps: 1 }).run("chat", "Go.");
  }
  assert.deepEqual(api.prompts.map(({ lines }) => lines.length), [1, 4, 7, 10, 13, 16, 19, 22]);
});

for (const name of ["OpenAI", "Cohere", "Titan", "Cohere on Bedrock"] as const) {
  Deno.test(`semantic search embeds with ${name}`, async () => {
    await using api = startFakeModels();
    const search = new SemanticSearch({ model: providers(api.origin).embedding[name] });
    await search.add([{ id: "loft", text: "city loft" }, { id: "barn", text: "quiet barn" }]);
    assert.deepEqual((await search.search("quiet")).map(({ id }) => id), ["barn", "loft"]);
    if (!name.startsWith("Cohere")) return;
    const kinds = new Set(api.requests.map(({ body }) => body.input_type));
    assert.deepEqual([...kinds], ["search_document", "search_query"]);
  });
}
