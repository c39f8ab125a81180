/** The road network: straight segments between nodes, and snapping to them. */
import {
  between,
  metres,
  pairs,
  type Point,
  type Position,
  project,
  range,
  sortBy,
  toPoint,
  toPosition,
} from "./plane.ts";

export interface Road {
  name: string;
  /** By car, in km/h. */
  speed: number;
  /** Cars may only follow the order of its points. */
  oneWay?: boolean;
  /** The `exclude` value that avoids it. */
  kind?: "toll" | "ferry" | "motorway" | "unpaved";
  maxHeight?: number;
  incident?: boolean;
}

export interface Node {
  point: Point;
  segments: Segment[];
}

export interface Segment {
  road: Road;
  a: Node;
  b: Node;
  length: number;
}

/** A spot on a segment, `gap` metres from the position that was asked for. */
export interface Snap {
  segment: Segment;
  share: number;
  point: Point;
  gap: number;
}

export const BLOCK = 200;
export const EDGE = 3000;
/** The river runs north to south between these two avenues. */
export const RIVER = { west: 200, east: 400 };
const SNAP_LIMIT = 10_000;

const named = (names: string, suffix: string) => names.split(/\s+/).map((n) => `${n} ${suffix}`);

/** West to east. */
export const AVENUES = named(
  `Amber Baker Carver Draper Emerson Franklin Glover Hudson Irving Jasper Kepler Lincoln Mercer
  Newton Oxford Central Quay Riverside Sawyer Tanner Union Vernon Weaver Yardley Zephyr Armory
  Brewer Chandler Dover Euclid Fulton`,
  "Avenue",
);

/** South to north. */
export const STREETS = named(
  `Harbor Acacia Birch Cedar Dogwood Elm Fir Ginkgo Hazel Ivy Juniper Laurel Maple Nutmeg Oak Main
  Pine Quince Rowan Spruce Tamarack Walnut Willow Aspen Beech Chestnut Cypress Hickory Magnolia
  Poplar Sycamore`,
  "Street",
);

const BRIDGES = new Map<number, Road>([
  [-2600, { name: "Harbor Bridge", speed: 30 }],
  [-1200, { name: "Crown Bridge", speed: 50, kind: "toll" }],
  [1400, { name: "Mill Bridge", speed: 30 }],
]);

export const segments: Segment[] = [];
const nodes = new Map<string, Node>();

function nodeAt(point: Point): Node {
  const key = point.join();
  if (!nodes.has(key)) nodes.set(key, { point, segments: [] });
  return nodes.get(key)!;
}

/** Adds a road, joined to any other that shares one of its points, and returns its far end. */
function lay(road: Road, ...points: Point[]): Point {
  for (const [a, b] of pairs(points.map(nodeAt))) {
    const segment = { road, a, b, length: metres(toPosition(a.point), toPosition(b.point)) };
    for (const list of [segments, a.segments, b.segments]) list.push(segment);
  }
  return points.at(-1)!;
}

const offsets = range(STREETS.length).map((i) => i * BLOCK - EDGE);
for (const [i, offset] of offsets.entries()) {
  // Speeds differ a little so that the fastest way through the grid is rarely a tie.
  const speed = offset === 0 ? 45 : 28 + (i * 7 % 31) / 8;
  lay({ name: AVENUES[i]!, speed }, ...offsets.map((north): Point => [offset, north]));

  const name = STREETS[i]!;
  const oneWay = Math.abs(offset) <= 1000 && i % 2 === 0;
  const eastward = offsets.map((east): Point => [east, offset]);
  for (const [a, b] of pairs(i % 4 === 0 ? eastward.reverse() : eastward)) {
    const west = Math.min(a[0], b[0]);
    const road = west === RIVER.west
      ? BRIDGES.get(offset)
      : { name, speed, oneWay, incident: offset === 0 && west === -2000 };
    if (road) lay(road, a, b);
  }
}

