// A concierge that books nothing until the guest approves. The outings are made up.
// deno run -NER docs/examples/hotel_concierge.ts "Place des Vosges, Paris"

import { anthropic } from "@ai-sdk/anthropic";
import {
  Agent,
  defineTool,
  requireApproval,
  scrubPii,
  ToolError,
} from "@waypost/mapbox-mcp/agents";
import * as z from "zod";
import { chat, tools } from "./terminal.ts";

const [address = "Place des Vosges, Paris"] = Deno.args;

const outings = [
  { id: "bikes", name: "Guided bicycle tour", starts: "10:00", price: 35, seats: 6 },
  { id: "market", name: "Market walk and tasting", starts: "11:30", price: 48, seats: 2 },
  { id: "supper", name: "Chef's table", starts: "19:30", price: 120, seats: 4 },
];

tools.add(defineTool({
  name: "list_outings",
  title: "List outings",
  description: "Today's outings from the hotel, with prices and free seats.",
  input: z.object({}),
  run: () => ({ data: { outings } }),
}));

tools.add(defineTool({
  name: "book_outing",
  title: "Book an outing",
  description: "Books seats and charges them to the guest's room.",
  sideEffects: true,
  input: z.object({ id: z.enum(outings.map(({ id }) => id)), seats: z.int().min(1) }),
  run({ id, seats }) {
    const outing = outings.find((outing) => outing.id === id)!;
    if (seats > outing.seats) throw new ToolError(`Only ${outing.seats} seats are left.`);
    outing.seats -= seats;
    return { data: { booked: outing.name, charged: seats * outing.price } };
  },
}));

await chat(
  new Agent({
    model: anthropic("claude-sonnet-5"),
    instructions: `You are the concierge of a hotel at ${address}. Give walking times from there.`,
    tools: tools.select("search", "directions_tool", "list_outings", "book_outing"),
    guardrails: [scrubPii({ exceptTools: ["mapbox"] }), requireApproval()],
  }),
);
