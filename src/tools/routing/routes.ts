import * as z from "zod";
import type { Dataset } from "../../datasets/dataset.ts";
import { formatMeters, formatSeconds, join, round } from "../../format.ts";
import { feature, lineString, point } from "../../geo/parts.ts";
import { encodePolyline } from "../../geo/polyline.ts";
import { simplifyLine } from "../../geo/simplify.ts";
import { lineLength } from "../../geo/sphere.ts";
import type { Feature, Geometry, Line } from "../../geo/types.ts";
import type { Leg, Profile, Waypoint } from "../../mapbox/route.ts";
import type { Notes } from "../../travel/job.ts";
import type { Journey } from "../../travel/journey.ts";
import { type Stop, stopLabel } from "../resolve.ts";

/** How the routing tools store, return and describe routes. */

export interface Measures {
  /** Seconds. */
  duration: number;
  /** Metres. */
  distance: number;
}

export function measures({ duration, distance }: Measures): Measures {
  return { duration: round(duration, 1), distance: round(distance, 1) };
}

export function describeMeasures({ duration, distance }: Measures): string {
  return `${formatMeters(distance)}, ${formatSeconds(duration)}`;
}

export function linesGeometry(lines: Line[]): Geometry | null {
  if (lines.length > 1) return { type: "MultiLineString", coordinates: lines };
  return lines[0] ? lineString(lines[0]) : null;
}

export function routeFeature(journey: Journey, name: string, profile: Profile): Feature {
  return feature(linesGeometry(journey.lines), { name, ...measures(journey), profile });
}

export function via({ legs }: Journey): string | undefined {
  return legs.length === 1 ? legs[0]!.summary : undefined;
}

export function routesDataset(journeys: Journey[], stops: Stop[], profile: Profile): Dataset {
  const [first, last] = [stops[0]!.name, stops.at(-1)!.name];
  const title = first && last ? `${first} to ${last}` : "Route";
  return {
    kind: "routes",
    title,
    features: journeys.map((journey) =>
      routeFeature(
        journey,
        journeys.length > 1 ? join(" via ", title, via(journey)) : title,
        profile,
      )
    ),
    backdrop: stops.map(({ position, name }, index) =>
      feature(point(position), { role: "stop", name: name ?? `Stop ${index + 1}` })
    ),
  };
}

export function instructionsOf({ steps }: Leg): string[] {
  return steps.map(({ maneuver, name, distance }) =>
    join(" ", maneuver.instruction ?? name, distance >= 1 && `(${formatMeters(distance)})`)
  ).filter(Boolean);
}

const FAR_SNAP_METERS = 250;

/** Warns of each stop that had to be moved a long way to reach a road. */
export function warnOfFarSnaps(
  notes: Notes,
  stops: Stop[],
  waypoints: (Waypoint | undefined)[],
): void {
  stops.forEach((stop, index) => {
    const moved = waypoints[index]?.distance ?? 0;
    if (moved <= FAR_SNAP_METERS) return;
    notes.warn(`${stopLabel(stop)} is ${formatMeters(moved)} from a road, and was moved onto it.`);
  });
}

export const inlineArgs = {
  geometries: z.enum(["geojson", "polyline", "polyline6"]).optional(),
  overview: z.enum(["full", "simplified", "false"]).optional(),
};

export type InlineOptions = z.infer<z.ZodObject<typeof inlineArgs>>;

/** About a pixel of a map that shows the whole line: a metre per kilometre, in degrees. */
const OVERVIEW_DEGREES_PER_METER = 1e-3 / 111_000;

/** A line in the form that the caller asked for. The ref always holds all of it. */
export function inlineGeometry(
  lines: Line[],
  { geometries = "geojson", overview }: InlineOptions,
): Geometry | string | undefined {
  if (overview === "false") return undefined;
  const shown = overview === "simplified"
    ? lines.map((line) => simplifyLine(line, lineLength(line) * OVERVIEW_DEGREES_PER_METER))
    : lines;
  if (geometries === "geojson" || shown.length !== 1) return linesGeometry(shown) ?? undefined;
  return encodePolyline(shown[0]!, geometries === "polyline" ? 5 : 6);
}

/** The annotations that a caller asked for, each as one list along the whole way. */
export function describeAnnotations(legs: Pick<Leg, "annotation">[] = []): string {
  const lists = legs.flatMap(({ annotation = {} }) => Object.entries(annotation));
  const byName = Map.groupBy(lists.filter(([, values]) => values), ([name]) => name);
  return Array.from(
    byName,
    ([name, lists]) => `${name} by segment: ${lists.map(([, values]) => values).flat().join(" ")}`,
  ).join("\n");
}

/** A caller who asked for geometry by name gets it in the text too. */
export function describeGeometry(geometry: unknown, wanted: unknown): string | false {
  return Boolean(wanted && geometry) && `Geometry: ${JSON.stringify(geometry)}`;
}
