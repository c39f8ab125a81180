/** What the geometry tools share: units, and the ways between features and plain geometry. */

import * as z from "zod";
import type { Dataset } from "../../datasets/dataset.ts";
import { namer } from "../../datasets/names.ts";
import { ToolError } from "../../errors.ts";
import { count, round } from "../../format.ts";
import type { Region } from "../../geo/overlay.ts";
import { type Parts, partsOf } from "../../geo/parts.ts";
import { regroup } from "../../geo/rings.ts";
import type { Feature, Geometry, Polygon } from "../../geo/types.ts";
import { isClosed, type Shaped } from "../resolve.ts";
import type { ToolContext } from "../tool.ts";

export const OFFLINE = { toolset: "geometry", offline: true } as const;

/** Ends the description of a tool whose point argument looks like those that take place names. */
export const NO_NAMES = " Takes refs, not place names.";

const METERS_PER = {
  kilometers: 1000,
  miles: 1609.344,
  meters: 1,
  feet: 0.3048,
  nauticalmiles: 1852,
};

const SQUARE_METERS_PER = {
  meters: 1,
  kilometers: METERS_PER.kilometers ** 2,
  feet: METERS_PER.feet ** 2,
  miles: METERS_PER.miles ** 2,
  nauticalmiles: METERS_PER.nauticalmiles ** 2,
  acres: 4046.8564224,
  hectares: 10_000,
};

type Unit = keyof typeof METERS_PER;
type AreaUnit = keyof typeof SQUARE_METERS_PER;

export const unitsArg = z.enum(Object.keys(METERS_PER) as Unit[]);
export const areaUnitsArg = z.enum(Object.keys(SQUARE_METERS_PER) as AreaUnit[]).default("meters");

/** Significant digits rather than decimals, so that a house plot in square miles is not 0. */
const significant = (value: number): number => Number(value.toPrecision(7));

export function toMeters(amount: number, units: Unit): number {
  return amount * METERS_PER[units];
}

export function inUnits(meters: number, units: Unit): number {
  return significant(meters / METERS_PER[units]);
}

export function inAreaUnits(squareMeters: number, units: AreaUnit): number {
  return significant(squareMeters / SQUARE_METERS_PER[units]);
}

export function formatArea({ area, units }: { area: number; units: string }): string {
  return `${area} ${units in METERS_PER ? "square " : ""}${units}`;
}

export function dataset(title: string, features: Feature[]): Dataset {
  return { kind: "data", title, features };
}

export type Area = Extract<Geometry, { type: "Polygon" | "MultiPolygon" }>;

export function toGeometry({ polygons }: Region): Area | null {
  if (polygons.length > 1) return { type: "MultiPolygon", coordinates: polygons };
  return polygons[0] ? { type: "Polygon", coordinates: polygons[0] } : null;
}

/** The features with new shapes, and their ids and properties. Those left empty are dropped. */
export function reshaped(
  sources: { feature: Feature }[],
  shapes: Region[],
  { notes }: ToolContext,
): Feature[] {
  const features = sources.map(({ feature }, i) => {
    const changed = { ...feature, geometry: toGeometry(shapes[i]!) };
    // A contour's area is this server's own figure, and must stay true of the shape.
    const isMeasured = "contour" in feature.properties && "area_sqkm" in feature.properties;
    return isMeasured ? tagged(changed, "area_sqkm", round(shapes[i]!.area / 1e6, 3)) : changed;
  }).filter(({ geometry }) => geometry);
  if (features.length > 0 && features.length < sources.length) {
    notes.warn(`Nothing is left of ${count(sources.length - features.length, "feature")}.`);
  }
  return features;
}

export function polygonsOf(shaped: Shaped<Polygon>[]): Polygon[][] {
  return shaped.map(({ parts }) => parts);
}

/** The features that have a geometry of any kind, each with its parts. */
export async function located(
  value: unknown,
  { resolve, notes }: ToolContext,
): Promise<{ feature: Feature; parts: Parts }[]> {
  const features = await resolve.features(value, "geometry");
  const found = features.map((feature) => {
    const parts = partsOf([feature.geometry]);
    return { feature, parts: { ...parts, polygons: regroup(parts.polygons) } };
  }).filter(({ parts }) => parts.points.length + parts.lines.length + parts.polygons.length > 0);
  if (found.length === 0) throw new ToolError("geometry: it has no coordinates.");
  if (found.length < features.length) {
    const skipped = count(features.length - found.length, "feature");
    notes.warn(`geometry: passed over ${skipped} with no location.`);
  }
  return found;
}

/** Closed lines taken as the areas that they enclose. */
export function filled({ points, lines, polygons }: Parts): Parts {
  return {
    points,
    lines: lines.filter((line) => !isClosed(line)),
    polygons: [...polygons, ...lines.filter(isClosed).map((ring) => [ring])],
  };
}

export function tagged<F extends Feature>(source: F, key: string, value: unknown): F {
  return { ...source, properties: { ...source.properties, [key]: value } };
}

/** What to call each feature in a list: its name, an isochrone's contour, its id or its number. */
export function labelsOf(shaped: { feature: Feature }[]): string[] {
  const features = shaped.map(({ feature }) => feature);
  const nameOf = namer(features);
  return features.map((source, index) => {
    const { contour, id = source.id ?? `#${index + 1}` } = source.properties;
    return nameOf(source) ?? (contour ? `contour ${contour}` : String(id));
  });
}
