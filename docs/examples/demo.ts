// deno-lint-ignore-file no-console
/** A real MCP client drives the server. Usage: deno task demo [FROM TO] */

import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { permissionFlags } from "../../src/cli/permissions.ts";

const main = fileURLToPath(new URL("../../main.ts", import.meta.url));
const client = new Client({ name: "demo", version: "1.0.0" });
await client.connect(
  new StdioClientTransport({
    command: Deno.execPath(),
    args: ["run", ...permissionFlags(), main],
    env: Deno.env.toObject(),
  }),
);

/** Shows a call and its result as a model sees them, and returns the result's ref. */
async function call(name: string, args: Record<string, unknown>): Promise<string> {
  const { content: [first], structuredContent, isError } = await client.callTool({
    name,
    arguments: args,
  });
  console.log(`\n> ${name} ${JSON.stringify(args)}\n${first?.type === "text" ? first.text : ""}`);
  if (isError) Deno.exit(1);
  return Object(structuredContent).ref;
}

if (Deno.env.get("MAPBOX_ACCESS_TOKEN")) {
  const [from = "Gare du Nord, Paris", to = "Louvre Museum, Paris"] = Deno.args;
  const found = await call("search_and_geocode_tool", { q: to, limit: 1 });
  const route = await call("directions_tool", {
    coordinates: [from, found],
    routing_profile: "mapbox/walking",
  });
  await call("search_along_route_tool", { route, category: "cafe", limit: 3 });
} else {
  console.log("MAPBOX_ACCESS_TOKEN is not set, so this shows the offline tools.");
  const cities = await call("load_data_tool", {
    text: "city,lat,lng\nParis,48.857,2.352\nLille,50.629,3.057\nBrussels,50.847,4.352\n" +
      "London,51.507,-0.128\nLyon,45.764,4.836",
  });
  const circle = await call("buffer_tool", { geometry: `${cities}#1`, distance: 300 });
  const inside = await call("points_within_polygon_tool", { points: cities, polygon: circle });
  await call("read_data_tool", { ref: inside, columns: ["city"] });
}
await client.close();
