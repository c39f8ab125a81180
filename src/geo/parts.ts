import type { Feature, Geometry, Line, Polygon, Position } from "./types.ts";

/** A geometry's members by dimension, with Multi* types and collections opened up. */
export interface Parts {
  points: Position[];
  lines: Line[];
  polygons: Polygon[];
}

export function partsOf(geometries: Iterable<Geometry | null>): Parts {
  const parts: Parts = { points: [], lines: [], polygons: [] };
  const add = (geometry: Geometry | null): unknown => {
    switch (geometry?.type) {
      case "Point":
        return parts.points.push(geometry.coordinates);
      case "MultiPoint":
        return geometry.coordinates.forEach((point) => parts.points.push(point));
      case "LineString":
        return parts.lines.push(geometry.coordinates);
      case "MultiLineString":
        return geometry.coordinates.forEach((line) => parts.lines.push(line));
      case "Polygon":
        return parts.polygons.push(geometry.coordinates);
      case "MultiPolygon":
        return geometry.coordinates.forEach((polygon) => parts.polygons.push(polygon));
      case "GeometryCollection":
        return geometry.geometries.forEach(add);
    }
  };
  for (const geometry of geometries) add(geometry);
  return parts;
}

export function countVertices({ points, lines, polygons }: Parts): number {
  return [...lines, ...polygons.flat()].reduce((sum, line) => sum + line.length, points.length);
}

export function feature<G extends Geometry | null>(
  geometry: G,
  properties: Feature["properties"] = {},
): Feature<G> {
  return { type: "Feature", geometry, properties };
}

export function point(coordinates: Position): Extract<Geometry, { type: "Point" }> {
  return { type: "Point", coordinates };
}

export function lineString(coordinates: Line): Extract<Geometry, { type: "LineString" }> {
  return { type: "LineString", coordinates };
}
