import Flatbush from "flatbush";
import { ToolError } from "../errors.ts";
import { extentOf } from "./bbox.ts";
import { checkpoint } from "./checkpoint.ts";
import type { Box, Line, Polygon, Position } from "./types.ts";
import { unwrapRing } from "./unwrap.ts";

/** Degrees, about 0.1 µm: what rounding may put between an edge and a point that is on it. */
const ON_EDGE = 1e-12;
const MAX_MATCHES = 2_000_000;

type Place = "inside" | "edge" | "outside";

/** Finds which of the boxes meet a given one. */
export function indexBoxes(boxes: Box[]): (...box: Box) => number[] {
  if (boxes.length === 0) return () => [];
  const index = new Flatbush(boxes.length);
  for (const box of boxes) index.add(...box);
  index.finish();
  return (west, south, east, north) => index.search(west, south, east, north);
}

/** Places points against a plane ring. Build it once for many points. */
export function ringLocator(ring: Line): (x: number, y: number) => Place {
  // Edges are filed under bands of latitude, each as high as the mean edge.
  const [west, south, east, north] = extentOf(ring);
  let climb = 0;
  for (let i = 1; i < ring.length; i++) climb += Math.abs(ring[i]![1] - ring[i - 1]![1]);
  const bandOf = (y: number): number => Math.floor((y - south) / climb * ring.length) || 0;
  const bands = Array.from({ length: bandOf(north) + 1 }, (): number[] => []);
  // Each band has 32 cells, and a bit for each that an edge may touch.
  const cellOf = (x: number): number =>
    Math.max(0, Math.min(31, Math.floor((x - west) / (east - west) * 32) || 0));
  const touched = new Int32Array(bands.length);
  for (let i = 1; i < ring.length; i++) {
    const a = ring[i - 1]!, b = ring[i]!;
    const cells = -1 << cellOf(Math.min(a[0], b[0]) - ON_EDGE) &
      -1 >>> 31 - cellOf(Math.max(a[0], b[0]) + ON_EDGE);
    const last = bandOf(Math.max(a[1], b[1]));
    for (let band = bandOf(Math.min(a[1], b[1])); band <= last; band++) {
      bands[band]!.push(a[0], a[1], b[0], b[1]);
      touched[band]! |= cells;
    }
  }

  // One answer holds for the whole of a cell that no edge touches.
  const known = new Map<number, Place>();
  return (x, y) => {
    if (y < south || y > north) return "outside";
    const band = bandOf(y), cell = cellOf(x);
    const cast = (): Place => castRay(bands[band]!, x, y);
    return touched[band]! & 1 << cell ? cast() : known.getOrInsertComputed(band * 32 + cell, cast);
  };
}

/** Counts the edges, each four numbers, that a ray to the east crosses. */
function castRay(edges: number[], x: number, y: number): Place {
  let winding = 0;
  for (let i = 0; i < edges.length; i += 4) {
    const ax = edges[i]!, ay = edges[i + 1]!, bx = edges[i + 2]!, by = edges[i + 3]!;
    if ((ay - y) * (by - y) > 0) continue;
    if (ay === by) {
      if ((ax - x) * (bx - x) <= 0) return "edge";
      continue;
    }
    const ahead = ax + (y - ay) / (by - ay) * (bx - ax) - x;
    if (Math.abs(ahead) <= ON_EDGE) return "edge";
    if (ahead > 0 && ay > y !== by > y) winding += Math.sign(by - ay);
  }
  return winding ? "inside" : "outside";
}

/** The multiples of 360 that bring some of an unwrapped box into the range -180 to 180. */
export function worldShifts([west, , east]: Box): number[] {
  const shifts = [];
  for (let turn = Math.ceil((-180 - east) / 360); west + turn * 360 <= 180; turn++) {
    shifts.push(turn * 360);
  }
  return shifts;
}

/** Finds the zones that hold a point, in order. A point on a border is inside. */
export function zoneFinder(zones: Polygon[][]): (point: Position) => number[] {
  const boxes: Box[] = [];
  const rings: { zone: number; shell: number; isHole: boolean; at(point: Position): Place }[] = [];
  let shell = 0;
  zones.forEach((polygons, zone) => {
    for (const polygon of polygons) {
      shell++;
      polygon.map(unwrapRing).forEach((ring, i) => {
        const box = extentOf(ring);
        let locate: ReturnType<typeof ringLocator> | undefined;
        for (const shift of worldShifts(box)) {
          boxes.push([box[0] + shift - ON_EDGE, box[1], box[2] + shift + ON_EDGE, box[3]]);
          const at = (point: Position) =>
            (locate ??= ringLocator(ring))(point[0] - shift, point[1]);
          rings.push({ zone, shell, isHole: i > 0, at });
        }
      });
    }
  });
  const search = indexBoxes(boxes);

  return (point) => {
    const found: number[] = [];
    let excluded = 0;
    // Backwards, so that a polygon's holes come before its shell.
    for (const i of search(point[0], point[1], point[0], point[1]).sort((a, b) => b - a)) {
      const ring = rings[i]!;
      if (ring.shell === excluded || ring.zone === found.at(-1)) continue;
      const place = ring.at(point);
      if (ring.isHole && place === "inside") excluded = ring.shell;
      if (!ring.isHole && place !== "outside") found.push(ring.zone);
    }
    return found.reverse();
  };
}

/** A test of whether any of the polygons holds a point. Build it once for many points. */
export function containment(polygons: Polygon[]): (point: Position) => boolean {
  const zonesAt = zoneFinder([polygons]);
  return (point) => zonesAt(point).length > 0;
}

/** The indexes of the points that each zone holds. */
export function pointsByZone(points: Position[], zones: Polygon[][]): number[][] {
  const zonesAt = zoneFinder(zones);
  const members = zones.map((): number[] => []);
  let matches = 0;
  points.forEach((point, index) => {
    checkpoint();
    for (const zone of zonesAt(point)) {
      members[zone]!.push(index);
      if (++matches <= MAX_MATCHES) continue;
      throw new ToolError(
        `Points fall in zones over ${MAX_MATCHES} times. Merge the zones with union_tool first.`,
      );
    }
  });
  return members;
}
