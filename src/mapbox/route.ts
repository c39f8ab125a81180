import * as z from "zod";
import { decodePolyline } from "../geo/polyline.ts";
import { listOf, maybe, number, position, text, texts } from "./lenient.ts";

/** The shapes that Directions, Map Matching and Optimization share. */

export const PROFILES = ["driving", "driving-traffic", "walking", "cycling"] as const;

export type Profile = (typeof PROFILES)[number];

export function isCar(profile: Profile): boolean {
  return profile.startsWith("driving");
}

/** Every route is requested in this form: the smallest that loses nothing. */
export const FULL_GEOMETRY = { geometries: "polyline6", overview: "full" };

const measured = { distance: z.number(), duration: z.number() };
const numbers = maybe(z.array(z.number()));

export const waypointSchema = z.object({
  name: z.string().catch(""),
  location: position,
  /** How far the point was moved to reach a road. */
  distance: number,
});

const legSchema = z.object({
  ...measured,
  summary: text,
  steps: listOf(z.object({
    ...measured,
    name: text,
    mode: text,
    maneuver: z.object({ instruction: text, type: text }),
    intersections: listOf(z.object({ classes: texts })),
  })),
  annotation: maybe(z.object({
    distance: numbers,
    duration: numbers,
    speed: numbers,
    congestion: texts,
  })),
  admins: listOf(z.object({ iso_3166_1_alpha3: z.string() })),
  incidents: listOf(z.object({
    type: text,
    description: text,
    long_description: text,
    impact: text,
    end_time: text,
    affected_road_names: texts,
  })),
  closures: listOf(z.unknown()),
  notifications: listOf(z.object({
    type: text,
    subtype: text,
    details: maybe(z.object({ message: text })),
  })),
});

export const routeSchema = z.object({
  ...measured,
  duration_typical: number,
  geometry: z.union([
    z.string().transform((encoded) => decodePolyline(encoded, 6)),
    z.object({ coordinates: z.array(position) }).transform((line) => line.coordinates),
  ]).catch([]),
  legs: z.array(legSchema).default([]),
});

export type Waypoint = z.infer<typeof waypointSchema>;
export type Leg = z.infer<typeof legSchema>;
export type Route = z.infer<typeof routeSchema>;
