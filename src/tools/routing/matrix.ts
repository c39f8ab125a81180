import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { join, quote, round } from "../../format.ts";
import { feature } from "../../geo/parts.ts";
import type { Position } from "../../geo/types.ts";
import { indexes } from "../../travel/fan_out.ts";
import { matrixCost, travelTimes } from "../../travel/matrix.ts";
import type { Tile } from "../../travel/tiling.ts";
import { advertised, pointsArg, profileArg, record } from "../fields.ts";
import { stopLabel } from "../resolve.ts";
import { defineTool } from "../tool.ts";
import { warnOfFarSnaps } from "./routes.ts";

interface End {
  /** What the caller calls this point. */
  label: string;
  /** The road that it was moved to, where, and how far. */
  name: string;
  location: Position;
  distance?: number;
}

type Table = (number | null)[][];

const table = advertised<Table>({
  type: "array",
  items: { type: "array", items: { anyOf: [{ type: "number" }, { type: "null" }] } },
}).optional();

export const matrixTool = defineTool({
  name: "matrix_tool",
  title: "Travel time matrix",
  description: "Travel times (s) or distances (m) between many points, billed per pair. For " +
    "one route use directions_tool; for a visiting order, optimization_tool.",
  toolset: "routing",
  input: z.object({
    coordinates: pointsArg,
    profile: profileArg("driving"),
    annotations: z.enum(["duration", "distance", "duration,distance", "distance,duration"])
      .optional(),
    sources: z.string().optional().describe(
      "Indexes from 0, as 0;2;5-9;12- (to the end). Default: all",
    ),
    destinations: z.string().optional(),
    approaches: z.string().optional().describe("Per point: curb;;unrestricted"),
    bearings: z.string().optional().describe("Per point: angle,range;;"),
  }),
  output: z.object({
    code: z.string(),
    durations: table,
    distances: table,
    sources: z.array(record<End>()),
    destinations: z.array(record<End>()),
  }),
  overflow: {
    rows: ["sources", "destinations", "durations", "durations.*", "distances", "distances.*"],
  },
  async run({ profile, annotations = "duration", ...args }, context) {
    const { notes, resolve } = context;
    const cellsOf = (count: number): Tile => ({
      sources: readIndexes(args.sources, "sources", count),
      destinations: readIndexes(args.destinations, "destinations", count),
    });
    const stops = await resolve.stops(args.coordinates, "coordinates", {
      cost(count) {
        if (count < 2) throw new ToolError("coordinates: a matrix needs at least 2 points.");
        return matrixCost(context, profile, cellsOf(count));
      },
    });
    const { sources, destinations } = cellsOf(stops.length);
    const { between, waypoints } = await travelTimes(
      context,
      profile,
      stops.map((stop) => stop.position),
      {
        sources,
        destinations,
        approaches: readSlots(args.approaches, "approaches", stops.length),
        bearings: readSlots(args.bearings, "bearings", stops.length),
      },
    );

    const pairs = sources.flatMap((from) =>
      destinations.map((to) => ({ from, to, hop: between(from, to) }))
    );
    const trips = pairs.filter(({ from, to }) => from !== to);
    const noRoute = trips.filter(({ hop }) => hop === null).length;
    if (noRoute > 0 && noRoute === trips.length) {
      throw new ToolError(
        "No route joins any of these points. Check them, or try another profile.",
      );
    }
    if (noRoute > 0) notes.warn(`${noRoute} of ${pairs.length} pairs have no route, and are null.`);
    if (notes.partial) notes.warn("Pairs that were not fetched are null; the ref marks them.");
    warnOfFarSnaps(notes, stops, waypoints);

    const end = (index: number): End => {
      const { name = "", location = stops[index]!.position, distance } = waypoints[index] ?? {};
      return {
        label: stopLabel(stops[index]!),
        name,
        location,
        distance: distance && round(distance),
      };
    };
    const tableOf = (measure: "duration" | "distance"): Table | undefined =>
      annotations.includes(measure)
        ? sources.map((from) => destinations.map((to) => between(from, to)?.[measure] ?? null))
        : undefined;
    const rows = pairs.map(({ from, to, hop }) =>
      feature(null, {
        source: stopLabel(stops[from]!),
        destination: stopLabel(stops[to]!),
        duration: hop?.duration ?? null,
        distance: hop?.distance ?? null,
        source_index: from,
        destination_index: to,
        ...hop === undefined && { fetched: false },
      })
    );
    return {
      data: {
        code: "Ok",
        durations: tableOf("duration"),
        distances: tableOf("distance"),
        sources: sources.map(end),
        destinations: destinations.map(end),
      },
      dataset: { kind: "data", title: "Travel times", features: rows },
    };
  },
  text({ durations, distances, sources, destinations }) {
    const describe = (title: string, values: Table | undefined, per: number): string | undefined =>
      values && join(
        "\n",
        title,
        ...values.map((row, index) =>
          `${sources[index]!.label}: ${
            row.map((cell) => cell === null ? "none" : round(cell / per, 1)).join(" | ")
          }`
        ),
      );
    return join(
      "\n",
      `To: ${destinations.map(({ label }) => label).join(" | ")}`,
      describe("Minutes from:", durations, 60),
      describe("Kilometres from:", distances, 1000),
    );
  },
});

function readIndexes(text = "all", name: string, count: number): number[] {
  if (text === "all") return indexes(count);
  const chosen = new Set<number>();
  for (const item of new Set(text.replace(/[[\]\s]/g, "").split(/[;,]/))) {
    const [, from, to = from] = /^(\d+)(?:-(\d*))?$/.exec(item) ?? [];
    const [first, last] = [Number(from), to === "" ? count - 1 : Number(to)];
    if (!(first <= last && last < count)) {
      throw new ToolError(`${name}: ${quote(item)} is not an index from 0 to ${count - 1}.`);
    }
    for (let index = first; index <= last; index++) chosen.add(index);
  }
  return [...chosen];
}

function readSlots(text: string | undefined, name: string, count: number): string[] | undefined {
  const slots = text?.split(";").map((slot) => slot.trim());
  if (!slots || slots.length === count) return slots;
  throw new ToolError(
    `${name}: give ${count} entries, one per point, joined by ";". Any may be empty.`,
  );
}
