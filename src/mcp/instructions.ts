import type { Toolbox } from "../tools/toolbox.ts";
import { canFollow } from "./mentions.ts";

const LINES = [
  "Results with geometry have a ref (mapbox://ref/…). Pass it to any argument that takes " +
  "points, lines or polygons, and never retype coordinates. <ref>#2 is the item numbered 2.",
  "Coordinates are longitude first. Read each result's warnings.",
  "Tools that call Mapbox, such as directions_tool, take place names and addresses as points, " +
  "so do not search first. Check what a name resolved to.",
  "Geometry tools, such as distance_tool, are offline and take no names: find the place with " +
  "search_and_geocode_tool and pass its ref.",
  "For places within N minutes use reachable_places_tool, not a radius.",
  "For places on the way use search_along_route_tool.",
  "Load the user's files or pasted tables with load_data_tool, then page, filter or total any " +
  "ref with read_data_tool.",
  "To show results, give all their refs to one render_map_tool call, last.",
];

/** What a model should know before its first call, for clients with or without skills. */
export function instructionsFor(toolbox: Toolbox): string {
  return LINES.filter((line) => canFollow(line, toolbox)).join("\n");
}
