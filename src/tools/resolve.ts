import { type Datasets, isRef } from "../datasets/datasets.ts";
import { MAX_VERTICES, readFeatures, type Shape } from "../datasets/geojson.ts";
import { namer } from "../datasets/names.ts";
import { ToolError } from "../errors.ts";
import { count, formatPosition, quote } from "../format.ts";
import { countVertices, partsOf, point } from "../geo/parts.ts";
import { isDoubtfulBox, regroup } from "../geo/rings.ts";
import type { Feature, Line, Polygon, Position } from "../geo/types.ts";
import type { Cost } from "../mapbox/budget.ts";
import type { Job } from "../travel/job.ts";
import { locate } from "../travel/locate.ts";
import { unstringify } from "./arguments.ts";

export type PointFeature = Feature<{ type: "Point"; coordinates: Position }>;

/** A feature together with its parts of the wanted dimension. */
export interface Shaped<Part> {
  feature: Feature;
  parts: Part[];
}

/** A point that a journey starts at, ends at or passes through. */
export interface Stop {
  position: Position;
  /** What the caller, or their data, calls it. */
  name?: string;
  /** The feature that it came from. */
  feature: PointFeature;
}

export function stopLabel({ name, position }: Stop): string {
  return name ?? formatPosition(position);
}

/**
 * Turns a geometric argument, in any of its forms, into geometry: coordinates, GeoJSON, refs,
 * lists of those, or any of them as a JSON string. Only {@link stop} and {@link stops} use the
 * network, for place names. `name` is the argument's, for errors.
 */
export class Resolver {
  constructor(private readonly job: Job, private readonly datasets: Datasets) {}

  /** Every feature, whatever its geometry. */
  async features(value: unknown, name: string, shape: Shape = "any"): Promise<Feature[]> {
    const parsed = unstringify(value);
    if (!hasText(parsed)) return await this.#read(parsed, name, shape);
    const groups: Feature[][] = [];
    const itemShape = shape === "polygon list" ? "polygons" : shape;
    let vertices = 0;
    for (const [index, item] of parsed.entries()) {
      const group = await this.#read(unstringify(item), `${name}[${index}]`, itemShape);
      vertices += Math.max(group.length, countVertices(partsOf(group.map((f) => f.geometry))));
      refuseOverLimit(vertices, name);
      groups.push(group);
    }
    return groups.flat();
  }

