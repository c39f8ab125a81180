import { setImmediate as yieldToEvents } from "node:timers/promises";

/** The order of stops as a path between two fixed ends, with no knowledge of maps. */
export interface TourProblem {
  /** `costs[from][to]`, which need not be symmetric. Node 0 comes first, and the last node last. */
  costs: number[][];
  /** Nodes that must come before others. Closed under chaining, and free of cycles. */
  precedence: [earlier: number, later: number][];
}

const ROUNDS_PER_STOP = 900;
const LONGEST_STRETCH = 12;
/** Passing over the best gap now and then keeps the search from rebuilding what it removed. */
const BLINK_RATE = 0.02;
const ROUNDS_BETWEEN_YIELDS = 2_000;

/**
 * Ruin and recreate under simulated annealing: take out a few stretches of neighbouring stops,
 * put each stop back in its cheapest allowed gap, and keep the result if it is not much worse.
 * The same problem always gets the same answer.
 */
export async function solveTour(problem: TourProblem, signal: AbortSignal): Promise<number[]> {
  const { costs } = problem;
  const random = seededRandom();
  const stops = costs.map((_, node) => node).slice(1, -1);
  const recreate = inserter(problem, random);
  const ruin = remover(problem, stops, random);
  const costOf = (path: number[]): number => {
    let total = 0;
    for (let i = 1; i < path.length; i++) total += costs[path[i - 1]!]![path[i]!]!;
    return total;
  };

  let current = recreate([0, costs.length - 1], [...stops]);
  let currentCost = costOf(current);
  let [best, bestCost] = [current, currentCost];
  const hops = current.slice(1).map((node, i) => costs[current[i]!]![node]!).sort((a, b) => a - b);
  const typicalHop = hops[Math.floor(hops.length * 0.6)]!;
  const rounds = stops.length > 1 ? ROUNDS_PER_STOP * stops.length : 0;

  for (let round = 1; round <= rounds; round++) {
    if (round % ROUNDS_BETWEEN_YIELDS === 0) {
      await yieldToEvents().then(() => signal.throwIfAborted());
    }
    const removed = ruin(current);
    const path = recreate(current.filter((node) => !removed.has(node)), [...removed]);
    const cost = costOf(path);
    const temperature = typicalHop * 0.03 ** (round / rounds);
    if (cost < currentCost - temperature * Math.log(random())) {
      [current, currentCost] = [path, cost];
    }
    if (cost < bestCost) [best, bestCost] = [path, cost];
  }
  return best;
}

/** Picks stretches of the path that pass near one random stop. */
function remover(
  { costs, precedence }: TourProblem,
  stops: number[],
  random: () => number,
): (path: number[]) => Set<number> {
  const below = (limit: number): number => Math.floor(random() * limit);
  const neighbours = stops.map((from) => {
    const apart = (to: number): number => Math.min(costs[from]![to]!, costs[to]![from]!);
    return stops.toSorted((a, b) => apart(a) - apart(b));
  });
  return (path) => {
    const removed = new Set<number>();
    let stretches = 1 + below(3);
    for (const node of neighbours[below(stops.length)]!) {
      if (removed.has(node)) continue;
      const length = 1 + below(Math.min(LONGEST_STRETCH, stops.length));
      const first = Math.max(1, path.indexOf(node) - below(length));
      for (let i = first; i < first + length && i < path.length - 1; i++) removed.add(path[i]!);
      if (--stretches === 0) break;
    }
    // A pickup can move far only if its drop-off moves with it.
    if (random() < 0.5) {
      for (const [a, b] of precedence) if (removed.has(a) || removed.has(b)) removed.add(a).add(b);
    }
    return removed;
  };
}

/** Puts nodes into a path, in random order, each where it adds least. */
function inserter(
  { costs, precedence }: TourProblem,
  random: () => number,
): (path: number[], nodes: number[]) => number[] {
  const size = costs.length;
  const flat = Float64Array.from(costs.flat());
  const before = costs.map((_, node) => precedence.filter(([, b]) => b === node).map(([a]) => a));
  const after = costs.map((_, node) => precedence.filter(([a]) => a === node).map(([, b]) => b));
  return (path, nodes) => {
    while (nodes.length > 0) {
      const node = nodes.splice(Math.floor(random() * nodes.length), 1)[0]!;
      let [first, last] = [1, path.length - 1];
      for (const other of before[node]!) first = Math.max(first, path.indexOf(other) + 1);
      for (const other of after[node]!) {
        if (path.includes(other)) last = Math.min(last, path.indexOf(other));
      }
      let [gap, least] = [first, Infinity];
      for (let i = first; i <= last; i++) {
        const from = path[i - 1]! * size, to = path[i]!;
        const added = flat[from + node]! + flat[node * size + to]! - flat[from + to]!;
        if (added < least && random() > BLINK_RATE) {
          gap = i;
          least = added;
        }
      }
      path.splice(gap, 0, node);
    }
    return path;
  };
}

/** Park and Miller's generator, which never returns 0 or 1. */
function seededRandom(): () => number {
  const modulus = 2 ** 31 - 1;
  let state = 1;
  return () => (state = state * 48_271 % modulus) / modulus;
}
