import { ToolError } from "../errors.ts";
import { extentOf } from "./bbox.ts";
import { Grid, merge, outline, type Shape, subtract } from "./grid.ts";
import { cornersOf, densify, METRES_PER_DEGREE, offsetCurve, toleranceFor } from "./offset.ts";
import { cover, mend, type Regions, regions } from "./overlay.ts";
import type { Parts } from "./parts.ts";
import { simplifyLine } from "./simplify.ts";
import type { Line, Polygon } from "./types.ts";
import { unwrapLine } from "./unwrap.ts";

const MAX_RESULT_VERTICES = 2_000_000;

/** A track that laps itself is drawn in stretches, which merge far faster than they untangle. */
const EDGES_PER_STRETCH = 128;

/** The ground within so many metres of each feature. A negative distance shrinks polygons. */
export function buffer(features: Parts[], metres: number): Regions {
  const pen = new Pen(Math.abs(metres));
  return regions(features.map(({ points, lines, polygons }) => {
    const { grid } = pen;
    if (metres < 0) return grid.polygons(pen.shrink(grid.polygons(cover(grid, polygons))));
    return grid.polygons(merge([
      ...points.map((point) => pen.blot([point])),
      ...lines.flatMap((line) => pen.stroke(unwrapLine(densify(line, "arcs", pen.tolerance)))),
      ...mend(polygons).flatMap((polygon) => pen.grow(polygon)),
    ]));
  }));
}

/** Draws with a round nib of the buffer's radius. */
class Pen {
  readonly grid: Grid;
  readonly tolerance: number;
  #vertices = 0;

  constructor(private readonly radius: number) {
    this.grid = new Grid(10 * radius / METRES_PER_DEGREE);
    this.tolerance = toleranceFor(radius);
  }

  /** Round a point or one short edge. The curve is simple, so it may circle a pole. */
  blot(ends: Line): Shape {
    return this.grid.shape([this.#curve(cornersOf([...ends, ends[0]!], this.radius), this.radius)]);
  }

  stroke(line: Line): Shape[] {
    const path = this.#even(line);
    const shapes: Shape[] = [];
    for (let from = 0; from < path.length - 1; from += EDGES_PER_STRETCH) {
      const stretch = path.slice(from, from + EDGES_PER_STRETCH + 1);
      if (this.#reachesPole(stretch)) {
        stretch.slice(1).forEach((end, i) => shapes.push(this.blot([stretch[i]!, end])));
      } else {
        const corners = cornersOf([...stretch, ...stretch.toReversed()], this.radius);
        shapes.push(this.grid.place([unwrapLine(this.#curve(corners, this.radius))]));
      }
    }
    return shapes;
  }

  grow(polygon: Polygon): Shape[] {
    if (this.#reachesPole(polygon[0]!)) {
      return [this.grid.place(polygon), ...borders(polygon).flatMap((line) => this.stroke(line))];
    }
    return [this.#offset(polygon, this.radius)];
  }

  shrink(polygons: Polygon[]): Shape {
    const rings = polygons.flat();
    if (rings.some((ring) => this.#reachesPole(ring) || ring.some(([x]) => Math.abs(x) === 180))) {
      const edge = merge(borders(rings).flatMap((line) => this.stroke(line)));
      return subtract(this.grid.place(rings), edge);
    }
    // Each is outlined alone, since one that vanishes leaves a winding that would eat the others.
    return polygons.flatMap((polygon) => outline(this.#offset(polygon, -this.radius)));
  }

  #offset(polygon: Polygon, metres: number): Shape {
    return this.grid.place(polygon.flatMap((ring, i) => {
      const corners = cornersOf(this.#even(ring), metres);
      const [, south, , north] = extentOf(corners);
      // A ring that closes up must be left out, or its curve would come back inside out.
      const closesUp = i > 0 === metres > 0 &&
        (north - south) * METRES_PER_DEGREE <= 2 * this.radius;
      return closesUp ? [] : [unwrapLine(this.#curve(corners, metres))];
    }));
  }

  #curve(corners: Line, metres: number): Line {
    const curve = offsetCurve(corners, metres);
    if ((this.#vertices += curve.length) <= MAX_RESULT_VERTICES) return curve;
    throw new ToolError(
      `The buffer needs over ${MAX_RESULT_VERTICES} vertices. Buffer fewer features at a time, ` +
        "or thin them with simplify_tool.",
    );
  }

  /** No more vertices than show at this radius, and no edge long enough to bend. */
  #even(line: Line): Line {
    const thinned = simplifyLine(line, this.tolerance / METRES_PER_DEGREE);
    return densify(thinned, "straight", this.tolerance);
  }

  #reachesPole(line: Line): boolean {
    const [, south, , north] = extentOf(line);
    return Math.max(north, -south) + 1.1 * this.radius / METRES_PER_DEGREE >= 90;
  }
}

/** The rings less the edges that only the map has: along a pole, or a cut at the antimeridian. */
function borders(rings: Line[]): Line[] {
  const lines: Line[] = [];
  const cutEnds: number[] = [];
  for (const ring of rings) {
    lines.push([ring[0]!]);
    ring.slice(1).forEach((end, i) => {
      const start = ring[i]!;
      const isCut = Math.abs(end[0]) === 180 && end[0] === start[0];
      if (isCut) cutEnds.push(start[1], end[1]);
      if (isCut || (Math.abs(end[1]) === 90 && end[1] === start[1])) lines.push([]);
      lines.at(-1)!.push(end);
    });
  }
  // Where both sides of the antimeridian have an edge, they cancel. What is left is a real border.
  cutEnds.sort((a, b) => a - b);
  for (let i = 0; i < cutEnds.length; i += 2) {
    if (cutEnds[i + 1]! - cutEnds[i]! > 1e-6) {
      lines.push([[180, cutEnds[i]!], [180, cutEnds[i + 1]!]]);
    }
  }
  return lines.filter((line) => line.length > 1);
}
