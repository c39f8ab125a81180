import { setImmediate as yieldToEvents } from "node:timers/promises";

/** The order of stops as a path between two fixed ends, with no knowledge of maps. */
export interface TourProblem {
  /** `costs[from][to]`, which need not be symmetric. Node 0 comes first, and the last node last. */
  costs: number[][];
  /** Nodes that must come before others. Closed under chaining, and free of cycles. */
  precedence: [earlier: number, later: number][];
}

/** Returns a number between 0 and 1, and never either. */
type Random = () => number;

const ROUNDS_PER_STOP = 1_000;
const LONGEST_STRETCH = 12;
/** Passing over the best gap now and then keeps the search from rebuilding what it removed. */
const BLINK_RATE = 0.02;
/** Small changes alone never turn a whole loop around, so some rounds start by doing that. */
const REVERSAL_RATE = 0.25;
const ROUNDS_BETWEEN_YIELDS = 500;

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
      await yieldToEvents();
      signal.throwIfAborted();
    }
    const path = recreate(...ruin(current));
    const cost = costOf(path);
    const temperature = 1.5 * typicalHop * 0.05 ** (round / rounds);
    if (cost < currentCost - temperature * Math.log(random())) {
      [current, currentCost] = [path, cost];
    }
    if (cost < bestCost) [best, bestCost] = [path, cost];
  }
  return best;
}

/** Takes out stretches of the path that pass near one random stop. */
function remover(
  { costs, precedence }: TourProblem,
  stops: number[],
  random: Random,
): (path: number[]) => [kept: number[], removed: number[]] {
  const below = (limit: number): number => Math.floor(random() * limit);
  const neighbours = stops.map((from) => {
    const apart = (to: number): number => Math.min(costs[from]![to]!, costs[to]![from]!);
    return stops.toSorted((a, b) => apart(a) - apart(b));
  });
  const partners = costs.map((): number[] => []);
  for (const [a, b] of precedence) {
    partners[a]!.push(b);
    partners[b]!.push(a);
  }
  const isOut = new Uint8Array(costs.length);

  return (path) => {
    isOut.fill(0);
    const nearby = neighbours[below(stops.length)]!;
    if (precedence.length === 0 && random() < REVERSAL_RATE) {
      const ends = [nearby[0]!, nearby[below(Math.min(LONGEST_STRETCH, stops.length))]!];
      path = reverseBetween(path, ends);
      for (const end of ends) isOut[end] = 1;
    }
    // A pickup can move far only if its drop-off moves with it.
    const inPairs = random() < 0.5;
    let stretches = 1 + below(3);
    for (const near of nearby) {
      if (isOut[near]) continue;
      const length = 1 + below(Math.min(LONGEST_STRETCH, stops.length));
      const first = Math.max(1, path.indexOf(near) - below(length));
      for (const node of path.slice(first, Math.min(first + length, path.length - 1))) {
        const tied = partners[node]!;
        isOut[node] = 1;
        if (inPairs && tied.length > 0) isOut[tied[below(tied.length)]!] = 1;
      }
      if (--stretches === 0) break;
    }
    const kept: number[] = [], removed: number[] = [];
    for (const node of path) (isOut[node] ? removed : kept).push(node);
    return [kept, removed];
  };
}

function reverseBetween(path: number[], ends: number[]): number[] {
  const places = ends.map((node) => path.indexOf(node));
  const [from, to] = [Math.min(...places), Math.max(...places)];
  return path.slice(0, from).concat(path.slice(from, to).reverse(), path.slice(to));
}

/** Puts nodes into a path, in random order, each where it adds least. */
function inserter(
  { costs, precedence }: TourProblem,
  random: Random,
): (path: number[], nodes: number[]) => number[] {
  const size = costs.length;
  const flat = Float64Array.from(costs.flat());
  const precedes = new Uint8Array(size * size);
  for (const [earlier, later] of precedence) precedes[earlier * size + later] = 1;
  const tied = new Set(precedence.flat());

  return (path, nodes) => {
    while (nodes.length > 0) {
      const pick = Math.floor(random() * nodes.length);
      const node = nodes[pick]!;
      nodes[pick] = nodes.at(-1)!;
      nodes.pop();

      let first = 1, last = path.length - 1;
      for (let i = tied.has(node) ? 1 : last; i < last; i++) {
        if (precedes[path[i]! * size + node]) first = i + 1;
        if (precedes[node * size + path[i]!]) last = i;
      }
      let gap = first, least = Infinity;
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

/** Marsaglia's xorshift. */
function seededRandom(): Random {
  const state = Uint32Array.of(2_463_534_242);
  return () => {
    state[0]! ^= state[0]! << 13;
    state[0]! ^= state[0]! >>> 17;
    state[0]! ^= state[0]! << 5;
    return state[0]! / 2 ** 32;
  };
}
