import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { join } from "../../format.ts";
import { feature, point } from "../../geo/parts.ts";
import { finderFor } from "../../travel/finder.ts";
import { findMeetings, type Meeting, meetingCost } from "../../travel/meeting.ts";
import { languageArg, plainProfileArg, pointArg, record, toLonLat } from "../fields.ts";
import { defineTool } from "../tool.ts";
import { describeFound, type FoundPlace, toFound, toMinutes } from "./found.ts";
import { readWanted, toRow, wantedArgs } from "./places.ts";

interface Trips {
  longest_minutes: number;
  total_minutes: number;
  /** In the order of `people`. */
  minutes: number[];
}

const person = z.object({
  location: pointArg,
  profile: plainProfileArg.optional().describe("Default: driving"),
  name: z.string().optional(),
});

export const meetingPointTool = defineTool({
  name: "meeting_point_tool",
  title: "Meeting point",
  description: "A fair place to meet, by each person's real travel time and mode; with a " +
    "category or q, a venue. For the geometric middle use midpoint_tool.",
  toolset: "search",
  input: z.object({
    people: z.array(person).min(2).max(20),
    ...wantedArgs,
    rank_by: z.enum(["longest", "total"]).default("longest"),
    limit: z.int().min(1).max(25).default(3),
    language: languageArg,
  }),
  output: z.object({
    people: z.array(z.string()),
    places: z.array(record<FoundPlace & Trips>()),
    compared: z.number(),
  }),
  overflow: { rows: ["places"] },
  async run({ people, rank_by, limit, language, category, q }, context) {
    const finder = category || q
      ? await finderFor(context, readWanted({ category, q }), language)
      : undefined;
    const profiles = people.map(({ profile }) => profile ?? "driving");
    const stops = await context.resolve.stops(people.map(({ location }) => location), "people", {
      cost(count) {
        if (count === people.length) return meetingCost(profiles);
        throw new ToolError("people: each location must be one point. Pick one with <ref>#n.");
      },
    });
    const travellers = stops.map(({ position }, index) => ({
      position,
      profile: profiles[index]!,
    }));
    const names = people.map(({ name }, index) =>
      name ?? stops[index]!.name ?? `Person ${index + 1}`
    );
    const meetings = await findMeetings(context, travellers, rank_by, finder);

    // Spots on a road lie metres apart, so only the best is worth giving.
    const best = meetings.slice(0, finder ? limit : 1);
    const trips = ({ longest, total, durations }: Meeting): Trips => ({
      longest_minutes: toMinutes(longest),
      total_minutes: toMinutes(total),
      minutes: durations.map(toMinutes),
    });
    const name = "Meeting point";
    return {
      data: {
        people: names.map((name, index) => `${name} (${profiles[index]})`),
        places: best.map((meeting) => ({
          ...meeting.place ? toFound(meeting.place) : { name, ...toLonLat(meeting.position) },
          ...trips(meeting),
        })),
        compared: meetings.length,
      },
      dataset: {
        kind: "places",
        title: name,
        features: best.map((meeting) => {
          const { minutes: each_minutes, ...totals } = trips(meeting);
          return meeting.place
            ? toRow(meeting.place, { ...totals, each_minutes })
            : feature(point(meeting.position), { name, ...totals, each_minutes });
        }),
        backdrop: stops.map(({ position }, index) =>
          feature(point(position), { role: "stop", name: names[index] })
        ),
        attribution: finder?.attribution,
      },
    };
  },
  text: ({ people, places, compared }, { rank_by }) =>
    join(
      "\n",
      `The best of ${compared} compared, by ${rank_by} trip. Minutes are for ${people.join(", ")}.`,
      ...places.map((place, index) =>
        describeFound(
          place,
          index,
          `${place.minutes.join(" / ")} min`,
          `longest ${place.longest_minutes}`,
          `total ${place.total_minutes}`,
        )
      ),
    ),
});
