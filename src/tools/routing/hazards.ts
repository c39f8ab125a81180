import { join } from "../../format.ts";
import type { Leg } from "../../mapbox/route.ts";

/** What a driver would want to know before setting off, read from a route's legs. */

const VIOLATIONS: Record<string, string> = {
  toll: "uses a toll road",
  motorway: "uses a motorway",
  unpaved: "uses an unpaved road",
  tunnel: "uses a tunnel",
  ferry: "takes a ferry",
  pointExclusion: "passes an excluded point",
  countryBorderCrossing: "crosses a country border",
  stateBorderCrossing: "crosses a state border",
  maxHeight: "breaks the height limit",
  maxWidth: "breaks the width limit",
  maxWeight: "breaks the weight limit",
};

/** The kinds of road on a route: toll, ferry, motorway, tunnel and so on. */
export function roadClasses(legs: Leg[]): Set<string> {
  return new Set(
    legs.flatMap(({ steps }) => steps).flatMap(({ mode, intersections }) => [
      ...mode === "ferry" ? [mode] : [],
      ...intersections.flatMap(({ classes = [] }) => classes),
    ]),
  );
}

/** Exclusions and vehicle limits are best effort: a route that breaks one still comes back. */
export function violations(legs: Leg[], exclude: string[]): string[] {
  const broken = new Map<string, string | undefined>();
  // Mapbox flags no ferry, and nothing at all on foot or by bicycle.
  for (const kind of roadClasses(legs)) if (exclude.includes(kind)) broken.set(kind, undefined);
  for (const { type, subtype = "other", details } of legs.flatMap((leg) => leg.notifications)) {
    if (type === "violation") broken.set(subtype, details?.message);
  }
  return [...broken].map(([kind, message]) =>
    join(
      " ",
      `${VIOLATIONS[kind] ?? `breaks a restriction (${kind})`}, which could not be avoided.`,
      message,
    )
  );
}

/** The notifications that are not {@link violations}, such as a border ahead. */
export function alerts(legs: Leg[]): string[] {
  const messages = legs.flatMap((leg) => leg.notifications)
    .filter(({ type }) => type !== "violation")
    .flatMap(({ subtype, details }) => details?.message ?? subtype ?? []);
  return [...new Set(messages)];
}

export interface Incident {
  type?: string;
  impact?: string;
  description?: string;
  affected_road_names?: string[];
  end_time?: string;
}

export function incidents(legs: Leg[]): Incident[] {
  const all = legs.flatMap((leg) => leg.incidents).map(({ long_description, ...incident }) => (
    { ...incident, description: incident.description ?? long_description }
  ));
  return [...new Map(all.map((incident) => [JSON.stringify(incident), incident])).values()];
}

export function describeIncident(
  { type, impact, description, affected_road_names }: Incident,
): string {
  return `Incident: ${
    join("; ", join(", ", type, impact), affected_road_names?.join(", "), description)
  }`;
}

/** Metres of the route at each level of congestion, where Mapbox knows it. */
export function congestion(legs: Leg[]): Record<string, number> | undefined {
  const lengths = new Map(["low", "moderate", "heavy", "severe"].map((level) => [level, 0]));
  for (const { annotation } of legs) {
    annotation?.congestion?.forEach((level, index) => {
      const metres = annotation.distance?.[index] ?? 0;
      if (lengths.has(level)) lengths.set(level, lengths.get(level)! + metres);
    });
  }
  if (!lengths.values().some(Boolean)) return undefined;
  return Object.fromEntries(
    [...lengths].map(([level, metres]) => [`length_${level}`, Math.round(metres)]),
  );
}
