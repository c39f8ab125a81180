/** One description of a map. The static image and the live page are both drawn from it. */

import type { Box, Line, Polygon, Position } from "../geo/types.ts";

export type Properties = Record<string, unknown>;

/** Colours are `#rrggbb`. */
export interface Look {
  color: string;
  width: number;
  opacity: number;
  fill: string;
  fillOpacity: number;
}

/** One point, line or polygon. Its longitudes carry on past 180 rather than jump. */
export interface Part<Coordinates> {
  coordinates: Coordinates;
  properties?: Properties;
  /** Where it differs from its layer. */
  look?: Partial<Look>;
  /** How many points it stands for, when more than one. */
  count?: number;
}

export interface Layer {
  look: Look;
  stroke?: "cased" | "dashed";
  points: Part<Position>[];
  lines: Part<Line>[];
  polygons: Part<Polygon>[];
  /** A caller's own GL style. The page draws that; the static image has only `look`. */
  gl?: GlStyle;
}

export interface GlStyle {
  type: "fill" | "line" | "circle" | "symbol";
  paint?: Properties;
  layout?: Properties;
  slot?: string;
}

export interface Marker {
  coordinates: Position;
  color: string;
  /** A character or two. Without one, the marker is a pin. */
  label?: string;
  properties: Properties;
  /** The heading that the results panel lists it under. Without one, it is not listed. */
  group?: string;
  /** For the static image alone: a small pin, a Maki icon's name, an image to fetch. */
  image?: { small?: boolean; icon?: string; url?: string };
}

export interface LegendEntry {
  label: string;
  color: string;
  opacity?: number;
}

/** The east edge of `bounds` passes 180 where they span the antimeridian. */
export type Camera = { bounds: Box } | { center: Position; zoom: number };

/** What is drawn, bottom first. */
export interface Drawing {
  layers: Layer[];
  markers: Marker[];
  legend: LegendEntry[];
}

export interface Scene extends Drawing {
  title: string;
  camera: Camera;
  /** A style id, such as `mapbox/standard`. */
  style: string;
  /** Options of the Standard styles. */
  config?: Properties;
}

/** Fitting stops here, so that a lone point keeps its surroundings. */
export const CLOSEST_FIT_ZOOM = 15;
