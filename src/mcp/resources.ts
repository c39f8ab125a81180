import {
  type McpServer,
  type ReadResourceResult,
  ResourceNotFoundError,
  ResourceTemplate,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { MAX_RESOURCE_BYTES } from "../datasets/dataset.ts";
import { ToolError } from "../errors.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { callerOf } from "./caller.ts";
import { completeLanguage } from "./completions.ts";

const json = { mimeType: "application/json" };

export function serveResources(mcp: McpServer, toolbox: Toolbox): void {
  const read = async (uri: URL, request: ServerContext): Promise<ReadResourceResult> => {
    const { readResource } = await import("../tools/resources.ts");
    const context = await toolbox.context(callerOf(mcp.server, request));
    const resource = await readResource(uri.href, context).catch((error) => {
      throw error instanceof ToolError ? new ResourceNotFoundError(uri.href, error.message) : error;
    });
    if (new Blob([JSON.stringify(resource)]).size > MAX_RESOURCE_BYTES) {
      throw new ToolError(
        `${uri} is over 9 MiB, too large for one message. Pass the ref to other tools, or take ` +
          "part of it with read_data_tool.",
      );
    }
    return { contents: [resource] };
  };
  const fixed = (name: string, uri: string, about: object): unknown =>
    mcp.registerResource(name, uri, about, read);
  const template = (name: string, uri: string, about: object): unknown =>
    mcp.registerResource(
      name,
      new ResourceTemplate(uri, { list: undefined, complete: { language: completeLanguage } }),
      about,
      (uri, _variables, request) => read(uri, request),
    );

  fixed("categories", "mapbox://categories", {
    ...json,
    description: "The category ids that searches take.",
  });
  template("localized-categories", "mapbox://categories/{language}", {
    ...json,
    description: "The category ids, with their names in a language.",
  });
  fixed("version", "mapbox://version", { ...json, description: "This server's name and version." });
  template("ref", "mapbox://ref/{id}", {
    mimeType: "application/geo+json",
    description: "A tool's result as GeoJSON, or with .csv or .gpx added, in that format. It " +
      "expires an hour after its last use.",
  });
}
