import * as z from "zod";
import { freeKey } from "../../datasets/names.ts";
import { join } from "../../format.ts";
import type { Geometry, Position } from "../../geo/types.ts";
import { OPTIMIZATION_LIMIT, type TripOptions } from "../../mapbox/navigation.ts";
import type { Leg } from "../../mapbox/route.ts";
import { planTrip, tripCost } from "../../travel/trip.ts";
import { languageArg, pointsArg, profileArg, record } from "../fields.ts";
import { stopLabel } from "../resolve.ts";
import { defineTool } from "../tool.ts";
import {
  describeAnnotations,
  describeGeometry,
  describeMeasures,
  inlineArgs,
  inlineGeometry,
  instructionsOf,
  type Measures,
  measures,
  routeFeature,
  warnOfFarSnaps,
} from "./routes.ts";

interface TripData extends Measures {
  /** In visiting order, each with the stop that it arrives at. */
  legs: (Measures & { to: string; steps?: string[]; annotation?: Leg["annotation"] })[];
  geometry?: Geometry | string;
}

interface WaypointData {
  location: Position;
  /** The stop's place in the trip. Absent if it cannot be reached. */
  waypoint_index?: number;
}

export const optimizationTool = defineTool({
  name: "optimization_tool",
  title: "Best stop order",
  description: "The quickest order to visit up to 50 stops, and its route. If the order is " +
    "fixed use directions_tool.",
  toolset: "routing",
  input: z.object({
    coordinates: pointsArg,
    profile: profileArg("driving"),
    roundtrip: z.boolean().default(true),
    source: z.enum(["any", "first"]).default("any"),
    destination: z.enum(["any", "last"]).default("any"),
    pairs: z.array(z.array(z.int().min(0)).length(2)).max(500).optional()
      .describe("[pickup, dropoff] indexes from 0"),
    steps: z.boolean().optional(),
    annotations: z.array(z.enum(["duration", "distance", "speed"])).optional(),
    language: languageArg,
    ...inlineArgs,
  }),
  output: z.object({
    code: z.string(),
    start: z.string(),
    order: z.array(z.number()).describe("Input indexes in visiting order"),
    unreachable: z.array(z.number()).optional(),
    trips: z.array(record<TripData>()),
    waypoints: z.array(record<WaypointData>()).optional(),
  }),
  overflow: {
    geometry: ["trips.*.geometry"],
    tables: ["trips.*.legs", "trips.*.legs.*.steps", "trips.*.legs.*.annotation.*", "waypoints"],
  },
  async run({ coordinates, profile, geometries, overview, pairs = [], ...args }, context) {
    const { notes, resolve } = context;
    const options: TripOptions = { ...args, pairs: pairs as TripOptions["pairs"] };
    const stops = await resolve.stops(coordinates, "coordinates", {
      cost: (count) => tripCost(context, profile, count, options),
    });
    const { order, journey, waypoints } = await planTrip(
      context,
      profile,
      stops.map((stop) => stop.position),
      options,
    );

    const label = (index: number): string =>
      stops[index]!.name ?? `input ${index} ${stopLabel(stops[index]!)}`;
    const unreachable = [...stops.keys()].filter((index) => !order.includes(index));
    if (unreachable.length > 0) {
      notes.warn(`Left out, as no route reaches them: ${unreachable.map(label).join("; ")}.`);
    }
    warnOfFarSnaps(notes, stops, waypoints);
    const trip: TripData = {
      ...measures(journey),
      legs: journey.legs.map((leg, index) => ({
        to: label(order[(index + 1) % order.length]!),
        ...measures(leg),
        steps: args.steps ? instructionsOf(leg) : undefined,
        annotation: leg.annotation,
      })),
      geometry: inlineGeometry(journey.lines, { geometries, overview: overview ?? "simplified" }),
    };
    // A user's own `order` column, such as an order number, is not ours to overwrite.
    const sources = stops.map(({ feature }) => feature);
    const key = freeKey(sources, "order") === "order" ? "order" : freeKey(sources, "visit_order");
    const visits = order.map((index, place) => {
      const { feature, name = `Stop ${place + 1}` } = stops[index]!;
      return { ...feature, properties: { name, ...feature.properties, [key]: place + 1 } };
    });
    return {
      data: {
        code: "Ok",
        start: label(order[0]!),
        order,
        unreachable: unreachable.length > 0 ? unreachable : undefined,
        trips: [trip],
        // Past the API's own limit no caller expects this list, and `order` says the same in less.
        waypoints: stops.length > OPTIMIZATION_LIMIT
          ? undefined
          : stops.map(({ position }, index) => ({
            location: waypoints[index]?.location ?? position,
            waypoint_index: order.includes(index) ? order.indexOf(index) : undefined,
          })),
      },
      dataset: {
        kind: "trip",
        title: "Trip",
        features: [...visits, routeFeature(journey, "Trip", profile)],
      },
      wantsGeometry: Boolean(geometries ?? overview),
    };
  },
  text: ({ start, order, trips: [trip] }, { geometries, overview }) =>
    join(
      "\n",
      `Best order: ${describeMeasures(trip!)}. Input indexes: ${order.join(", ")}`,
      `1. ${start}`,
      ...trip!.legs.flatMap((leg, index) => [
        ...leg.steps?.map((step) => `   - ${step}`) ?? [],
        `${index + 1 < order.length ? `${index + 2}.` : "Back to"} ${leg.to} (${
          describeMeasures(leg)
        })`,
      ]),
      describeAnnotations(trip!.legs),
      describeGeometry(trip!.geometry, geometries ?? overview),
    ),
});
