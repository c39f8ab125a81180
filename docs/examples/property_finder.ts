// Finds homes by meaning, then checks schools and walkability. The homes are made up, and are
// scattered around the longitude and latitude given.
// deno run -NER docs/examples/property_finder.ts -122.35 47.66

import { openai } from "@ai-sdk/openai";
import { Agent, defineTool, SemanticSearch, ToolError } from "@waypost/mapbox-mcp/agents";
import * as z from "zod";
import { chat, tools } from "./terminal.ts";

const [longitude = -122.35, latitude = 47.66] = Deno.args.map(Number);

const listings = [
  { text: "Quiet cottage with a walled garden", beds: 3, price: 640_000, east: -4, north: 2 },
  { text: "Bright loft above a busy market", beds: 1, price: 410_000, east: 1, north: -1 },
  { text: "Quiet villa with a garden and a pool", beds: 5, price: 1_450_000, east: -20, north: 9 },
  { text: "Family house in need of work", beds: 4, price: 520_000, east: 14, north: 6 },
];

const homes = new SemanticSearch({ model: openai.embedding("text-embedding-3-small") });
await homes.add(listings.map(({ text, east, north, ...metadata }, index) => ({
  id: `home-${index}`,
  text,
  metadata,
  position: [longitude + east / 1000, latitude + north / 1000],
})));

tools.add(defineTool({
  name: "find_homes",
  title: "Find homes",
  description: "Homes for sale that match a wish, best first. <ref>#1 is the first.",
  input: z.object({
    wish: z.string(),
    min_beds: z.int().optional(),
    max_price: z.number().optional(),
    near: z.string().optional().describe("A place or ref to stay within 2 km of"),
  }),
  async run({ wish, min_beds, max_price, near }, { resolve, signal }) {
    const hits = await homes.search(wish, {
      where: { beds: { min: min_beds }, price: { max: max_price } },
      near: near ? { ...await resolve.stop(near, "near"), meters: 2000 } : undefined,
      signal,
    });
    const features = hits.map(({ text, metadata, position }) => ({
      type: "Feature" as const,
      properties: { name: text, ...metadata },
      geometry: { type: "Point" as const, coordinates: position! },
    }));
    return {
      data: { homes: features.map(({ properties }) => properties) },
      dataset: { kind: "places", title: "Homes", features },
    };
  },
}));

const [reachable] = tools.select("reachable_places_tool");

tools.add(defineTool({
  name: "walkability",
  title: "Walkability",
  description: "How many cafes, parks and pharmacies lie within a ten-minute walk of a home.",
  input: z.object({ home: z.string().describe("Such as <ref>#1") }),
  async run({ home }, context) {
    const counts = ["cafe", "park", "pharmacy"].map(async (category) => {
      const result = await reachable!.call({ origin: home, category, minutes: 10 }, context);
      if (result.isError) throw new ToolError(result.content[0].text);
      return [category, result.structuredContent?.count];
    });
    return { data: Object.fromEntries(await Promise.all(counts)) };
  },
}));

await chat(
  new Agent({
    model: openai("gpt-5"),
    instructions: "Help a buyer find a home. For the best two, check walkability and schools.",
    tools: tools.select("find_homes", "walkability", "reachable_places_tool", "directions_tool"),
  }),
);
