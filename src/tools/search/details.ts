import * as z from "zod";
import { isRef } from "../../datasets/datasets.ts";
import { ToolError } from "../../errors.ts";
import { formatPosition, join } from "../../format.ts";
import { placeDetails } from "../../mapbox/details.ts";
import { WORLDVIEWS } from "../../mapbox/geocoding.ts";
import { labelOf, type Place } from "../../mapbox/place.ts";
import { advertised, languageArg, record } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { toRow } from "./places.ts";

export const placeDetailsTool = defineTool({
  name: "place_details_tool",
  title: "Place details",
  description: "Hours, phone, website, rating and photos of one place from a search. To find " +
    "the place, or learn if it is open now, use search_and_geocode_tool.",
  toolset: "search",
  input: z.object({
    mapbox_id: z.string().max(1000).describe("An id, or a result as <ref>#n"),
    attribute_sets: z.array(z.enum(["basic", "photos", "visit", "venue"])).default([
      "visit",
      "venue",
    ]),
    language: languageArg,
    worldview: z.enum(WORLDVIEWS).optional(),
  }),
  output: z.object({
    type: advertised<"Feature">({ type: "string" }),
    geometry: record<Place["geometry"]>(),
    properties: record<Place["properties"]>(),
  }),
  overflow: { tables: ["properties.metadata.photos", "properties.metadata.reviews"] },
  async run({ mapbox_id, ...options }, context) {
    const place = await placeDetails(context.mapbox, await readId(mapbox_id, context), options);
    const dataset = {
      kind: "places" as const,
      title: place.properties.name,
      features: [toRow(place)],
    };
    return { data: place, dataset };
  },
  text(place) {
    const { poi_category, operational_status, mapbox_id, metadata = {} } = place.properties;
    return join(
      "\n",
      `${labelOf(place)} ${formatPosition(place.geometry.coordinates)}`,
      poi_category && `categories: ${poi_category.join(", ")}`,
      operational_status === "closed" && "Permanently closed.",
      ...Object.entries(metadata).filter(([, value]) => value !== undefined && value !== null)
        .map(([key, value]) => `${key}: ${key === "open_hours" ? hours(value) : plain(value)}`),
      mapbox_id && `id: ${mapbox_id}`,
    );
  },
});

async function readId(value: string, { resolve }: ToolContext): Promise<string> {
  if (!isRef(value)) return value;
  const [first, ...others] = await resolve.features(value, "mapbox_id");
  if (others.length > 0) throw new ToolError(`mapbox_id: pick one place, as in ${value}#1.`);
  const id = first?.properties.mapbox_id;
  if (typeof id !== "string") throw new ToolError(`mapbox_id: ${value} is not a search result.`);
  return id;
}

function plain(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => plain(item?.url ?? item)).join(", ");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

const DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

const moment = z.object({ day: z.number(), time: z.string() });
const openHours = z.object({
  periods: z.array(z.object({ open: moment, close: moment.nullish() })).min(1),
});

function hours(value: unknown): string {
  const clock = (time: string): string => `${time.slice(0, 2)}:${time.slice(2)}`;
  const periods = openHours.safeParse(value).data?.periods.map(({ open, close }) =>
    `${DAYS[open.day]} ${clock(open.time)}${close ? `-${clock(close.time)}` : " onwards"}`
  );
  return periods
    ? `${periods.join(", ")} (local time)`
    : plain(Object(value).weekday_text ?? value);
}
