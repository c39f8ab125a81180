// deno-lint-ignore-file no-console
// deno run -NER docs/examples/starter.ts "Which cafes are a five-minute walk from the Louvre?"

import { anthropic } from "@ai-sdk/anthropic";
import { Agent, ToolRegistry } from "@waypost/mapbox-mcp/agents";

const agent = new Agent({
  model: anthropic("claude-sonnet-5"),
  instructions: "Answer questions about places and travel. Pass refs from tool to tool.",
  tools: new ToolRegistry().addMapbox({
    token: Deno.env.get("MAPBOX_ACCESS_TOKEN"),
    endpoint: Deno.env.get("MAPBOX_API_ENDPOINT"),
  }),
});

const { text, stopReason } = await agent.run("first-chat", Deno.args.join(" "));
console.log(stopReason === "done" ? text : `Stopped: ${stopReason}`);
