import { DEFAULT_SETTINGS, TOOLSETS } from "../settings.ts";

/** Every flag and variable, defined once for the parser, the help and the docs. */

export interface Flag {
  /** A placeholder for the flag's value. A flag without one is a switch. */
  value?: string;
  short?: string;
  help: string;
}

const { maxResultBytes, maxRequests, maxMatrixElements } = DEFAULT_SETTINGS;

export const HTTP_FLAGS = {
  "host": { value: "ADDRESS", help: "With --http: where to listen (default: 127.0.0.1)" },
  "port": { value: "N", help: "With --http: the port, or 0 for a free one (default: 8080)" },
  "public-url": { value: "URL", help: "With --http: the URL that clients use, behind a proxy" },
  "allowed-hosts": { value: "LIST", help: "With --http: other names that clients reach it by" },
  "allowed-origins": { value: "LIST", help: "With --http: origins whose web pages may call" },
  "allowed-accounts": { value: "LIST", help: "With --http: serve only these Mapbox accounts" },
  "oauth-issuer": { value: "URL", help: "With --http: where clients sign in for a Mapbox token" },
} satisfies Record<string, Flag>;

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
  "http": { help: "Serve Streamable HTTP at /mcp, in place of stdio" },
  ...HTTP_FLAGS,
  "store": { value: "URL", help: "Keep refs in Redis or Valkey, at redis://… (default: memory)" },
  "json": { help: "With call or tools: print JSON" },
  "export": { value: "FORMAT", help: "With call: print the result's data as geojson, csv or gpx" },
  "help": { short: "h", help: "Show this help" },
  "version": { short: "v", help: "Show the version" },
} satisfies Record<string, Flag>;

export interface Variable {
  help: string;
  /** A .env file may set it. None that lets callers in, or says where data goes, can be. */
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
  MAPBOX_MCP_KEYS: { help: "Comma-separated bearers that let HTTP callers use your token" },
  MAPBOX_MCP_STORE: { help: "The same as --store, for a URL that holds a password" },
  OTEL_EXPORTER_OTLP_ENDPOINT: { help: "Send traces to this collector. See docs/tracing.md" },
  OTEL_TRACES_EXPORTER: { help: "console prints traces on stderr" },
} satisfies Record<string, Variable>;

/** Read to decide whether and where to trace. The OpenTelemetry SDK reads the rest itself. */
export const TRACING_VARIABLES = [
  "OTEL_SDK_DISABLED",
  "OTEL_TRACING_ENABLED",
  "OTEL_EXPORTER_CONSOLE_ENABLED",
  "OTEL_EXPORTER_OTLP_HEADERS",
  "OTEL_EXPORTER_OTLP_PROTOCOL",
  "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT",
  "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL",
];
