import manifest from "../deno.json" with { type: "json" };

export const NAME = "mapbox-mcp";

/** The version of this package. */
export const VERSION: string = manifest.version;