  /** One feature per point. Where there are no points, the vertices of lines stand in. */
  async points(value: unknown, name: string, { vertices = true } = {}): Promise<PointFeature[]> {
    const features = await this.features(value, name, "points");
    this.#warnOfWeakMatches(features, name);
    if (features.length > 0 && features.every(isPoint)) return features;
    const hasPoints = partsOf(features.map((f) => f.geometry)).points.length > 0;
    const shaped = this.#select(features, name, "points", (feature) => {
      const { points, lines } = partsOf([feature.geometry]);
      return hasPoints || !vertices ? points : lines.flat();
    });
    return shaped.flatMap(({ feature, parts }) =>
      parts.map((position) => ({ ...feature, geometry: point(position) }))
    );
  }

  async point(value: unknown, name: string): Promise<Position> {
    return only(await this.points(value, name), value, name, "point").geometry.coordinates;
  }

  /** The features that have lines. Where none has, polygons' outlines stand in. */
  async lines(value: unknown, name: string): Promise<Shaped<Line>[]> {
    const features = await this.features(value, name, "lines");
    const hasLines = partsOf(features.map((f) => f.geometry)).lines.length > 0;
    return this.#select(features, name, "lines", (feature) => {
      const { lines, polygons } = partsOf([feature.geometry]);
      return hasLines ? lines : polygons.flat();
    });
  }

  async line(value: unknown, name: string): Promise<Line> {
    return only((await this.lines(value, name)).flatMap(({ parts }) => parts), value, name, "line");
  }

  /** The features that enclose an area. A closed line, such as an isochrone's, counts. */
  async polygons(
    value: unknown,
    name: string,
    { isList = false } = {},
  ): Promise<Shaped<Polygon>[]> {
    const features = await this.features(value, name, isList ? "polygon list" : "polygons");
    const shaped = this.#select(features, name, "polygons", (feature) => {
      const { lines, polygons } = partsOf([feature.geometry]);
      return [...regroup(polygons), ...lines.filter(isClosed).map((ring) => [ring])];
    });
    if (shaped.some(({ parts }) => parts.some(([shell]) => isDoubtfulBox(shell!)))) {
      this.job.notes.warn(
        `${name}: an edge spans over 180° of longitude, so it was taken across the antimeridian. ` +
          "To go the long way round, add a vertex between its ends.",
      );
    }
    return shaped;
  }

  async stop(value: unknown, name: string, near?: Position, cost?: Cost): Promise<Stop> {
    const stops = await this.stops(value, name, { near, cost: cost && (() => cost) });
    return only(stops, value, name, "point");
  }

  /**
   * Points, with place names looked up. `cost` prices the work that will follow for so many
   * stops, so that a call over its budget is refused before any name is paid for.
   */
  async stops(
    value: unknown,
    name: string,
    { near, cost }: { near?: Position; cost?: (stops: number) => Cost } = {},
  ): Promise<Stop[]> {
    const parsed = unstringify(value);
    const isList = hasText(parsed);
    const groups: (string | PointFeature[])[] = [];
    let total = 0;
    for (const [index, item] of (isList ? parsed : [parsed]).entries()) {
      // A stored route has a vertex every few metres, and each would be paid for as a stop.
      const group = placeName(item) ??
        await this.points(item, isList ? `${name}[${index}]` : name, { vertices: !isRef(item) });
      total += typeof group === "string" ? 1 : group.length;
      refuseOverLimit(total, name);
      groups.push(group);
    }

    const names = [...new Set(groups.filter((group) => typeof group === "string"))];
    const later = cost?.(total);
    this.job.mapbox.budget.plan({ ...later, requests: names.length + (later?.requests ?? 0) });
    near ??= groups.find((group) => typeof group !== "string")?.[0]?.geometry.coordinates;
    const places = await locate(this.job, names, { near, reserve: later?.requests });

    const located = (name: string): PointFeature => {
      const { geometry, properties: { mapbox_id, full_address } } = places.get(name)!;
      return { type: "Feature", geometry, properties: { name, mapbox_id, full_address } };
    };
    return groups.flatMap((group) => {
      const features = typeof group === "string" ? [located(group)] : group;
      const nameOf = namer(features);
      return features.map((feature) => (
        { position: feature.geometry.coordinates, name: nameOf(feature), feature }
      ));
    });
  }

  async #read(value: unknown, name: string, shape: Shape): Promise<Feature[]> {
    if (isRef(value)) {
      const { kind, features } = await this.datasets.load(value);
      if (kind !== "routes" || features.length === 1) return features;
      this.job.notes.warn(`${name} holds alternative routes. Used the first; add #2 for the next.`);
      return features.slice(0, 1);
    }
    if (typeof value !== "string") return readFeatures(value, name, shape);
    throw new ToolError(
      `${name}: ${quote(value)} ` + (
        isNumberPair(value)
          ? "could be in either order. Pass {longitude, latitude}."
          : /^\s*[[{]/.test(value)
          ? "is not valid JSON."
          : "is not coordinates, GeoJSON or a ref. This tool looks up no names: find the place " +
            "with search_and_geocode_tool and pass its ref."
      ),
    );
  }

  /** `batch_geocode_tool` may have put such a row in the middle of its town. */
  #warnOfWeakMatches(features: Feature[], name: string): void {
    const weak = features.filter(({ properties }) => properties.geocode_status === "weak");
    if (weak.length === 0) return;
    this.job.notes.warn(
      `${name}: ${count(weak.length, "point")} came from a weak geocode and may be misplaced, ` +
        `such as the one matched to ${quote(weak[0]!.properties.geocode_match)}.`,
    );
  }

  /** Keeps the features that have the wanted parts, and accounts for the others. */
  #select<Part>(
    features: Feature[],
    name: string,
    wanted: string,
    partsIn: (feature: Feature) => Part[],
  ): Shaped<Part>[] {
    const shaped = features.map((feature) => ({ feature, parts: partsIn(feature) }))
      .filter(({ parts }) => parts.length > 0);
    if (shaped.length === 0) {
      const types = new Set(features.map((f) => f.geometry?.type ?? "rows with no location"));
      const hint = features.length > 0 && features.every((f) => !f.geometry)
        ? " batch_geocode_tool can locate rows by address."
        : "";
      throw new ToolError(
        `${name}: expected ${wanted}, got ${[...types].join(", ") || "nothing"}.${hint}`,
      );
    }
    if (shaped.length < features.length) {
      const skipped = count(features.length - shaped.length, "feature");
      this.job.notes.warn(`${name}: passed over ${skipped} with no ${wanted}.`);
    }
    return shaped;
  }
}

/** Refs are short to type, so a list of them could otherwise multiply data without end. */
function refuseOverLimit(vertices: number, name: string): void {
  if (vertices <= MAX_VERTICES) return;
  throw new ToolError(`${name}: over the limit of ${MAX_VERTICES} vertices.`);
}

function isPoint(feature: Feature): feature is PointFeature {
  return feature.geometry?.type === "Point";
}

export function isClosed(line: Line): boolean {
  return line.length >= 4 && line[0]!.every((value, axis) => value === line.at(-1)![axis]);
}

function isNumberPair(text: string): boolean {
  return /^\s*\(?-?[\d.]+(\s*[,;]\s*|\s+)-?[\d.]+\)?\s*$/.test(text.slice(0, 100));
}

/** Whether this is a list with refs or names in it, as opposed to plain coordinates. */
function hasText(value: unknown): value is unknown[] {
  if (!Array.isArray(value) || !value.some((item) => typeof item === "string")) return false;
  return !(value.length <= 3 && value.every((item) => Math.abs(Number(item)) <= 360));
}

function placeName(value: unknown): string | undefined {
  // A postcode may arrive as a number.
  if (Number.isInteger(value)) return String(value);
  if (typeof value !== "string" || isRef(value) || isNumberPair(value)) return undefined;
  return /^\s*([[{]|$)/.test(value) ? undefined : value.trim();
}

function only<T>(items: T[], value: unknown, name: string, noun: string): T {
  if (items.length === 1) return items[0]!;
  const hint = isRef(value) && !value.includes("#") ? ` Pick one, as in ${value}#1.` : "";
  throw new ToolError(`${name}: expected one ${noun}, got ${items.length}.${hint}`);
}
