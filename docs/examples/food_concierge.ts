// A planner that delegates to a search and a navigation specialist. The diners are made up.
// deno run -NER docs/examples/food_concierge.ts "Union Square, San Francisco"

import { anthropic } from "@ai-sdk/anthropic";
import { Agent } from "@waypost/mapbox-mcp/agents";
import { chat, tools } from "./terminal.ts";

const [start = "Union Square, San Francisco"] = Deno.args;

const diners = [
  { name: "Ines", likes: "noodles", avoids: "meat", walksMinutes: 15 },
  { name: "Theo", likes: "tacos", avoids: "long queues", walksMinutes: 10 },
];

const model = anthropic("claude-sonnet-5");

const search = new Agent({
  model,
  instructions: "Find places to eat. Report the best three, each with its number in the ref.",
  tools: tools.select("search"),
}).asTool("search", "Finds one kind of food near a place.");

const navigation = new Agent({
  model,
  instructions: "Work out routes. To reach place 2 of a ref, give <ref>#2 as the stop.",
  tools: tools.select("routing"),
}).asTool("navigation", "Gives routes and travel times to places, by name or ref.");

await chat(
  new Agent({
    model,
    name: "planner",
    instructions: `Plan meals out from ${start} for ${JSON.stringify(diners)}. ` +
      "Search for each kind of food at the same time, then give navigation the refs.",
    tools: [search, navigation],
  }),
);
