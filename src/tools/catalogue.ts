import { distanceTool, lengthTool } from "./geometry/measure.ts";
import { categoryListTool, resourceReaderTool } from "./resource_fallbacks.ts";
import type { Tool } from "./tool.ts";

/** Every built-in tool. After a change to one's name or schemas, run `deno task generate`. */
export const CATALOGUE: Tool[] = [
  // Search

  // Routing

  // Maps

  // Data

  // Geometry
  distanceTool,
  lengthTool,

  // For clients without resources
  resourceReaderTool,
  categoryListTool,
];
