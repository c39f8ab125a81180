import { McpServer } from "@modelcontextprotocol/server";
import type { Toolbox } from "../tools/toolbox.ts";
import { NAME, VERSION } from "../version.ts";
import { serveApp } from "./app.ts";
import { instructionsFor } from "./instructions.ts";
import { servePrompts } from "./prompts.ts";
import { serveResources } from "./resources.ts";
import { skillsFor } from "./skills.ts";
import { serveTools } from "./tools.ts";

/**
 * An MCP server for one connection or one HTTP request. It is cheap to make: all that lasts
 * between calls is in the toolbox.
 */
export async function createServer(toolbox: Toolbox): Promise<McpServer> {
  const skills = await skillsFor(toolbox);
  const mcp = new McpServer({ name: NAME, version: VERSION }, {
    instructions: instructionsFor(toolbox),
    extensions: skills ? [skills] : [],
  });
  serveTools(mcp.server, toolbox);
  serveResources(mcp, toolbox);
  serveApp(mcp, toolbox);
  servePrompts(mcp, toolbox);
  return mcp;
}
