import { completable, type McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Toolbox } from "../tools/toolbox.ts";
import { completeCategory, completeLanguage, completeMode } from "./completions.ts";

type Values = Record<string, string | undefined>;

/** What the user wants, the call that answers it, and how to report the result. */
interface Plan {
  goal: string;
  call: [tool: string, args: Record<string, unknown>];
  report: string;
}

interface Prompt {
  title: string;
  description: string;
  argsSchema: z.ZodObject<Record<string, z.ZodType<string | undefined>>>;
  /** It is offered only when all of these are enabled. */
  needs: string[];
  plan(values: Values): Plan | Promise<Plan>;
}

const place = (what: string) => z.string().min(1).describe(`${what}: a name or an address`);
const numbers = (description: string) =>
  z.string().regex(/^[\d.,\s]*$/, "expected digits").describe(description).optional();
const category = (description: string) =>
  completable(z.string().describe(description), completeCategory);
const mode = completable(
  z.string().describe("driving (default), driving-traffic, walking or cycling"),
  completeMode,
).optional();

const PROMPTS: Record<string, Prompt> = {
  "find-places-nearby": {
    title: "Find places nearby",
    description: "The places of a kind near somewhere.",
    argsSchema: z.object({
      location: place("Where to look"),
      category: category("A kind of place, such as cafe").optional(),
      radius: numbers("How far to look, in metres"),
    }),
    needs: ["category_search_tool", "ground_location_tool"],
    plan: ({ location, category, radius }) => ({
      goal: "Find places near a location.",
      call: category
        ? ["category_search_tool", { category, proximity: location, limit: radius ? 25 : 10 }]
        : ["ground_location_tool", { location, strategy: "poi" }],
      report: "List the places, nearest first, each with its address and distance." +
        (radius ? ` Leave out any that is more than ${radius} m away.` : ""),
    }),
  },
  "get-directions": {
    title: "Get directions",
    description: "The way from one place to another, turn by turn.",
    argsSchema: z.object({
      from: place("The start"),
      to: place("The destination"),
      mode,
      language: completable(z.string().describe("Of the turns, such as de"), completeLanguage)
        .optional(),
    }),
    needs: ["directions_tool"],
    plan: ({ from, to, mode = "driving", language }) => ({
      goal: "Give me directions.",
      call: ["directions_tool", { coordinates: [from, to], routing_profile: mode, language }],
      report: "Give the time and distance, then the turns. Mention tolls, ferries and incidents.",
    }),
  },
  "show-reachable-areas": {
    title: "Show reachable areas",
    description: "How far one can get from a place in a given time.",
    argsSchema: z.object({
      location: place("The start"),
      time_minutes: numbers("Up to 60, or a list such as 10,20,30 (default: 15)"),
      mode,
    }),
    needs: ["isochrone_tool"],
    plan: ({ location, time_minutes = "15", mode = "driving" }) => ({
      goal: "Show how far I can get.",
      call: ["isochrone_tool", {
        coordinates: location,
        profile: mode,
        contours_minutes: time_minutes.split(/[\s,]+/).filter(Boolean).map(Number),
      }],
      report: "Give the size of each area, with its time and mode.",
    }),
  },
  "search-along-route": {
    title: "Search along a route",
    description: "Places to stop on the way from one place to another.",
    argsSchema: z.object({
      from: place("The start"),
      to: place("The destination"),
      search_for: category("A kind of place, a name or a brand"),
      mode,
      buffer_meters: numbers("How far off the route a stop may be, in metres"),
    }),
    needs: ["search_along_route_tool"],
    plan: async ({ from, to, search_for, mode = "driving", buffer_meters }) => ({
      goal: "Find places to stop on my way.",
      call: ["search_along_route_tool", {
        from,
        to,
        [await isCategory(search_for!) ? "category" : "q"]: search_for,
        profile: mode,
        max_detour_minutes: buffer_meters && detourMinutes(parseFloat(buffer_meters), mode),
      }],
      report: "List the stops in the order I pass them, with how far along each is and its detour.",
    }),
  },
};

async function isCategory(text: string): Promise<boolean> {
  return (await import("../mapbox/categories.ts")).knownCategory(text) !== undefined;
}

/** The time to go that far off the route and back, at a typical speed on side roads. */
function detourMinutes(meters: number, mode: string): number {
  const metersPerMinute = /walk/i.test(mode) ? 80 : /cycl/i.test(mode) ? 250 : 500;
  return Math.min(Math.ceil(2 * meters / metersPerMinute) || 1, 60);
}

export function servePrompts(mcp: McpServer, toolbox: Toolbox): void {
  for (const [name, { needs, plan, ...about }] of Object.entries(PROMPTS)) {
    if (!toolbox.has(...needs)) continue;
    mcp.registerPrompt(name, about, async (values) => {
      // A form sends the fields that were left blank as empty strings.
      const given = Object.entries(values).filter(([, value]) => value?.trim());
      const { goal, call: [tool, args], report } = await plan(Object.fromEntries(given));
      const steps = [
        `Call ${tool} with ${JSON.stringify(args)}`,
        "Check that each name resolved to the place I mean, and ask me if that is in doubt.",
        ...toolbox.has("render_map_tool") ? ["Pass the result's ref to render_map_tool."] : [],
        `${report} Pass on any warnings.`,
      ];
      const text = [goal, ...steps.map((step, index) => `${index + 1}. ${step}`)].join("\n");
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    });
    mcp.server.registerCapabilities({ prompts: { listChanged: false } });
  }
}
