import * as z from "zod";
import type { Position } from "../geo/types.ts";
import type { Mapbox } from "./client.ts";
import { MapboxError } from "./failures.ts";
import { listOf, maybe, position, text } from "./lenient.ts";
import { FULL_GEOMETRY, type Profile, routeSchema, waypointSchema } from "./route.ts";

/** The most coordinates that each API takes in one request. */
export const DIRECTIONS_LIMIT = 25;
export const MATCHING_LIMIT = 100;
export const OPTIMIZATION_LIMIT = 12;

export function matrixLimit(profile: Profile): number {
  return profile === "driving-traffic" ? 10 : 25;
}

const ok = { code: z.literal("Ok") };

export interface DirectionsOptions {
  alternatives?: boolean;
  continue_straight?: boolean;
  steps?: boolean;
  language?: string;
  annotations?: string[];
  exclude?: string[];
  depart_at?: string;
  arrive_by?: string;
  max_height?: number;
  max_width?: number;
  max_weight?: number;
}

const directionsSchema = z.object({
  ...ok,
  routes: z.tuple([routeSchema], routeSchema),
  waypoints: listOf(waypointSchema),
});

export type Directions = z.infer<typeof directionsSchema>;

export function directions(
  mapbox: Mapbox,
  profile: Profile,
  coordinates: Position[],
  options: DirectionsOptions,
): Promise<Directions> {
  return mapbox.json({
    api: "Directions",
    path: `directions/v5/mapbox/${profile}`,
    coordinates,
    canPost: true,
    query: { ...options, ...FULL_GEOMETRY, language: options.steps ? options.language : undefined },
  }, directionsSchema);
}

export interface MatrixOptions {
  /** Indexes into the coordinates. */
  sources: number[];
  destinations: number[];
  /** One entry per coordinate, empty where unset. */
  approaches?: string[];
  bearings?: string[];
}

const table = z.array(z.array(z.number().nullable()));

const matrixSchema = z.object({
  ...ok,
  durations: table,
  distances: maybe(table),
  sources: z.array(maybe(waypointSchema)).catch([]),
  destinations: z.array(maybe(waypointSchema)).catch([]),
});

export function matrix(
  mapbox: Mapbox,
  profile: Profile,
  coordinates: Position[],
  { sources, destinations, approaches, bearings }: MatrixOptions,
): Promise<z.infer<typeof matrixSchema>> {
  return mapbox.json({
    api: profile === "driving-traffic" ? "Matrix (traffic)" : "Matrix",
    path: `directions-matrix/v1/mapbox/${profile}`,
    coordinates,
    query: {
      // Billing is by element, so the second table is free.
      annotations: "duration,distance",
      sources: sources.join(";"),
      destinations: destinations.join(";"),
      approaches: approaches?.some(Boolean) ? approaches.join(";") : undefined,
      bearings: bearings?.some(Boolean) ? bearings.join(";") : undefined,
    },
    cost: { requests: 1, elements: sources.length * destinations.length },
  }, matrixSchema);
}

export interface IsochroneOptions {
  contours_minutes?: number[];
  contours_meters?: number[];
  polygons: boolean;
  denoise?: number;
  generalize?: number;
  exclude?: string[];
  depart_at?: string;
}

const line = z.array(position);

const contourSchema = z.object({
  properties: z.object({ contour: z.number() }),
  geometry: z.discriminatedUnion("type", [
    z.object({ type: z.literal("LineString"), coordinates: line }),
    z.object({ type: z.literal("MultiLineString"), coordinates: z.array(line) }),
    z.object({ type: z.literal("Polygon"), coordinates: z.array(line) }),
    z.object({ type: z.literal("MultiPolygon"), coordinates: z.array(z.array(line)) }),
  ]),
});

export type Contour = z.infer<typeof contourSchema>;

/** Contours, smallest first. The API sends them the other way round. */
export async function isochrone(
  mapbox: Mapbox,
  profile: Profile,
  origin: Position,
  options: IsochroneOptions,
): Promise<Contour[]> {
  const { features, message } = await mapbox.json(
    {
      api: "Isochrone",
      path: `isochrone/v1/mapbox/${profile}`,
      coordinates: [origin],
      query: { ...options },
    },
    z.object({ features: z.array(contourSchema), message: text }).or(
      z.object({ features: z.undefined().optional(), message: z.string() }),
    ),
  );
  if (features?.length) return features.sort((a, b) => a.properties.contour - b.properties.contour);
  throw new MapboxError(
    `The Mapbox Isochrone API found no reachable area${message ? ` (${message})` : ""}. ` +
      "Check that the point is near a road or path, and that longitude comes first.",
    200,
  );
}

export interface MatchingOptions {
  radiuses: number[];
  timestamps?: number[];
  annotations?: string[];
}

const matchingSchema = z.object({
  ...ok,
  matchings: z.array(routeSchema.extend({ confidence: z.number().catch(0) })).min(1),
  tracepoints: z.array(
    waypointSchema.extend({
      matchings_index: z.number(),
      waypoint_index: maybe(z.number()),
      alternatives_count: maybe(z.number()),
    }).nullable(),
  ),
});

export type Matching = z.infer<typeof matchingSchema>;

export function matchTrace(
  mapbox: Mapbox,
  profile: Profile,
  coordinates: Position[],
  { radiuses, timestamps, annotations }: MatchingOptions,
): Promise<Matching> {
  return mapbox.json({
    api: "Map Matching",
    path: `matching/v5/mapbox/${profile}`,
    coordinates,
    canPost: true,
    query: {
      ...FULL_GEOMETRY,
      annotations,
      radiuses: radiuses.join(";"),
      timestamps: timestamps?.join(";"),
    },
  }, matchingSchema);
}

export interface TripOptions extends Pick<DirectionsOptions, "steps" | "language" | "annotations"> {
  roundtrip: boolean;
  source: "any" | "first";
  destination: "any" | "last";
  /** Pickup and drop-off indexes. */
  pairs: [number, number][];
}

const tripSchema = z.object({
  ...ok,
  trips: z.tuple([routeSchema], routeSchema),
  /** In input order; `waypoint_index` is the place in the trip. */
  waypoints: z.array(waypointSchema.extend({ waypoint_index: z.number() })),
});

export function optimizedTrip(
  mapbox: Mapbox,
  profile: Profile,
  coordinates: Position[],
  { pairs, ...options }: TripOptions,
): Promise<z.infer<typeof tripSchema>> {
  return mapbox.json({
    api: "Optimization",
    path: `optimized-trips/v1/mapbox/${profile}`,
    coordinates,
    query: {
      ...options,
      ...FULL_GEOMETRY,
      language: options.steps ? options.language : undefined,
      distributions: pairs.join(";"),
    },
  }, tripSchema);
}
