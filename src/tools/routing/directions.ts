import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { count, formatMeters, formatSeconds, join, quote, round } from "../../format.ts";
import type { Position } from "../../geo/types.ts";
import type { DirectionsOptions } from "../../mapbox/navigation.ts";
import { isCar, type Profile } from "../../mapbox/route.ts";
import { didYouMean } from "../../suggest.ts";
import type { Notes } from "../../travel/job.ts";
import { type Journey, journeyRequests, planJourney } from "../../travel/journey.ts";
import { languageArg, pointsArg, profileArg, record } from "../fields.ts";
import { defineTool } from "../tool.ts";
import * as hazards from "./hazards.ts";
import { ignoreFor, shiftTime, timeArg } from "./options.ts";
import {
  describeGeometry,
  describeMeasures,
  instructionsOf,
  linesGeometry,
  measures,
  routesDataset,
  via,
  warnOfFarSnaps,
} from "./routes.ts";

const ANY_PROFILE_EXCLUSIONS = ["ferry", "cash_only_tolls"];
const EXCLUSIONS = [
  ...ANY_PROFILE_EXCLUSIONS,
  ...["toll", "motorway", "unpaved", "tunnel", "country_border", "state_border"],
];

const input = z.object({
  coordinates: pointsArg.describe("2 or more stops, in order"),
  routing_profile: profileArg("driving-traffic"),
  alternatives: z.boolean().optional(),
  exclude: z.string().max(4000).optional().describe(
    "Comma list: toll, motorway, ferry, unpaved, tunnel, point(lon lat)",
  ),
  depart_at: timeArg.describe("ISO 8601; local if no zone"),
  arrive_by: timeArg,
  max_height: z.number().min(0).max(10).optional().describe("m"),
  max_width: z.number().min(0).max(10).optional().describe("m"),
  max_weight: z.number().min(0).max(100).optional().describe("t"),
  steps: z.boolean().default(true).describe("Turn-by-turn"),
  language: languageArg,
  geometries: z.enum(["none", "geojson"]).optional().describe("Rarely needed: pass the ref on"),
});

type Args = z.output<typeof input>;
type RouteData = ReturnType<typeof toRouteData>;

export const directionsTool = defineTool({
  name: "directions_tool",
  title: "Directions",
  description: "Route through stops in the order given: time (s), distance (m), turns and " +
    "incidents. To choose the order use optimization_tool; for many pairs, matrix_tool.",
  toolset: "routing",
  input,
  output: z.object({
    code: z.string(),
    routes: z.array(record<RouteData>()),
    waypoints: z.array(record<{ name: string; snap_location: Position; snap_distance?: number }>()),
  }),
  overflow: {
    geometry: ["routes.*.geometry"],
    tables: [
      "routes.*.instructions",
      "routes.*.legs",
      "routes.*.leg_summaries",
      "routes.*.incidents_summary",
      "waypoints",
    ],
  },
  async run(args, context) {
    const { notes, resolve } = context;
    const { profile, options } = toRequest(args, notes);
    const stops = await resolve.stops(args.coordinates, "coordinates", {
      cost(count) {
        if (count < 2) throw new ToolError("coordinates: a route needs at least 2 stops.");
        return { requests: journeyRequests(count) };
      },
    });
    const positions = stops.map(({ position }) => position);
    const { journeys, waypoints } = await planJourney(context, profile, positions, options);

    warnOfFarSnaps(notes, stops, waypoints);
    if (args.alternatives && journeys.length === 1 && journeyRequests(stops.length) === 1) {
      notes.warn("Mapbox found no alternative to this route.");
    }
    const missing = missingStretches(journeys[0], stops.length);
    if (missing) notes.warn(`The route and its totals leave out stops ${missing}.`);
    const snapped = waypoints.map((waypoint, index) => ({
      name: waypoint?.name ?? "",
      snap_location: waypoint?.location ?? positions[index]!,
      snap_distance: waypoint?.distance && round(waypoint.distance),
    }));
    const answerWith = (chosen: Journey[]) => ({
      data: {
        code: "Ok",
        routes: chosen.map((journey) => toRouteData(journey, args, !missing)),
        waypoints: snapped,
      },
      dataset: routesDataset(chosen, stops, profile),
      wantsGeometry: true,
      warnings: chosen.flatMap((journey, index) =>
        problemsOf(journey, options.exclude ?? [])
          .map((problem) => `${chosen.length > 1 ? `Route ${index + 1}` : "The route"} ${problem}`)
      ),
    });
    if (journeys.length === 1) return answerWith(journeys);
    const choices = journeys.map((journey) => ({
      label: join(" via ", describeMeasures(journey), via(journey)),
      answer: answerWith([journey]),
    }));
    return {
      ...answerWith(journeys),
      choice: { question: "Which route do you want?", options: choices },
    };
  },
  text: ({ routes, waypoints }) =>
    routes.map((route, index) => {
      const name = route.num_legs < waypoints.length - 1 ? "Only part of the route" : "Route";
      return describeRoute(route, routes.length > 1 ? `${name} ${index + 1}` : name);
    }).join("\n\n"),
});

