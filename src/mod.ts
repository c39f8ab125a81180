/**
 * Mapbox search and routing, offline geometry and maps as tools for AI agents.
 *
 * @module
 */

export type { Dataset } from "./datasets/dataset.ts";
export type { Store } from "./datasets/store.ts";
export { ConfigError, ToolError } from "./errors.ts";
export { createHttpHandler, type HttpHandler } from "./mcp/http/handler.ts";
export type { HttpOptions } from "./mcp/http/options.ts";
export { createServer } from "./mcp/server.ts";
export { loadSkills, SKILL_FILES } from "./mcp/skills.ts";
export { runStdio } from "./mcp/stdio.ts";
export type { Settings, Toolset } from "./settings.ts";
export type { Caller } from "./tools/context.ts";
export type { ToolListing } from "./tools/schema.ts";
export {
  type Answer,
  defineTool,
  type Tool,
  type ToolContext,
  type ToolResult,
} from "./tools/tool.ts";
export { Toolbox, type ToolboxOptions } from "./tools/toolbox.ts";
