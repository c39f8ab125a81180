/** The groups that `--toolsets` selects from. */
export const TOOLSETS = ["search", "routing", "geometry", "maps", "data"] as const;

/** A named group of tools. */
export type Toolset = (typeof TOOLSETS)[number];

/** What an operator decides. Parsed once, then passed around as a value. */
export interface Settings {
  /** The base URL of the Mapbox API. */
  endpoint: string;
  /** A `pk.` token for the live map, used when none can be had from the caller's own token. */
  publicToken?: string;
  /** The size that a result's text, and its structured form, each stay under. */
  maxResultBytes: number;
  /** The billed Mapbox requests that one tool call may make. */
  maxRequests: number;
  /** The Matrix elements that one tool call may be billed for. */
  maxMatrixElements: number;
  /** The time allowed for one Mapbox request, retries included. */
  requestTimeoutMs: number;
  /** The only folder that files are read from. Without it, no file is read. */
  dataDir?: string;
  /** Whether to draw live maps in clients that can show them. */
  ui: boolean;
  /** Whether to serve the skills. */
  skills: boolean;
  /** Whether tools may ask the user to choose between results. */
  elicitation: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  endpoint: "https://api.mapbox.com/",
  publicToken: undefined,
  dataDir: undefined,
  maxResultBytes: 10_000,
  maxRequests: 100,
  maxMatrixElements: 2_500,
  requestTimeoutMs: 30_000,
  ui: true,
  skills: true,
  elicitation: true,
};
