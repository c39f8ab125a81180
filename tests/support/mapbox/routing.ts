/** Shortest paths over the road network. Every navigation API answers from here. */
import { between, type Point, type Position, project, round, toPoint } from "./plane.ts";
import { type Node, type Segment, type Snap, snap } from "./roads.ts";

export type Profile = "driving" | "driving-traffic" | "walking" | "cycling";

export interface Costing {
  profile: Profile;
  /** Minimise distance in place of time. */
  shortest?: boolean;
  exclude?: string[];
  excludePoints?: Position[];
  height?: number;
  walkingSpeed?: number;
  /** Segments that an alternative route should rather not share. */
  taken?: Set<Segment>;
}

/** All or part of a segment, in the direction of travel. */
export interface Hop {
  segment: Segment;
  from: Point;
  to: Point;
  distance: number;
  duration: number;
}

/** The totals of a way from the source, and its last hop. */
export interface Path {
  weight: number;
  distance: number;
  duration: number;
  before?: Path;
  segment?: Segment;
  /** Shares of the segment. */
  from: number;
  to: number;
}

/** Exclusions are best effort: a road that breaks one is taken only when there is no other. */
const LAST_RESORT = 1e7;
const START: Path = { weight: 0, distance: 0, duration: 0, from: 0, to: 0 };

const pointOn = ({ a, b }: Segment, share: number) => between(a.point, b.point, share);

export const byCar = (profile: Profile) => profile.startsWith("driving");

/** In metres a second. */
export function speedOn({ road }: Segment, { profile, walkingSpeed = 1.42 }: Costing): number {
  if (road.kind === "ferry" || profile === "driving") return road.speed / 3.6;
  if (profile === "driving-traffic") return road.speed / 3.6 / (road.incident ? 1.8 : 1.1);
  return profile === "walking" ? walkingSpeed : 4.5;
}

/** The notification subtype of the rule that using this segment breaks, if any. */
export function brokenRule({ road, a, b }: Segment, costing: Costing): string | undefined {
  if (road.kind && costing.exclude?.includes(road.kind)) return road.kind;
  if (road.maxHeight && (costing.height ?? 0) > road.maxHeight) return "maxHeight";
  if (costing.excludePoints?.some((p) => project(toPoint(p), a.point, b.point).gap < 20)) {
    return "pointExclusion";
  }
}

/** Dijkstra's search from one spot, taken only as far as each question needs. */
export class Search {
  readonly #settled = new Map<Node, Path>();
  /** Heaviest first. */
  readonly #frontier: { node: Node; path: Path }[] = [];

  constructor(readonly source: Snap, readonly costing: Costing) {
    this.#leave(START, source.segment, source.share);
  }

  to({ segment, share }: Snap): Path | undefined {
    let best = segment === this.source.segment
      ? this.#extend(START, segment, this.source.share, share)
      : undefined;
    const ends = [segment.a, segment.b];
    this.#settleWhile((weight) =>
      weight < (best?.weight ?? Infinity) && !ends.every((node) => this.#settled.has(node))
    );
    for (const [end, node] of ends.entries()) {
      const reached = this.#settled.get(node);
      const path = reached && this.#extend(reached, segment, end, share);
      if (path && path.weight < (best?.weight ?? Infinity)) best = path;
    }
    return best;
  }

  /** Every stretch of road that can be covered within a weight. */
  reach(limit: number): [Point, Point][] {
    this.#settleWhile((weight) => weight <= limit);
    const stretches: [Point, Point][] = [];
    const cover = (start: Path, segment: Segment, from: number, to: number) => {
      const path = this.#extend(start, segment, from, to);
      if (!path || path === start || start.weight > limit) return;
      const share = Math.min(1, (limit - start.weight) / (path.weight - start.weight));
      stretches.push([pointOn(segment, from), pointOn(segment, from + (to - from) * share)]);
    };
    for (const end of [0, 1]) cover(START, this.source.segment, this.source.share, end);
    for (const [node, path] of this.#settled) {
      for (const s of node.segments) cover(path, s, s.a === node ? 0 : 1, s.a === node ? 1 : 0);
    }
    return stretches;
  }

  #settleWhile(wanted: (weight: number) => boolean) {
    while (this.#frontier.length > 0 && wanted(this.#frontier.at(-1)!.path.weight)) {
      const { node, path } = this.#frontier.pop()!;
      if (this.#settled.has(node)) continue;
      this.#settled.set(node, path);
      for (const segment of node.segments) this.#leave(path, segment, segment.a === node ? 0 : 1);
    }
  }

  #leave(start: Path, segment: Segment, share: number) {
    for (let end = 0; end <= 1; end++) {
      const node = end ? segment.b : segment.a;
      const path = !this.#settled.has(node) && this.#extend(start, segment, share, end);
      if (!path) continue;
      let at = this.#frontier.length;
      for (; at > 0 && this.#frontier[at - 1]!.path.weight < path.weight; at--);
      this.#frontier.splice(at, 0, { node, path });
    }
  }

  #extend(before: Path, segment: Segment, from: number, to: number): Path | undefined {
    const { costing } = this;
    if (from === to) return before;
    if (to < from && segment.road.oneWay && byCar(costing.profile)) return undefined;
    const distance = segment.length * Math.abs(to - from);
    const duration = distance / speedOn(segment, costing);
    const weight = (costing.shortest ? distance : duration) *
      (costing.taken?.has(segment) ? 1.4 : 1);
    return {
      weight: before.weight + weight + (brokenRule(segment, costing) ? LAST_RESORT : 0),
      distance: before.distance + distance,
      duration: before.duration + duration,
      before,
      segment,
      from,
      to,
    };
  }
}

const searches = new Map<string, Search>();

/** A search shared by everyone who asks from the same spot in the same way. */
export function searchFrom(source: Snap, costing: Costing): Search {
  if (costing.taken) return new Search(source, costing);
  const key = JSON.stringify([source.point, costing]);
  if (searches.size > 250) searches.delete(searches.keys().next().value!);
  if (!searches.has(key)) searches.set(key, new Search(source, costing));
  return searches.get(key)!;
}

export function hopsOf(path: Path): Hop[] {
  const hops: Hop[] = [];
  for (let at = path; at.segment; at = at.before!) {
    const { segment, from, to, before } = at;
    hops.push({
      segment,
      from: pointOn(segment, from),
      to: pointOn(segment, to),
      distance: at.distance - before!.distance,
      duration: at.duration - before!.duration,
    });
  }
  return hops.reverse();
}

export const lineOf = (start: Point, hops: Hop[]): Point[] =>
  hops.length > 0 ? [start, ...hops.map((hop) => hop.to)] : [start, start];

/** The fastest way between two positions, or null off the network or where there is none. */
export function journey(from: Position, to: Position, profile: Profile) {
  const [start, end] = [snap(from), snap(to)];
  const path = start && end && searchFrom(start, { profile }).to(end);
  return path ? { start, path } : null;
}

export function travel(from: Position, to: Position, profile: Profile = "driving") {
  const path = journey(from, to, profile)?.path;
  return path ? { duration: round(path.duration), distance: round(path.distance) } : null;
}
