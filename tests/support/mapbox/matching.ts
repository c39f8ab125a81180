import * as is from "./checks.ts";
import { check, type Endpoint, numbers, type Rules } from "./checks.ts";
import * as navigation from "./navigation.ts";
import { metres, type Position, range, round, sortBy, sum } from "./plane.ts";
import { type Snap, snap, snapsWithin } from "./roads.ts";
import { joinLegs, legsThrough, routeJson } from "./route_json.ts";
import { type Costing, type Profile, searchFrom } from "./routing.ts";

/** Fixes farther apart than this, in metres, belong to separate matchings. */
const LONGEST_GAP = 1000;

/** One way of putting a run of fixes on the roads. */
interface Chain {
  cost: number;
  fixes: { index: number; at: Snap }[];
}

function rulesFor(profile: Profile, count: number): Rules {
  return {
    ...navigation.SHAPE_RULES,
    ...navigation.GUIDANCE_RULES,
    approaches: navigation.approachRules(count).approaches,
    radiuses: is.slots(count, is.number(0, 50)),
    timestamps: (value) =>
      is.slots(count, is.integer(0, 2 ** 32))(value) && is.rising(numbers(value, ";")),
    tidy: is.boolean,
    annotations: navigation.annotations(profile),
    waypoints: navigation.legEnds(count),
    depart_at: is.time,
    linear_references: is.boolean,
    openlr_spec: is.oneOf("tomtom", "here"),
    openlr_format: is.oneOf("tomtom"),
    ...profile === "driving" &&
      { ignore: is.listOf(is.oneOf("access", "oneways", "restrictions")) },
  };
}

/** Viterbi's method: stay near the fixes, and travel no farther between them than they are apart. */
function match(positions: Position[], radiuses: string[], costing: Costing): Chain[] {
  const cheapest = (chains: Chain[]) => sortBy(chains, (chain) => chain.cost).slice(0, 1);
  const finished: Chain[] = [];
  let open: Chain[] = [];
  for (const [index, position] of positions.entries()) {
    const candidates = snapsWithin(position, Number(radiuses[index] || 5)).slice(0, 4);
    if (candidates.length === 0) continue;
    const continued = candidates.flatMap((at) =>
      cheapest(open.flatMap(({ cost, fixes }) => {
        const last = fixes.at(-1)!;
        const apart = metres(positions[last.index]!, position);
        const path = apart <= LONGEST_GAP && searchFrom(last.at, costing).to(at);
        if (!path) return [];
        const added = at.gap + Math.abs(path.distance - apart);
        return { cost: cost + added, fixes: [...fixes, { index, at }] };
      }))
    );
    if (continued.length === 0) finished.push(...cheapest(open));
    open = continued.length > 0
      ? continued
      : candidates.map((at) => ({ cost: at.gap, fixes: [{ index, at }] }));
  }
  return [...finished, ...cheapest(open)].filter((chain) => chain.fixes.length > 1);
}

export const matching: Endpoint = {
  api: "matching",
  path: navigation.navigationPath("matching/v5"),
  post: "form",
  answer(call) {
    const { profile, positions, params } = navigation.readTrip(call, 2, 100);
    check(params, rulesFor(profile, positions.length));
    navigation.checkDependencies(params, [
      ...Object.keys(navigation.GUIDANCE_RULES),
      ...["language", "approaches"],
    ]);

    const costing = { profile, shortest: true };
    const chains = match(positions, params.radiuses?.split(";") ?? [], costing);
    if (chains.length === 0) {
      return positions.some((position) => snap(position))
        ? { code: "NoMatch", message: "Could not match the trace.", matchings: [] }
        : { ...navigation.NO_SEGMENT, matchings: [] };
    }

    const wanted = params.waypoints ? numbers(params.waypoints, ";") : range(positions.length);
    const tracepoints: (object | null)[] = positions.map(() => null);
    const matchings = chains.map(({ fixes }, matchings_index) => {
      const ends = range(fixes.length)
        .filter((i) => i === 0 || i === fixes.length - 1 || wanted.includes(fixes[i]!.index));
      for (const [i, { index, at }] of fixes.entries()) {
        tracepoints[index] = {
          matchings_index,
          waypoint_index: ends.includes(i) ? ends.indexOf(i) : null,
          alternatives_count: 0,
          ...navigation.waypoint(at),
        };
      }
      const legs = joinLegs(legsThrough(fixes.map((fix) => fix.at), costing)!, ends);
      const confidence = round(Math.exp(-sum(fixes, (fix) => fix.at.gap) / fixes.length / 30), 6);
      return { confidence, ...routeJson(legs, costing, params) };
    });
    return { matchings, tracepoints, code: "Ok" };
  },
};
