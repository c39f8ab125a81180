import { DEFAULT_SETTINGS, TOOLSETS } from "../settings.ts";

/** Every flag and variable, defined once for the parser, the help and the docs. */

export interface Flag {
  /** A placeholder for the flag's value. A flag without one is a switch. */
  value?: string;
  short?: string;
  help: string;
}

const { maxResultBytes, maxRequests, maxMatrixElements } = DEFAULT_SETTINGS;

export const FLAGS = {
  "toolsets": { value: "LIST", help: `Offer only these groups: ${TOOLSETS.join(", ")}` },
  "enable-tools": { value: "LIST", help: "Offer only these tools, plus any --toolsets" },
  "disable-tools": { value: "LIST", help: "Leave these tools out" },
  "data-dir": { value: "DIR", help: "Let tools read files inside this folder (default: none)" },
  "max-result-bytes": { value: "N", help: `Size of a result (default: ${maxResultBytes})` },
  "max-requests": { value: "N", help: `Billed requests per tool call (default: ${maxRequests})` },
  "max-matrix-elements": {
    value: "N",
    help: `Billed matrix elements per tool call (default: ${maxMatrixElements})`,
  },
  "disable-mcp-ui": { help: "Give static images in place of live maps" },
  "disable-skills": { help: "Serve no skills" },
  "disable-elicitation": { help: "Never ask the user to choose between results" },
  "json": { help: "With call or tools: print JSON" },
  "help": { short: "h", help: "Show this help" },
  "version": { short: "v", help: "Show the version" },
} satisfies Record<string, Flag>;

export interface Variable {
  help: string;
  /** A .env file may set it. None that says where tokens or traces go can be. */
  dotenv?: true;
}

export const VARIABLES = {
  MAPBOX_ACCESS_TOKEN: { dotenv: true, help: "Your token. Offline tools work without one" },
  MAPBOX_PUBLIC_TOKEN: { dotenv: true, help: "A pk. token for live maps, if none can be derived" },
  MAPBOX_API_ENDPOINT: { help: `The API's base URL (default: ${DEFAULT_SETTINGS.endpoint})` },
  CLIENT_NEEDS_RESOURCE_FALLBACK: {
    dotenv: true,
    help: "true adds tools that stand in for resources",
  },
  DISABLE_SKILLS: { dotenv: true, help: "true is the same as --disable-skills" },
} satisfies Record<string, Variable>;
