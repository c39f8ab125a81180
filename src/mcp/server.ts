import { McpServer } from "@modelcontextprotocol/server";
import type { Toolbox } from "../tools/toolbox.ts";
import { NAME, VERSION } from "../version.ts";
import { serveApp } from "./app.ts";
import { serveResources } from "./resources.ts";
import { serveTools } from "./tools.ts";

/**
 * An MCP server for one connection or one HTTP request. It is cheap to make: all that lasts
 * between calls is in the toolbox.
 */
export function createServer(toolbox: Toolbox): Promise<McpServer> {
  const mcp = new McpServer({ name: NAME, version: VERSION });
  serveTools(mcp.server, toolbox);
  serveResources(mcp, toolbox);
  serveApp(mcp, toolbox);
  return Promise.resolve(mcp);
}
