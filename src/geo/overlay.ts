import { getBoundsPaths, type Point64 } from "clipper2-ts";
import { areaOf } from "./area.ts";
import { isSimple } from "./crossings.ts";
import { Grid, intersect, merge, type Shape, subtract } from "./grid.ts";
import type { Polygon } from "./types.ts";
import { sweptArea, unwrapRing } from "./unwrap.ts";

/** Valid polygons that do not overlap, and their area in square metres. */
export interface Region {
  polygons: Polygon[];
  area: number;
}

/** A result for each feature, and all of those as one. */
export interface Regions {
  each: Region[];
  /** Absent where there is only one. */
  whole?: Region;
}

export function region(polygons: Polygon[]): Region {
  return { polygons, area: areaOf(polygons) };
}

export function regions(each: Polygon[][]): Regions {
  return { each: each.map(region), whole: each.length > 1 ? union(each.flat()) : undefined };
}

export function cover(grid: Grid, polygons: Polygon[]): Shape {
  return merge(polygons.map((polygon) => grid.shape(polygon)));
}

export function union(polygons: Polygon[]): Region {
  const grid = Grid.fitting(polygons);
  return region(grid.polygons(cover(grid, polygons)));
}

/** The same ground, unwrapped, anticlockwise and with no overlap. A lone ring is not rounded. */
export function mend(polygons: Polygon[]): Polygon[] {
  if (polygons.length !== 1) return polygons.length > 0 ? union(polygons).polygons : [];
  const polygon = polygons[0]!, ring = unwrapRing(polygon[0]!);
  if (polygon.length === 1 && isSimple(ring)) {
    return [[sweptArea(ring) > 0 ? ring.toReversed() : ring]];
  }
  const grid = Grid.fitting(polygons);
  return grid.trace(grid.shape(polygon));
}

/** Square metres of each feature, and of the ground that any of them covers. */
export function areas(features: Polygon[][]): { each: number[]; whole: number } {
  const each = features.map((polygons) => areaOf(mend(polygons)));
  return { each, whole: each.length > 1 ? union(features.flat()).area : each[0]! };
}

/** The part of each feature that is inside the mask, or outside it. */
export function clip(features: Polygon[][], mask: Polygon[], keep: "inside" | "outside"): Regions {
  const grid = Grid.fitting([...features.flat(), ...mask]);
  const cutter = cover(grid, mask);
  const cut = keep === "inside" ? intersect : subtract;
  return regions(features.map((polygons) => {
    const shape = cover(grid, polygons);
    return grid.polygons(cut(shape, detailNear(shape, cutter)));
  }));
}

/** The mask without its detail far from the shape, so that many small shapes cut quickly. */
function detailNear(shape: Shape, mask: Shape): Shape {
  const { left, right, top, bottom } = getBoundsPaths(shape);
  const sector = ({ x, y }: Point64) =>
    (x < left ? 1 : x > right ? 2 : 0) + (y < top ? 3 : y > bottom ? 6 : 0);
  return mask.map((path) =>
    path.filter((point, i) => {
      const here = sector(point);
      return !here || here !== sector(path.at(i - 1)!) || here !== sector(path[i + 1] ?? path[0]!);
    })
  );
}
