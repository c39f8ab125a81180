import { loadDataTool } from "./data/load.ts";
import { readDataTool } from "./data/read.ts";
import { areaTool, bboxTool, centroidTool, lengthTool } from "./geometry/measure.ts";
import { convexTool, differenceTool, intersectTool, unionTool } from "./geometry/overlay.ts";
import { bearingTool, destinationTool, distanceTool, midpointTool } from "./geometry/points.ts";
import { nearestPointOnLineTool, nearestPointTool } from "./geometry/proximity.ts";
import { pointsWithinPolygonTool } from "./geometry/proximity.ts";
import { bufferTool, simplifyTool } from "./geometry/reshape.ts";
import { categoryListTool, resourceReaderTool } from "./resource_fallbacks.ts";
import type { Tool } from "./tool.ts";

/** Every built-in tool. After a change to one's name or schemas, run `deno task generate`. */
export const CATALOGUE: Tool[] = [
  // Search

  // Routing

  // Maps

  // Data
  loadDataTool,
  readDataTool,

  // Geometry
  distanceTool,
  bearingTool,
  midpointTool,
  destinationTool,
  lengthTool,
  areaTool,
  centroidTool,
  bboxTool,
  bufferTool,
  simplifyTool,
  convexTool,
  nearestPointTool,
  nearestPointOnLineTool,
  pointsWithinPolygonTool,
  unionTool,
  intersectTool,
  differenceTool,

  // For clients without resources
  resourceReaderTool,
  categoryListTool,
];
