// Clipper works on integers, which is why nearly coincident borders cannot upset it.

import { Clipper64, ClipType, FillRule, isPositive } from "clipper2-ts";
import { type Path64, type PolyPath64, PolyTree64 } from "clipper2-ts";
import { ToolError } from "../errors.ts";
import { extentOf } from "./bbox.ts";
import { checkpoint } from "./checkpoint.ts";
import { worldShifts } from "./contains.ts";
import { hasCrossing } from "./crossings.ts";
import type { Line, Polygon, Position } from "./types.ts";
import { unwrapRing } from "./unwrap.ts";

/** Rings on a grid. They cover whatever they wind round anticlockwise, on balance. */
export type Shape = Path64[];

/** Each crossing takes memory, and n edges can make n² of them. */
const MAX_CROSSINGS = 3_000_000;
const SHAPES_PER_SWEEP = 32;
const MAX_MENDING_PASSES = 4;

function sweep<Out extends Shape | PolyTree64>(
  out: Out,
  type: ClipType,
  subject: Shape,
  mask: Shape = [],
  rule = FillRule.Positive,
): Out {
  checkpoint();
  const clipper = new Clipper64();
  let crossings = 0;
  clipper.preserveCollinear = false;
  clipper.zCallback = () => {
    checkpoint();
    if (++crossings < MAX_CROSSINGS) return;
    throw new ToolError(
      `The edges cross each other over ${MAX_CROSSINGS} times. Check that the vertices are in ` +
        "order, or thin them with simplify_tool.",
    );
  };
  clipper.addSubject(subject);
  clipper.addClip(mask);
  if (!clipper.execute(type, rule, out as Shape)) throw new Error("Clipping failed.");
  return out;
}

export const subtract = (a: Shape, b: Shape): Shape => sweep([], ClipType.Difference, a, b);
export const intersect = (a: Shape, b: Shape): Shape => sweep([], ClipType.Intersection, a, b);

/** Redraws rings that cross or overlap as the outline of what they cover. */
export const outline = (shape: Shape): Shape => sweep([], ClipType.Union, shape);

/** The union, not yet outlined. Neighbours merge first, which sheds most inner edges early. */
export function merge(shapes: Shape[], axis: "x" | "y" = "x"): Shape {
  if (shapes.length <= SHAPES_PER_SWEEP) return shapes.flat();
  const sorted = shapes.filter((shape) => shape.length > 0)
    .sort((a, b) => a[0]![0]![axis] - b[0]![0]![axis]);
  const half = sorted.length >> 1;
  const halves = [sorted.slice(0, half), sorted.slice(half)]
    .flatMap((group) => merge(group, axis === "x" ? "y" : "x"));
  return axis === "y" ? outline(halves) : halves;
}

/** Converts between degrees and the integers of one computation. */
export class Grid {
  readonly #scale: number;

  /** Cells are about 1 cm, and finer for work that measures under `degrees` of 0.01. */
  constructor(degrees: number) {
    this.#scale = 10 ** Math.min(11, Math.max(7, Math.floor(6 - Math.log10(degrees))));
  }

  static fitting(polygons: Polygon[]): Grid {
    return new Grid(polygons.reduce((most, [shell]) => {
      const [west, south, east, north] = extentOf(shell!);
      return Math.max(most, Math.min(east - west, north - south));
    }, 0));
  }

  /** Unwrapped rings as they wind, with whatever lies past 180 brought round to the other side. */
  place(rings: Line[]): Shape {
    return this.#wrap(rings.map((ring) => this.#path(ring)));
  }

  /** A polygon of either winding. Every lobe of a ring that crosses itself is inside it. */
  shape(polygon: Polygon): Shape {
    const [shell, ...holes] = polygon.map(unwrapRing).map((ring) => {
      const path = this.#path(ring);
      return this.#wrap(
        hasCrossing([ring], { touching: true })
          ? sweep([], ClipType.Union, [path], [], FillRule.NonZero)
          : [isPositive(path) ? path : path.reverse()],
      );
    });
    return holes.length > 0 ? subtract(shell!, holes.flat()) : shell!;
  }

  /** Valid polygons, wound and cut at the antimeridian as RFC 7946 asks. */
  polygons(shape: Shape): Polygon[] {
    for (let pass = 1;; pass++) {
      const nested: Path64[][] = [];
      const collect = (parent: PolyPath64): void =>
        childrenOf(parent).forEach((shell) => {
          nested.push([shell, ...childrenOf(shell)].map(({ polygon }) => polygon!));
          childrenOf(shell).forEach(collect);
        });
      collect(sweep(new PolyTree64(), ClipType.Union, shape));
      const polygons = nested.map((paths) => paths.map((path) => this.#ring(path)));
      // Rounding a crossing to the grid can push its edges over a vertex nearby.
      if (pass === MAX_MENDING_PASSES || !hasCrossing(polygons.flat())) return polygons;
      shape = nested.flat();
    }
  }

  #path(ring: Line): Path64 {
    const scale = this.#scale;
    return ring.map((p) => ({ x: Math.round(p[0] * scale), y: Math.round(p[1] * scale) }));
  }

  #wrap(shape: Shape): Shape {
    const edge = 180 * this.#scale;
    if (shape.every((path) => path.every(({ x }) => Math.abs(x) <= edge))) return shape;
    const copies = shape.flatMap((path) =>
      worldShifts(extentOf(path.map(({ x }) => [x / this.#scale, 0])))
        .map((shift) => path.map(({ x, y }) => ({ x: x + shift * this.#scale, y })))
    );
    return intersect(copies, [this.#path([[-180, -91], [180, -91], [180, 91], [-180, 91]])]);
  }

  #ring(path: Path64): Line {
    const ring: Line = [];
    for (let i = 0; i <= path.length; i++) {
      const { x, y } = path[i % path.length]!;
      const [next, last]: [Position, Position?] = [[x / this.#scale, y / this.#scale], ring.at(-1)];
      // An edge over 180 degrees wide would be read as going the other way round the world.
      if (last && Math.abs(next[0] - last[0]) > 180) {
        ring.push([(last[0] + next[0]) / 2, (last[1] + next[1]) / 2]);
      }
      ring.push(next);
    }
    return ring;
  }
}

function childrenOf(parent: PolyPath64): PolyPath64[] {
  return Array.from({ length: parent.count }, (_, i) => parent.child(i));
}
