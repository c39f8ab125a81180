import * as z from "zod";
import { count, join } from "../../format.ts";
import { isochrone } from "../../mapbox/navigation.ts";
import { finderFor } from "../../travel/finder.ts";
import { reachablePlaces } from "../../travel/reach.ts";
import { languageArg, plainProfileArg, pointArg, record } from "../fields.ts";
import { contourFeatures } from "../routing/contours.ts";
import { defineTool } from "../tool.ts";
import {
  describeTimed,
  type FoundPlace,
  originMarker,
  timedRow,
  toFound,
  type Travel,
  travelTo,
} from "./found.ts";
import { readWanted, wantedArgs } from "./places.ts";

export const reachablePlacesTool = defineTool({
  name: "reachable_places_tool",
  title: "Reachable places",
  description: "All places of a kind within N minutes of a point, ranked by real travel time. " +
    "For the area alone use isochrone_tool; for the nearest few, category_search_tool.",
  toolset: "search",
  input: z.object({
    origin: pointArg,
    ...wantedArgs,
    minutes: z.int().min(1).max(60).default(15),
    profile: plainProfileArg.default("walking"),
    limit: z.int().min(1).default(10).describe("To list; the ref holds all"),
    language: languageArg,
  }),
  output: z.object({
    count: z.number(),
    complete: z.boolean(),
    places: z.array(record<FoundPlace & Travel>()),
    area_ref: z.string(),
    note: z.string().optional(),
  }),
  overflow: { rows: ["places"] },
  async run({ minutes, profile, limit, language, ...args }, context) {
    const { mapbox, resolve, datasets, notes } = context;
    const finder = await finderFor(context, readWanted(args), language);
    const { position: origin, name } = await resolve.stop(args.origin, "origin", undefined, {
      requests: 3,
      elements: finder.limit,
    });
    const options = { contours_minutes: [minutes], polygons: true, denoise: 0 };
    const contours = await isochrone(mapbox, profile, origin, options);
    const reach = { origin, profile, minutes, contour: contours[0]! };
    const { places, complete } = await reachablePlaces(context, finder, reach);
    if (!complete && !notes.partial) {
      notes.warn(
        "The list may be incomplete: there are more places than one call can search and time. " +
          "The nearest were searched first. Try fewer minutes or a narrower category.",
      );
    }

    const untimed = places.filter(({ duration }) => duration === undefined).length;
    if (untimed > 0) {
      notes.warn(`${count(untimed, "place")} in the area could not be timed, and may be quicker.`);
    }

    const shown = untimed > 0 ? `first ${limit}` : `${limit} quickest`;
    const title = `${minutes} min ${profile}`;
    const start = originMarker(origin, name);
    const area = contourFeatures(contours, profile, "time");
    return {
      data: {
        count: places.length - untimed,
        complete,
        places: places.slice(0, limit).map((timed) => ({
          ...toFound(timed.place),
          ...travelTo(timed),
        })),
        area_ref: await datasets.save({
          kind: "contours",
          title,
          features: area,
          backdrop: [start],
        }),
        note: places.length > limit
          ? `These are the ${shown}. The ref holds all: page it with read_data_tool.`
          : undefined,
      },
      dataset: {
        kind: "places",
        title: `${finder.subject} within ${title}`,
        features: places.map(timedRow),
        backdrop: [...contourFeatures(contours, profile, "time", { role: "area" }), start],
        attribution: finder.attribution,
      },
    };
  },
  text: ({ count: found, complete, places, area_ref, note }, { minutes, profile }) =>
    join(
      "\n",
      `${complete ? "" : "At least "}${count(found, "place")} within ${minutes} min, ${profile}.` +
        (complete ? " That is all that Mapbox lists." : ""),
      ...places.map(describeTimed),
      note,
      `Area ref: ${area_ref}`,
    ),
});
