/** Takes docs/map.png. Run it with `deno run --no-check -A tests/browser/readme_picture.ts`. */

import { mapServer } from "../map/support.ts";
import { town } from "../support/fake_mapbox.ts";
import { ROOT } from "../support/process.ts";
import { startHost } from "./host.ts";

const { station, museum } = town.landmarks;

await using mcp = await mapServer();
const origin = town.at(-1200, 0);
const payload_refs = [
  await mcp.ref("isochrone", {
    coordinates: origin,
    profile: "walking",
    contours_minutes: [5, 10, 15],
  }),
  await mcp.ref("category_search", { category: "hotel", proximity: origin, limit: 7 }),
  await mcp.ref("directions", { coordinates: [station.name, museum.name] }),
];
const host = await startHost(2);
{
  const args = { payload_refs, summary: "Hotels near the office, and the drive to the museum" };
  await using view = await host.show(mcp, "render_map_tool", args, { width: 960 });
  const variables = { "--font-sans": "Inter, system-ui" };
  await view.drawn();
  await view.page.evaluate((styles) => bridge.sendHostContextChange({ styles }), { variables });
  await view.frame.locator("#results button").nth(1).hover();
  await view.drawn();
  await view.page.locator("iframe").screenshot({ path: `${ROOT}docs/map.png` });
}
await host.close();
