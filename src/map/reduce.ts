/** Ways to make a drawing smaller, for a URL or a message that it must fit in. */

import { sum } from "../format.ts";
import { extentOf } from "../geo/bbox.ts";
import { simplifyLine } from "../geo/simplify.ts";
import type { Line, Position } from "../geo/types.ts";
import { lookOf } from "./layers.ts";
import type { Drawing, Layer, Part } from "./scene.ts";

/** With this few vertices to a shape, simplifying further would leave only triangles. */
const FEWEST_VERTICES = 12;

export const countPoints = (layers: Layer[]): number => sum(layers, ({ points }) => points.length);

export const countShapes = (layers: Layer[]): number =>
  sum(layers, ({ lines, polygons }) => lines.length + polygons.length);

/** Keeps the first markers, and turns the others into points that can be merged. */
export function limitMarkers<D extends Drawing>(drawing: D, most: number): D {
  const others = Map.groupBy(drawing.markers.slice(most), ({ color }) => color).entries()
    .map(([color, markers]): Layer => {
      const points = markers.map(({ coordinates, properties }) => ({ coordinates, properties }));
      return { look: lookOf(color), points, lines: [], polygons: [] };
    });
  const markers = drawing.markers.slice(0, most);
  return { ...drawing, markers, layers: [...drawing.layers, ...others] };
}

/** Merges neighbours on ever coarser grids, down to `most` points or one for each layer. */
export function mergePoints(layers: Layer[], most: number, firstCell: number): Layer[] {
  for (let cell = firstCell; countPoints(layers) > most && cell < 720; cell *= Math.SQRT2) {
    const cellOf = ({ coordinates: [x, y] }: Part<Position>): number =>
      Math.floor((x + 180) / cell) * 2 ** 26 + Math.floor((y + 90) / cell);
    layers = layers.map((layer) => ({
      ...layer,
      points: Array.from(Map.groupBy(layer.points, cellOf).values(), (group) => {
        const { coordinates, look } = group[0]!;
        if (group.length === 1) return group[0]!;
        return { coordinates, look, count: sum(group, ({ count = 1 }) => count) };
      }),
    }));
  }
  return layers;
}

/** Keeps the lines and polygons that span the most. */
export function keepLargest(layers: Layer[], most: number): Layer[] {
  if (countShapes(layers) <= most) return layers;
  const span = (line: Line): number => {
    const [west, south, east, north] = extentOf(line);
    return Math.hypot(east - west, north - south);
  };
  const ranked = layers.flatMap(({ lines, polygons }) => [
    ...lines.map((part) => ({ part, span: span(part.coordinates) })),
    ...polygons.map((part) => ({ part, span: span(part.coordinates[0]!) })),
  ]).sort((a, b) => b.span - a.span);
  const kept = new Set(ranked.slice(0, most).map(({ part }) => part));
  return layers.map((layer) => ({
    ...layer,
    lines: layer.lines.filter((part) => kept.has(part)),
    polygons: layer.polygons.filter((part) => kept.has(part)),
  }));
}

/** Simplifies ever more coarsely, and at last drops the smallest shapes, until the rest fits. */
export function simplifyUntil(
  layers: Layer[],
  tolerance: number,
  fits: (layers: Layer[]) => boolean,
): { layers: Layer[]; tolerance: number } {
  layers = layers.map((layer) => simplified(layer, tolerance));
  while (!fits(layers) && countShapes(layers) > 0) {
    const vertices = sum(
      layers,
      ({ lines, polygons }) =>
        sum(lines, (part) => part.coordinates.length) +
        sum(polygons, (part) => sum(part.coordinates, (ring) => ring.length)),
    );
    if (vertices > FEWEST_VERTICES * countShapes(layers) && tolerance < 90) {
      // A pass over a great many vertices is slow, and they are far from fitting.
      tolerance *= vertices > 100_000 ? 5 : 1.6;
      layers = layers.map((layer) => simplified(layer, tolerance));
    } else {
      layers = keepLargest(layers, Math.floor(countShapes(layers) * 0.8));
    }
  }
  return { layers, tolerance };
}

function simplified(layer: Layer, tolerance: number): Layer {
  const lines = layer.lines.map((part) => (
    { ...part, coordinates: simplifyLine(part.coordinates, tolerance) }
  ));
  const polygons = layer.polygons.map((part) => {
    const [shell, ...holes] = part.coordinates.map((ring) => simplifyLine(ring, tolerance));
    const outer = shell!.length > 3 ? shell! : sampled(part.coordinates[0]!);
    return { ...part, coordinates: [outer, ...holes.filter((hole) => hole.length > 3)] };
  });
  return { ...layer, lines, polygons };
}

/** A polygon smaller than the tolerance still shows, as four of its corners. */
function sampled(ring: Line): Line {
  return [0, 1, 2, 3, 4].map((quarter) => ring[Math.round((ring.length - 1) * quarter / 4)]!);
}
