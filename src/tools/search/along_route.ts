import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { count, formatMeters, join, round } from "../../format.ts";
import { feature, lineString } from "../../geo/parts.ts";
import { lineLength } from "../../geo/sphere.ts";
import type { Line } from "../../geo/types.ts";
import { type Profile, PROFILES } from "../../mapbox/route.ts";
import { placesAlong, type Wayside, type WaysideOptions } from "../../travel/along_route.ts";
import { finderFor } from "../../travel/finder.ts";
import { planJourney } from "../../travel/journey.ts";
import { geometryArg, languageArg, plainProfileArg, pointArg, record } from "../fields.ts";
import { readCourse } from "../routing/course.ts";
import { routesDataset } from "../routing/routes.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { describeFound, type FoundPlace, toFound, toMinutes } from "./found.ts";
import { readWanted, toRow, wantedArgs } from "./places.ts";

interface Passing {
  along_km: number;
  detour_minutes?: number;
}

export const searchAlongRouteTool = defineTool({
  name: "search_along_route_tool",
  title: "Search along a route",
  description: "Places spread along the real road, with distance along it and detour minutes. " +
    "Give a route ref, or from and to. Around one point use category_search_tool.",
  toolset: "search",
  input: z.object({
    route: geometryArg().optional(),
    from: pointArg.optional(),
    to: pointArg.optional(),
    ...wantedArgs,
    max_detour_minutes: z.number().min(1).max(60).default(10),
    from_km: z.number().min(0).default(0).describe("With to_km: only this part of the route"),
    to_km: z.number().optional(),
    profile: plainProfileArg.optional(),
    limit: z.int().min(1).max(25).default(10),
    language: languageArg,
  }),
  output: z.object({
    route_km: z.number(),
    route_ref: z.string().optional(),
    places: z.array(record<FoundPlace & Passing>()),
    candidates: z.number(),
    too_far: z.number().optional(),
  }),
  overflow: { rows: ["places"] },
  async run({ max_detour_minutes: maxDetourMinutes, limit, language, ...args }, context) {
    const finder = await finderFor(context, readWanted(args), language);
    const { line, profile, route_ref } = args.route === undefined
      ? await findRoute(args, limit, context)
      : await readRoute(args, context);
    const length = lineLength(line);
    const [from, to] = [args.from_km * 1000, Math.min(length, (args.to_km ?? Infinity) * 1000)];
    if (from >= to && length > 0) {
      throw new ToolError(`from_km must be under to_km and the route's ${formatMeters(length)}.`);
    }
    const options: WaysideOptions = { profile, maxDetourMinutes, limit, span: [from, to] };
    const { places, seen, tooFar } = await placesAlong(context, finder, line, options);
    const passing = ({ along, detour }: Wayside): Passing => ({
      along_km: round(along / 1000, 1),
      detour_minutes: detour && toMinutes(detour),
    });
    return {
      data: {
        route_km: round(length / 1000, 1),
        route_ref,
        places: places.map((stop) => ({ ...toFound(stop.place), ...passing(stop) })),
        candidates: seen,
        too_far: tooFar || undefined,
      },
      dataset: {
        kind: "places",
        title: `${finder.subject} along the route`,
        features: places.map((stop) => toRow(stop.place, { ...passing(stop) })),
        backdrop: [feature(lineString(line), { role: "route", name: "Route" })],
        attribution: finder.attribution,
      },
    };
  },
  text: ({ route_km, route_ref, places, candidates, too_far }, { max_detour_minutes }) =>
    join(
      "\n",
      `${count(places.length, "place")} along ${route_km} km${
        places.every((place) => place.detour_minutes !== undefined)
          ? ` with a detour of at most ${max_detour_minutes} min`
          : ", not all timed"
      }, picked for spread from ${candidates} found.`,
      too_far && `Left out ${too_far} whose detour is longer.`,
      ...places.map((place, index) =>
        describeFound(
          place,
          index,
          `at km ${place.along_km}`,
          `detour ${place.detour_minutes ?? "?"} min`,
        )
      ),
      route_ref && `Route ref: ${route_ref}`,
    ),
});

interface RouteArgs {
  route?: unknown;
  from?: unknown;
  to?: unknown;
  profile?: Profile;
}

interface Road {
  line: Line;
  profile: Profile;
  route_ref?: string;
}

async function readRoute(args: RouteArgs, context: ToolContext): Promise<Road> {
  if (args.from ?? args.to) context.notes.warn("Ignored from and to, since a route was given.");
  const { line, properties } = await readCourse(args.route, "route", context);
  const planned = PROFILES.find((profile) => profile === properties.profile);
  return { line, profile: args.profile ?? planned ?? "driving" };
}

async function findRoute(args: RouteArgs, limit: number, context: ToolContext): Promise<Road> {
  const { from, to, profile = "driving" } = args;
  if (from === undefined || to === undefined) {
    throw new ToolError("Give route, or both from and to.");
  }
  const start = await context.resolve.stop(from, "from", undefined, { requests: 2 + limit });
  const stops = [start, await context.resolve.stop(to, "to", start.position)];
  const { journeys } = await planJourney(context, profile, stops.map((stop) => stop.position));
  const route_ref = await context.datasets.save(routesDataset(journeys, stops, profile));
  return { line: journeys[0].lines.flat(), profile, route_ref };
}
