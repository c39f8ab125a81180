/** What the best tour costs, by means that share nothing with the solver. */
import { doors, pairs, range, seconds, sum } from "./support.ts";

/**
 * The quickest round trips by car through `count` of the town's addresses, from the `first`.
 * OR-Tools' CP-SAT solver proved each optimal on the matrix that `townCosts` gives.
 */
export const TOWN_OPTIMA = [
  { first: 0, count: 30, seconds: 3911.8 },
  { first: 0, count: 50, seconds: 5368.5 },
  { first: 50, count: 50, seconds: 5644.3 },
  { first: 0, count: 100, seconds: 7478.7 },
  { first: 100, count: 100, seconds: 7546.0 },
  { first: 200, count: 100, seconds: 7207.8 },
  { first: 0, count: 200, seconds: 10213.5 },
];

/** A round trip as a path that ends at a copy of its start. */
export function townCosts({ first, count }) {
  const stops = [...doors(count, first), ...doors(1, first)];
  return stops.map((from) => stops.map((to) => seconds(from, to)));
}

export const pathCost = (costs: number[][], path: number[]) =>
  sum(pairs(path), ([from, to]) => costs[from][to]);

/** Held and Karp's exact method. `start` and `end` are optional, and `loop` needs a start. */
export function exactCost(costs: number[][], { start, end, loop, precedence = [] }) {
  const size = costs.length;
  const needs = range(size).map((stop) => stop === end ? 2 ** size - 1 - 2 ** stop : 0);
  for (const [earlier, later] of precedence) needs[later] |= 1 << earlier;
  const best = new Float64Array(size << size).fill(Infinity);
  for (const stop of start === undefined ? range(size) : [start]) {
    if (!needs[stop]) best[(size << stop) + stop] = 0;
  }
  for (let seen = 1; seen < 1 << size; seen++) {
    for (let last = 0; last < size; last++) {
      const sofar = best[seen * size + last];
      for (let next = 0; next < size && sofar < Infinity; next++) {
        if (seen & 1 << next || needs[next] & ~seen) continue;
        const state = (seen | 1 << next) * size + next;
        best[state] = Math.min(best[state], sofar + costs[last][next]);
      }
    }
  }
  return Math.min(...best.slice(-size).map((cost, last) => cost + (loop ? costs[last][start] : 0)));
}
