/** The data and oracles that tests check answers with. */
import { addresses, landmarks, places } from "./places.ts";
import {
  between,
  CENTER,
  metres,
  pairs,
  type Position,
  seeded,
  toPoint,
  toPosition,
} from "./plane.ts";
import { hopsOf, journey, lineOf, type Profile, travel } from "./routing.ts";

const HILLTOP = toPosition([-1600, 1600]);

/** The full geometry that Directions gives, or null where there is no route. */
function route(from: Position, to: Position, profile: Profile = "driving"): Position[] | null {
  const found = journey(from, to, profile);
  return found && lineOf(found.start.point, hopsOf(found.path)).map(toPosition);
}

/** A GPS fix every `spacing` metres along a line, each up to `noise` metres off it. */
function trace(line: Position[], { spacing = 20, noise = 4, seed = 1 } = {}): Position[] {
  const random = seeded(seed);
  const fixes: Position[] = [];
  let ahead = 0;
  for (const [a, b] of pairs(line)) {
    const length = metres(a, b);
    for (; ahead < length; ahead += spacing) {
      const [east, north] = between(toPoint(a), toPoint(b), ahead / length);
      const [error, angle] = [noise * random(), 2 * Math.PI * random()];
      fixes.push(toPosition([east + error * Math.cos(angle), north + error * Math.sin(angle)]));
    }
    ahead -= length;
  }
  return [...fixes, line.at(-1)!];
}

/** The true height in metres, which contours round down to tens. Null at sea. */
function elevation(position: Position): number | null {
  const [east, north] = toPoint(position);
  if (north < -10_000 && east < 20_000) return null;
  return 24 + 160 * Math.exp(-((metres(position, HILLTOP) / 1100) ** 2));
}

export const town = {
  name: "Alderford",
  farTownName: "Brindle",
  center: CENTER,
  places,
  addresses,
  landmarks,
  /** No road within reach. */
  openSea: toPosition([0, -60_000]),
  hilltop: HILLTOP,
  /** On Main Street, between the station and the centre. */
  incident: toPosition([-1900, 0]),
  /** The position so many metres east and north of the centre. */
  at: (east: number, north: number) => toPosition([east, north]),
  inCategory: (id: string) => places.filter((place) => place.categories.includes(id)),
  metres,
  travel,
  route,
  trace,
  elevation,
};