/** A vertex every 100 m, swinging some 38 km to either side of the straight line. */
const highway: Point[] = [[EDGE, 0]];
for (let east = 0; east < 420_000;) {
  const north = (x: number) =>
    38_000 * Math.sin(3 * Math.PI * x / 420_000) + 700 * Math.sin(Math.PI * x / 7000) +
    60 * Math.sin(Math.PI * x / 600);
  east += 100 / Math.hypot(1, north(east + 1) - north(east));
  highway.push([EDGE + east, north(east)]);
}
const highwayEnd = lay({ name: "Prairie Highway", speed: 100, kind: "motorway" }, ...highway);
const beyond = (east: number, north = 0): Point => [highwayEnd[0] + east, highwayEnd[1] + north];
lay({ name: "Depot Road", speed: 30 }, beyond(600, -600), beyond(600), beyond(600, 600));
lay({ name: "Market Road", speed: 40 }, highwayEnd, beyond(600), beyond(1200));

const pier = lay({ name: "Gull Island Ferry", speed: 18, kind: "ferry" }, [0, -EDGE], [0, -7000]);

/** Where the roads that leave the grid end. */
export const ends = {
  farTown: beyond(600),
  island: lay({ name: "Lighthouse Road", speed: 30 }, pier, [600, -7200]),
  islet: lay({ name: "Seal Rock Road", speed: 30 }, [-4400, -8000], [-4000, -8000]),
  quarry: lay({ name: "Quarry Lane", speed: 30, maxHeight: 3 }, [-EDGE, 1000], [-3800, 1000]),
  lookout: lay({ name: "Lookout Toll Road", speed: 60, kind: "toll" }, [-1000, EDGE], [
    -1000,
    4500,
  ]),
};

/** Side roads off the highway, 0.5 to 12 minutes there and back. */
export const spurs = range(40).map((i) => {
  const at = Math.floor((i + 0.5) / 40 * highway.length);
  const [start, next] = [highway[at]!, highway[at + 1]!];
  const across: Point = [start[0] - (next[1] - start[1]), start[1] + (next[0] - start[0])];
  const length = [150, 400, 900, 250, 1800, 600, 3600][i % 7]! * (i % 2 ? 1 : -1);
  const name = `Exit ${i + 1} Road`;
  return { name, end: lay({ name, speed: 36 }, start, between(start, across, length / 100)) };
});

/** Long tracks from the highway's widest bends back to the straight line between the towns. */
export const tracks = [0.13, 0.2, 0.47, 0.53, 0.8, 0.87].map((share, i) => {
  const start = highway[Math.floor(share * highway.length)]!;
  const name = `Ranch ${i + 1} Track`;
  return { name, end: lay({ name, speed: 30, kind: "unpaved" }, start, [start[0], 300]) };
});

/** The nearest spot of every segment within `radius` metres, nearest first. Ferries have none. */
export function snapsWithin(position: Position, radius: number): Snap[] {
  const p = toPoint(position);
  const found: Snap[] = [];
  for (const segment of segments) {
    const { a, b, length, road } = segment;
    const reach = radius + 2 * length;
    if (Math.abs(a.point[0] - p[0]) > reach || Math.abs(a.point[1] - p[1]) > reach) continue;
    const { share, gap } = project(p, a.point, b.point);
    if (gap > radius || road.kind === "ferry") continue;
    // Rounded coordinates must not move a junction onto one of its one-way streets.
    const settled = Math.min(share, 1 - share) * length < 0.5 ? Math.round(share) : share;
    found.push({ segment, share: settled, point: between(a.point, b.point, settled), gap });
  }
  return sortBy(found, (snap) => snap.gap);
}

export function snap(position: Position, radius = SNAP_LIMIT): Snap | undefined {
  return snapsWithin(position, Math.min(radius, BLOCK))[0] ??
    snapsWithin(position, Math.min(radius, SNAP_LIMIT))[0];
}
