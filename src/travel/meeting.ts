import { ToolError } from "../errors.ts";
import { sum } from "../format.ts";
import { pointAlong } from "../geo/line.ts";
import { bearing, destination, distance, lineLength } from "../geo/sphere.ts";
import type { Position } from "../geo/types.ts";
import type { Cost } from "../mapbox/budget.ts";
import { directions, matrixLimit } from "../mapbox/navigation.ts";
import type { Place } from "../mapbox/place.ts";
import type { Profile } from "../mapbox/route.ts";
import { CATEGORY_LIMIT } from "../mapbox/search.ts";
import { fanOut, indexes } from "./fan_out.ts";
import type { Finder } from "./finder.ts";
import type { Job } from "./job.ts";
import { timesBetween } from "./matrix.ts";

export interface Traveller {
  position: Position;
  profile: Profile;
}

interface Candidate {
  position: Position;
  /** Absent for a plain spot on the road. */
  place?: Place;
}

export interface Meeting extends Candidate {
  /** Each traveller's trip, in seconds. */
  durations: number[];
  longest: number;
  total: number;
}

type Ranking = "longest" | "total";

/** Proposes candidates: first ones, or ones that may beat the best so far. */
type Proposer = (best: Meeting | undefined) => Promise<Candidate[]>;

const MOST_ROUNDS = 4;
const SEARCHES_PER_ROUND = 2;
const MOST_PER_ROUND = SEARCHES_PER_ROUND * CATEGORY_LIMIT;

/** Metres per second. They only choose where to start looking. */
const ROUGH_SPEED: Record<Profile, number> = {
  walking: 1.4,
  cycling: 4,
  driving: 9,
  "driving-traffic": 8,
};

/** The most that one round can cost. */
export function meetingCost(profiles: Profile[]): Required<Cost> {
  const requests = sum([...Map.groupBy(profiles, (profile) => profile)], ([profile, group]) => {
    const rows = Math.min(group.length, matrixLimit(profile) >> 1);
    return Math.ceil(group.length / rows) *
      Math.ceil(MOST_PER_ROUND / (matrixLimit(profile) - rows));
  });
  return { requests: requests + 3, elements: profiles.length * MOST_PER_ROUND };
}

/**
 * Meeting places that everyone can reach, best first. Each round times candidates near the best
 * so far and towards whoever it suits least, until a round finds nothing better.
 */
export async function findMeetings(
  job: Job,
  travellers: Traveller[],
  rankBy: Ranking,
  finder?: Finder,
): Promise<Meeting[]> {
  const propose = finder
    ? placeProposer(job, travellers, rankBy, finder)
    : roadProposer(job, travellers);
  const cost = meetingCost(travellers.map(({ profile }) => profile));
  const tieBreak = rankBy === "longest" ? "total" : "longest";
  const meetings: Meeting[] = [];
  for (let round = 0; round < MOST_ROUNDS && !job.notes.partial; round++) {
    const { requests, elements } = job.mapbox.budget.left;
    if (round > 0 && (cost.requests > requests || cost.elements > elements)) {
      job.notes.warn("The call's budget ended the search early, so a better place may exist.");
      break;
    }
    const [best] = meetings;
    meetings.push(...await timeAll(job, travellers, await propose(best), round > 0));
    meetings.sort((a, b) => a[rankBy] - b[rankBy] || a[tieBreak] - b[tieBreak]);
    if (meetings[0] === best) break;
  }
  if (meetings.length > 0) return meetings;
  throw new ToolError(
    `Found no ${finder?.subject ?? "spot"} that everyone can reach. Check each person's location.`,
  );
}

async function timeAll(
  job: Job,
  travellers: Traveller[],
  candidates: Candidate[],
  earlier: boolean,
): Promise<Meeting[]> {
  const targets = candidates.map(({ position }) => position);
  const trips = new Map<Traveller, (number | undefined)[]>();
  await Promise.all(
    Map.groupBy(travellers, ({ profile }) => profile).entries().map(async ([profile, group]) => {
      const origins = group.map(({ position }) => position);
      const rows = await timesBetween(job, profile, origins, targets, earlier);
      group.forEach((traveller, row) =>
        trips.set(traveller, rows[row]!.map((hop) => hop?.duration))
      );
    }),
  );
  return candidates.flatMap((candidate, index) => {
    const durations = travellers.flatMap((traveller) => trips.get(traveller)![index] ?? []);
    if (durations.length < travellers.length) return [];
    return {
      ...candidate,
      durations,
      longest: Math.max(...durations),
      total: sum(durations, Number),
    };
  });
}

function slowestFirst(travellers: Traveller[], { durations }: Meeting): Traveller[] {
  return indexes(travellers.length).sort((a, b) => durations[b]! - durations[a]!)
    .map((index) => travellers[index]!);
}

function towards(from: Position, to: Position, share: number): Position {
  return destination(from, distance(from, to) * share, bearing(from, to));
}

function placeProposer(
  job: Job,
  travellers: Traveller[],
  rankBy: Ranking,
  finder: Finder,
): Proposer {
  // The centre of the group, drawn towards those who travel slowest.
  let weight = 0;
  const centre = travellers.reduce((sofar, { position, profile }) => {
    weight += 1 / ROUGH_SPEED[profile];
    return towards(sofar, position, 1 / ROUGH_SPEED[profile] / weight);
  }, travellers[0]!.position);

  let stride = 1;
  /** One step that would even out the two longest trips, and one bolder, to get past a river. */
  const stepsFrom = (best: Meeting): Position[] => {
    const runnerUp = best.durations.toSorted((a, b) => b - a)[1]!;
    const { position: slowest } = slowestFirst(travellers, best)[0]!;
    const even = rankBy === "longest" && best.longest > 0 ? (1 - runnerUp / best.longest) / 2 : 0;
    stride /= 2;
    return [even, stride].map((share) => towards(best.position, slowest, share));
  };

  return async (best) => {
    const spots = best ? stepsFrom(best) : [centre];
    const known = finder.found.size;
    await fanOut(job, spots, (proximity) => finder.search({ proximity }), {
      earlier: Boolean(best),
    });
    return [...finder.found.values()].slice(known)
      .map((place) => ({ position: place.geometry.coordinates, place }));
  };
}

/** Spots on real routes, so that none lands in a lake between the travellers. */
function roadProposer(job: Job, travellers: Traveller[]): Proposer {
  const sample = async (from: Position, to: Traveller, shares: number[]): Promise<Candidate[]> => {
    const { routes: [{ geometry }] } = await directions(
      job.mapbox,
      to.profile,
      [from, to.position],
      {},
    );
    const length = lineLength(geometry);
    return shares.map((share) => ({ position: pointAlong(geometry, share * length) }));
  };
  return async (best) => {
    if (best) {
      const shares = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1];
      const pulling = slowestFirst(travellers, best).slice(0, 3);
      const found = await fanOut(job, pulling, (to) => sample(best.position, to, shares), {
        earlier: true,
      });
      return found.flatMap((candidates) => candidates ?? []);
    }
    // The two who would take longest to reach each other matter most.
    const speed = ({ profile }: Traveller): number => ROUGH_SPEED[profile];
    const apart = ([a, b]: Traveller[]): number =>
      distance(a!.position, b!.position) / (speed(a!) + speed(b!));
    const [faster, slower] = travellers.flatMap((a) => travellers.map((b) => [a, b]))
      .reduce((widest, pair) => apart(pair) > apart(widest) ? pair : widest)
      .sort((a, b) => speed(b) - speed(a));
    return await sample(faster!.position, slower!, indexes(21).map((step) => step / 20));
  };
}
