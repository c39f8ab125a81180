export const NAME = "mapbox-mcp";

/** The version of this package. `deno task generate` copies it from deno.json. */
export const VERSION = "0.1.0";