function toRequest(args: Args, notes: Notes): { profile: Profile; options: DirectionsOptions } {
  const { depart_at, arrive_by, max_height, max_width, max_weight, alternatives, language } = args;
  if (depart_at && arrive_by) throw new ToolError("Give depart_at or arrive_by, not both.");
  let profile = args.routing_profile;
  if (arrive_by && profile === "driving-traffic") {
    notes.warn("arrive_by works from typical traffic, so the driving profile was used.");
    profile = "driving";
  }
  const exclude = readExclusions(args.exclude);
  const vehicle = { max_height, max_width, max_weight };
  // Steps are always fetched: they are the only sign of a ferry or a toll.
  const options = { alternatives, language, steps: true };
  if (isCar(profile)) {
    const annotations = profile === "driving-traffic" ? ["distance", "congestion", "closure"] : [];
    return {
      profile,
      options: { ...options, ...vehicle, depart_at, arrive_by, exclude, annotations },
    };
  }
  const { kept = [], dropped = [] } = Object.groupBy(
    exclude,
    (kind) => ANY_PROFILE_EXCLUSIONS.includes(kind) ? "kept" : "dropped",
  );
  ignoreFor(notes, profile, { ...vehicle, [`exclude ${dropped.join(", ")}`]: dropped[0] });
  return { profile, options: { ...options, exclude: kept } };
}

function readExclusions(text = ""): string[] {
  const items = text.toLowerCase().replace(/[[\]"]/g, "").match(/point\([^)]*\)|[^,;\s]+/g) ?? [];
  return items.map((item) => {
    if (item.startsWith("point(")) return item.replace(/\s*,\s*/, " ");
    const singular = item.replace(/ies$/, "y").replace(/s$/, "").replace("highway", "motorway");
    const kind = EXCLUSIONS.find((kind) => kind === item || kind === singular);
    if (kind) return kind;
    throw new ToolError(
      `exclude: ${quote(item)} is not one of ${EXCLUSIONS.join(", ")} or point(lon lat).` +
        didYouMean(item, EXCLUSIONS),
    );
  });
}

/** The stops, numbered from 1, between which failed requests left no legs. */
function missingStretches({ legs }: Journey, stops: number): string {
  const ends = [0, ...legs.map(({ from }) => from + 1)];
  const starts = [...legs.map(({ from }) => from), stops - 1];
  return join(", ", ...ends.map((end, i) => starts[i]! > end && `${end + 1} to ${starts[i]! + 1}`));
}

function problemsOf({ legs }: Journey, exclude: string[]): string[] {
  const incidents = hazards.incidents(legs).length;
  return [
    ...hazards.violations(legs, exclude),
    ...legs.some(({ closures }) => closures.length > 0) ? ["uses a closed road."] : [],
    ...incidents > 0 ? [`has ${count(incidents, "traffic incident")}.`] : [],
  ];
}

function toRouteData(
  journey: Journey,
  { steps, geometries, depart_at, arrive_by }: Args,
  isWhole: boolean,
) {
  const { legs, distance, duration } = journey;
  const typical = journey.duration_typical && round(journey.duration_typical, 1);
  const unlessEmpty = <T>(items: T[]): T[] | undefined => items.length > 0 ? items : undefined;
  return {
    ...measures(journey),
    duration_typical: typical,
    duration_under_typical_traffic_conditions: typical,
    leave_by: arrive_by && shiftTime(arrive_by, -duration, Math.floor),
    arrive_at: depart_at && isWhole ? shiftTime(depart_at, duration, Math.ceil) : undefined,
    average_speed_kph: duration > 0 ? round(distance / duration * 3.6) : undefined,
    num_legs: legs.length,
    legs: legs.map((leg) => ({ from: leg.from, ...measures(leg) })),
    leg_summaries: legs.map(({ summary = "" }) => summary),
    intersecting_admins: unlessEmpty([
      ...new Set(legs.flatMap(({ admins }) => admins.map((admin) => admin.iso_3166_1_alpha3))),
    ]),
    uses: unlessEmpty([...hazards.roadClasses(legs).intersection(new Set(["toll", "ferry"]))]),
    notifications_summary: unlessEmpty(hazards.alerts(legs)),
    incidents_summary: unlessEmpty(hazards.incidents(legs)),
    congestion_information: hazards.congestion(legs),
    instructions: steps ? legs.flatMap(instructionsOf) : undefined,
    geometry: geometries === "geojson" ? linesGeometry(journey.lines) : undefined,
  };
}

function describeRoute(route: RouteData, heading: string): string {
  const { legs, leg_summaries: roads, duration_typical: typical, congestion_information: jams } =
    route;
  const jammed = (jams?.length_heavy ?? 0) + (jams?.length_severe ?? 0);
  const summary = join(
    "; ",
    join(" via ", describeMeasures(route), route.num_legs === 1 && roads[0]),
    typical && `typically ${formatSeconds(typical)}`,
    route.leave_by && `leave by ${route.leave_by} (same clock as arrive_by)`,
    route.arrive_at && `arrives at ${route.arrive_at} (same clock as depart_at)`,
    jammed > 0 && `${formatMeters(jammed)} of heavy traffic`,
    route.uses && `includes a ${route.uses.join(" and a ")}`,
  );
  return join(
    "\n",
    `${heading}: ${summary}`,
    ...route.num_legs > 1
      ? legs.map((leg) => `Stop ${leg.from + 1} to ${leg.from + 2}: ${describeMeasures(leg)}`)
      : [],
    ...route.notifications_summary?.map((notice) => `Notice: ${notice}`) ?? [],
    ...route.incidents_summary?.map(hazards.describeIncident) ?? [],
    ...route.instructions?.map((instruction) => `- ${instruction}`) ?? [],
    describeGeometry(route.geometry, true),
  );
}
