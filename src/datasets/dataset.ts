import type { Feature } from "../geo/types.ts";

/** What a dataset holds, which decides how a map draws it. */
export type DatasetKind =
  /** Points in the order that the result numbered them. */
  | "places"
  /** One line per route, best first. The others are alternatives to it. */
  | "routes"
  /** One feature per isochrone contour, smallest first. */
  | "contours"
  /** Stops in visiting order, then the line through them. */
  | "trip"
  /** The road-matched pieces of a trace. */
  | "match"
  /** Anything else: zones, buffers, a user's file, rows with no location. */
  | "data";

/** A stored result. */
export interface Dataset {
  /** What it holds. */
  kind: DatasetKind;
  /** A few words for a legend. */
  title: string;
  /** Feature n of a result is `features[n - 1]`. */
  features: Feature[];
  /** Drawn with the features, but no part of the data: a route's stops, an origin, a raw trace. */
  backdrop?: Feature[];
  /** Credit that Mapbox asks to have passed on. */
  attribution?: string;
  /** The call that made it, if short and harmless to repeat. A map replays it after a restart. */
  madeBy?: { tool: string; args: unknown };
}

export const REF_PREFIX = "mapbox://ref/";

/** Clients close the connection, with no error, on a message over 10 MiB. */
export const MAX_RESOURCE_BYTES = 9 * 2 ** 20;

/** The formats that a dataset is exported in. `<ref>.csv` is the resource for one. */
export const EXPORT_TYPES = {
  geojson: "application/geo+json",
  csv: "text/csv",
  gpx: "application/gpx+xml",
};

export type ExportFormat = keyof typeof EXPORT_TYPES;

export function isExportFormat(name: string): name is ExportFormat {
  return Object.hasOwn(EXPORT_TYPES, name);
}

export function toGeoJson({ features, attribution }: Dataset): object {
  return { type: "FeatureCollection", features, attribution };
}
