// Clipper works on integers, which is why nearly coincident borders cannot upset it.

import { area, Clipper64, ClipType, FillRule, isPositive, type Path64 } from "clipper2-ts";
import { ToolError } from "../errors.ts";
import { extentOf } from "./bbox.ts";
import { checkpoint } from "./checkpoint.ts";
import { worldShifts, zoneFinder } from "./contains.ts";
import { hasCrossing, isSimple } from "./crossings.ts";
import type { Line, Polygon, Position } from "./types.ts";
import { unwrapRing } from "./unwrap.ts";

/** Rings on a grid. They cover whatever they wind round anticlockwise, on balance. */
export type Shape = Path64[];

/** Each crossing takes memory, and n edges can make n² of them. */
const MAX_CROSSINGS = 3_000_000;
const SHAPES_PER_SWEEP = 32;
const MAX_MENDING_PASSES = 4;

function sweep(type: ClipType, subject: Shape, mask: Shape = [], rule = FillRule.Positive): Shape {
  const out: Shape = [];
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
  if (!clipper.execute(type, rule, out)) throw new Error("Clipping failed.");
  return out;
}

export const subtract = (a: Shape, b: Shape): Shape => sweep(ClipType.Difference, a, b);
export const intersect = (a: Shape, b: Shape): Shape => sweep(ClipType.Intersection, a, b);

/** Redraws rings that cross or overlap as the outline of what they cover. */
export const outline = (shape: Shape): Shape => sweep(ClipType.Union, shape);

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
    const shape = rings.map((ring) => this.#path(ring));
    return shape.every((path) => this.#isInWorld(path))
      ? shape
      : this.#wrap(shape, FillRule.Positive);
  }

  /** A polygon of either winding. Every lobe of a ring that crosses itself is inside it. */
  shape(polygon: Polygon): Shape {
    const [shell, ...holes] = polygon.map(unwrapRing).map((ring) => {
      const path = this.#path(ring);
      if (!this.#isInWorld(path) || !isSimple(ring)) return this.#wrap([path], FillRule.NonZero);
      return [isPositive(path) ? path : path.reverse()];
    });
    return holes.length > 0 ? subtract(shell!, holes.flat()) : shell!;
  }

  /** Valid polygons, wound and cut at the antimeridian as RFC 7946 asks. */
  polygons(shape: Shape): Polygon[] {
    for (let pass = 1;; pass++) {
      shape = outline(shape).filter((path) => !isSliver(path));
      const polygons = this.trace(shape);
      // Rounding a crossing to the grid can push its edges over a vertex nearby.
      if (pass === MAX_MENDING_PASSES || !hasCrossing(polygons.flat())) return polygons;
    }
  }

  /** A shape that is outlined already, as polygons that are valid to within a cell. */
  trace(shape: Shape): Polygon[] {
    return nest(shape.map((path) => this.#ring(path)), shape.map(area));
  }

  #path(ring: Line): Path64 {
    const scale = this.#scale;
    return ring.map((p) => ({ x: Math.round(p[0] * scale), y: Math.round(p[1] * scale) }));
  }

  #isInWorld(path: Path64): boolean {
    return path.every(({ x }) => Math.abs(x) <= 180 * this.#scale);
  }

  #wrap(shape: Shape, rule: FillRule): Shape {
    const copies = shape.flatMap((path) =>
      worldShifts(extentOf(path.map(({ x }) => [x / this.#scale, 0])))
        .map((shift) => path.map(({ x, y }) => ({ x: x + shift * this.#scale, y })))
    );
    const world = this.#path([[-180, -91], [180, -91], [180, 91], [-180, 91]]);
    return sweep(ClipType.Intersection, copies, [world], rule);
  }

  #ring(path: Path64): Line {
    const ring: Line = [];
    for (let i = 0; i <= path.length; i++) {
      const { x, y } = path[i % path.length]!;
      const next: Position = [x / this.#scale, y / this.#scale];
      const last = ring.at(-1);
      // An edge over 180 degrees wide would be read as going the other way round the world.
      if (last && Math.abs(next[0] - last[0]) > 180) {
        ring.push([(last[0] + next[0]) / 2, (last[1] + next[1]) / 2]);
      }
      ring.push(next);
    }
    return ring;
  }
}

/** Under two cells wide on average: what rounding leaves between two copies of one border. */
function isSliver(path: Path64): boolean {
  const perimeter = path.reduce((total, { x, y }, i) => {
    const next = path[i + 1] ?? path[0]!;
    return total + Math.sqrt((next.x - x) ** 2 + (next.y - y) ** 2);
  }, 0);
  return Math.abs(area(path)) < perimeter;
}

/** Gives each hole to the smallest shell round it. Clipper's own nesting takes quadratic time. */
function nest(rings: Line[], areas: number[]): Polygon[] {
  const shells = rings.map((ring, i) => ({ polygon: [ring], size: areas[i]! }))
    .filter(({ size }) => size > 0).sort((a, b) => a.size - b.size);
  if (shells.length < rings.length) {
    const shellsAt = zoneFinder(shells.map(({ polygon }) => [polygon]));
    rings.forEach((ring, i) => {
      if (areas[i]! >= 0) return;
      const [a, b] = ring as [Position, Position];
      shellsAt([(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]).map((n) => shells[n]!)
        .find(({ size }) => size > -areas[i]!)?.polygon.push(ring);
    });
  }
  return shells.map(({ polygon }) => polygon).reverse();
}
