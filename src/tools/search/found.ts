import { formatMeters, formatPosition, join, round } from "../../format.ts";
import { feature, point } from "../../geo/parts.ts";
import type { Feature, Position } from "../../geo/types.ts";
import type { Place } from "../../mapbox/place.ts";
import type { TimedPlace } from "../../travel/reach.ts";
import { type LonLat, toLonLat } from "../fields.ts";
import { toRow } from "./places.ts";

/** Places found on the caller's behalf, at a line each. The rest of each is in the ref. */

export interface FoundPlace extends LonLat {
  name: string;
  address?: string;
  rating?: number;
}

export function toFound({ properties, geometry }: Place): FoundPlace {
  const rating = properties.metadata?.rating;
  return {
    name: properties.name,
    address: properties.address ?? properties.full_address,
    ...toLonLat(geometry.coordinates),
    rating: typeof rating === "number" ? rating : undefined,
  };
}

export function describeFound(
  place: FoundPlace,
  index: number,
  ...facts: (string | false)[]
): string {
  const position = formatPosition([place.longitude, place.latitude]);
  const where = `${index + 1}. ${join(", ", place.name, place.address)} ${position}`;
  return `${where}: ${join(", ", ...facts, place.rating && `rated ${place.rating}`)}`;
}

export function toMinutes(seconds: number): number {
  return round(seconds / 60, 1);
}

export interface Travel {
  /** Absent if its request failed. */
  minutes?: number;
  /** By road or path. */
  distance_meters?: number;
}

export function travelTo({ duration, distance }: TimedPlace): Travel {
  return { minutes: duration && toMinutes(duration), distance_meters: distance && round(distance) };
}

export function describeTimed(place: FoundPlace & Travel, index: number): string {
  const { minutes, distance_meters: meters } = place;
  return describeFound(
    place,
    index,
    minutes === undefined ? "not timed" : `${minutes} min`,
    meters !== undefined && formatMeters(meters),
  );
}

export function timedRow(timed: TimedPlace): Feature {
  return toRow(timed.place, { ...travelTo(timed) });
}

export function originMarker(position: Position, name = "Start"): Feature {
  return feature(point(position), { role: "origin", name });
}
