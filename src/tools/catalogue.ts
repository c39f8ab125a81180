import { batchGeocodeTool } from "./data/batch_geocode.ts";
import { loadDataTool } from "./data/load.ts";
import { readDataTool } from "./data/read.ts";
import { areaTool, bboxTool, centroidTool, lengthTool } from "./geometry/measure.ts";
import { convexTool, differenceTool, intersectTool, unionTool } from "./geometry/overlay.ts";
import { bearingTool, destinationTool, distanceTool, midpointTool } from "./geometry/points.ts";
import {
  nearestPointOnLineTool,
  nearestPointTool,
  pointsWithinPolygonTool,
} from "./geometry/proximity.ts";
import { bufferTool, simplifyTool } from "./geometry/reshape.ts";
import { renderMapTool } from "./maps/render_map.ts";
import { staticMapImageTool } from "./maps/static_map_image.ts";
import { categoryListTool, resourceReaderTool } from "./resource_fallbacks.ts";
import { directionsTool } from "./routing/directions.ts";
import { elevationTool } from "./routing/elevation.ts";
import { isochroneTool } from "./routing/isochrone.ts";
import { mapMatchingTool } from "./routing/map_matching.ts";
import { matrixTool } from "./routing/matrix.ts";
import { optimizationTool } from "./routing/optimization.ts";
import { searchAlongRouteTool } from "./search/along_route.ts";
import { placeDetailsTool } from "./search/details.ts";
import { groundLocationTool } from "./search/ground.ts";
import { meetingPointTool } from "./search/meeting.ts";
import { reachablePlacesTool } from "./search/reachable.ts";
import { reverseGeocodeTool } from "./search/reverse.ts";
import { categorySearchTool, searchAndGeocodeTool } from "./search/search.ts";
import type { Tool } from "./tool.ts";

/** Every built-in tool. After a change to one's name or schemas, run `deno task generate`. */
export const CATALOGUE: Tool[] = [
  // Search
  searchAndGeocodeTool,
  categorySearchTool,
  reverseGeocodeTool,
  placeDetailsTool,
  groundLocationTool,
  reachablePlacesTool,
  searchAlongRouteTool,
  meetingPointTool,

  // Routing
  directionsTool,
  matrixTool,
  isochroneTool,
  mapMatchingTool,
  optimizationTool,
  elevationTool,

  // Maps
  renderMapTool,
  staticMapImageTool,

  // Data
  loadDataTool,
  readDataTool,
  batchGeocodeTool,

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
