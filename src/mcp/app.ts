import type { McpServer } from "@modelcontextprotocol/server";
import { PAGE_URIS } from "../map/handoff.ts";
import type { Toolbox } from "../tools/toolbox.ts";

const mimeType = "text/html;profile=mcp-app";

const _meta = {
  ui: {
    prefersBorder: true,
    csp: {
      connectDomains: ["https://*.mapbox.com"],
      resourceDomains: ["https://api.mapbox.com"],
      // Not in the MCP Apps specification, but GL JS needs it wherever a host does read it.
      workerDomains: ["blob:"],
    },
  },
};

/** Serves the map page. It holds no token and no data, so a host may cache it for everyone. */
export function serveApp(mcp: McpServer, toolbox: Toolbox): void {
  if (!toolbox.settings.ui) return;
  for (const [tool, uri] of Object.entries(PAGE_URIS)) {
    if (!toolbox.has(tool)) continue;
    const about = { mimeType, description: `The page that shows ${tool}'s map.`, _meta };
    mcp.registerResource(`${tool} page`, uri, about, async () => {
      const page = await import("../map/page.generated.json", { with: { type: "json" } });
      const text = page.default.html.replace("{{tool}}", tool);
      return { contents: [{ uri, mimeType, text, _meta }] };
    });
  }
}
