/** What passes between the server and the map page. */

import type { Scene } from "./scene.ts";

export const GL_JS = "https://api.mapbox.com/mapbox-gl-js/v3.26.0/mapbox-gl";

/** The page's address for each tool. Hosts need not tell a page which tool it belongs to. */
export const PAGE_URIS = {
  render_map_tool: "ui://mapbox/map-app/index.html",
  static_map_image_tool: "ui://mapbox/map-app/image.html",
};

/** The key of the {@link Handoff} in a result's `_meta`. */
export const HANDOFF_KEY = "mapbox/map";

export interface Handoff {
  scene?: Scene;
  /** Always a public token. */
  token?: string;
  /** The refs that the server does not have. */
  missing: string[];
}

/** The page repeats its tool's call with this as `_page`, to get what its host left out. */
export type PageRequest = "scene" | "image";

/** Starts the text block that holds a {@link Replay}. */
export const REPLAY_PREFIX = "For the map page only: ";

/** What the page needs to get its scene again, in a form that every host keeps. */
export interface Replay {
  /** Each comes after those whose refs it uses. */
  steps?: Step[];
  /** Arguments that were place names, as coordinates, so that they are not looked up twice. */
  resolved?: object;
}

/** A call, and the ref that it made. */
export type Step = [ref: string, tool: string, args: unknown];

/** A ref within text, without its `#2`. */
export const REFS = /mapbox:\/\/ref\/\w+/g;

export function refsIn(args: unknown): Set<string> {
  return new Set(JSON.stringify(args).match(REFS));
}
