import * as z from "zod";
import { positionFault } from "../../datasets/geojson.ts";
import { clip, count, join } from "../../format.ts";
import type { Box, Position } from "../../geo/types.ts";
import { BLUE, END, START } from "../../map/colors.ts";
import { composeScene } from "../../map/compose.ts";
import { glLayer } from "../../map/layers.ts";
import type { Layer, Marker, Scene } from "../../map/scene.ts";
import { publicToken } from "../../mapbox/public_token.ts";
import { advertised, geometryArg } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import {
  colorArg,
  handoff,
  imageOf,
  legendText,
  loadRefs,
  OWN_MARKERS,
  pageArg,
  pageMeta,
  refsArg,
  replayNote,
  sceneForPage,
} from "./deliver.ts";

const IMAGE = { width: 800, height: 500, retina: false };

const position = z.array(z.number()).length(2).transform((pair, context) => {
  const fault = positionFault(pair as Position);
  if (fault) context.addIssue(fault);
  return pair as Position;
});

const marker = z.object({
  coordinates: advertised({
    anyOf: [{ type: "array", items: { type: "number" } }, { type: "string" }],
  })
    .describe("[lng, lat] or a ref"),
  style: z.enum(["pin", "numbered", "start", "end"]).optional(),
  label: z.string().optional(),
  color: colorArg.optional(),
  popup: z.string().optional(),
  mapbox_id: z.string().optional().describe("Opens the place's details on click"),
});

const input = z.object({
  payload_refs: refsArg,
  summary: z.string().optional().describe("Title"),
  layers: z.array(z.object({
    id: z.string().optional(),
    type: z.enum(["fill", "line", "circle", "symbol"]),
    data: geometryArg(2).describe("GeoJSON or ref"),
    paint: z.record(z.string(), z.unknown()).optional(),
    layout: z.record(z.string(), z.unknown()).optional(),
    slot: z.enum(["bottom", "middle", "top"]).optional(),
  })).max(100).default([]).describe("Mapbox GL layers of your own"),
  markers: z.array(marker).default([]),
  legend: z.array(z.object({
    label: z.string(),
    color: colorArg,
    opacity: z.number().min(0).max(1).optional(),
  })).optional(),
  camera: z.object({
    center: position.optional(),
    zoom: z.number().min(0).max(22).optional(),
    bounds: z.array(position).length(2).optional().describe("[[west, south], [east, north]]")
      .refine((box) => !box || box[0]![1] <= box[1]![1], "expected the south-west corner first"),
  }).optional(),
  baseStyle: z.enum(["standard", "standard-satellite"]).default("standard"),
  baseMapConfig: z.record(z.string(), z.unknown()).optional().describe(
    "Mapbox Standard options: lightPreset (dawn, day, dusk, night), theme (default, faded, " +
      "monochrome), colorWater, colorLand, colorRoads, colorGreenspace, showPlaceLabels, " +
      "showRoadLabels, showPointOfInterestLabels, show3dObjects…",
  ),
  _page: pageArg,
});

export const renderMapTool = defineTool({
  name: "render_map_tool",
  title: "Show a map",
  description: "Show the user an interactive map, or an image where the client has no map view. " +
    "Put every ref in one call: each is styled, listed and fitted for you, so never retype " +
    "its geometry. For an image to look at yourself: static_map_image_tool.",
  toolset: "maps",
  meta: pageMeta("render_map_tool"),
  input,
  // No output schema: it would bind the image answer too, and clients that get structured content
  // may drop the image beside it.
  async run({ _page, ...args }, context) {
    const { mapbox, notes, settings, showsApps } = context;
    if (_page === "scene" && settings.ui) {
      return await sceneForPage(args, () => sceneOf(args, context), context);
    }
    const scene = await sceneOf(args, context);
    const counts = { layer_count: scene.layers.length, marker_count: scene.markers.length };
    const what = `${count(counts.layer_count, "layer")}, ${count(counts.marker_count, "marker")}`;
    const wantsLive = showsApps && !_page;
    const token = wantsLive ? await publicToken(mapbox, settings.publicToken) : undefined;
    if (token) {
      const message = `The map is in the chat (${what}).`;
      return {
        data: { rendered: true, ...counts, summary: scene.title, message },
        meta: await handoff(scene, token, context),
        attachments: await replayNote(args, context),
      };
    }

    const style = classicStyle(scene);
    const image = await imageOf({ ...scene, style }, IMAGE, context);
    if (wantsLive) {
      notes.warn(
        "A live map needs a public token: set MAPBOX_PUBLIC_TOKEN, or add the tokens:read scope.",
      );
    }
    if (args.baseMapConfig || args.layers.some(needsGl)) {
      notes.warn(
        `The image, on ${style}, only approximates baseMapConfig, symbol layers and expressions.`,
      );
    }
    const message = join(
      " ",
      `A static image of the map is attached (${what}).`,
      legendText(scene),
    );
    return { data: { message }, attachments: [image] };
  },
  text: ({ message }) => String(message),
});

async function sceneOf(args: z.output<typeof input>, context: ToolContext): Promise<Scene> {
  const { payload_refs, markers, legend, camera } = args;
  const datasets = await loadRefs(payload_refs, args.layers.length + markers.length > 0, context);
  const layers: Layer[] = [];
  for (const [index, { id: _id, data, ...style }] of args.layers.entries()) {
    layers.push(glLayer(await context.resolve.features(data, `layers[${index}].data`), style));
  }
  const placed: Marker[] = [];
  let numbered = 0;
  for (const [index, own] of markers.entries()) {
    const at = await context.resolve.point(own.coordinates, `markers[${index}].coordinates`);
    placed.push(toMarker(own, at, own.style === "numbered" ? ++numbered : 0));
  }
  return composeScene({
    datasets,
    layers,
    markers: placed,
    legend: legend?.length ? legend : undefined,
    title: args.summary,
    view: { ...camera, bounds: camera?.bounds?.flat() as Box | undefined },
    style: `mapbox/${args.baseStyle}`,
    config: args.baseMapConfig,
  });
}

function toMarker(own: z.output<typeof marker>, coordinates: Position, number: number): Marker {
  const { style = "pin", label, popup, mapbox_id } = own;
  const [color, standIn] = {
    pin: [BLUE, undefined],
    numbered: [BLUE, String(number)],
    start: [START, "A"],
    end: [END, "B"],
  }[style];
  // A label too long for the marker is its name.
  const fits = label !== undefined && [...label].length <= 3;
  const [name, note] = [fits ? undefined : label, popup].filter((text) => text !== undefined)
    .map((text) => clip(text, 1000));
  return {
    coordinates,
    color: own.color ?? color!,
    label: fits ? label : standIn,
    properties: { name, note, mapbox_id },
    group: name || mapbox_id ? OWN_MARKERS : undefined,
  };
}

/** The Static Images API cannot draw Standard, so the nearest of the older styles stands in. */
function classicStyle({ style, config = {} }: Scene): string {
  if (style === "mapbox/standard-satellite") return "mapbox/satellite-streets-v12";
  if (config.lightPreset === "night" || config.lightPreset === "dusk") return "mapbox/dark-v11";
  return config.theme === "monochrome" ? "mapbox/light-v11" : "mapbox/streets-v12";
}

function needsGl({ type, paint = {} }: z.output<typeof input>["layers"][number]): boolean {
  const isExpression = (value: unknown): boolean =>
    Array.isArray(value) && typeof value[0] === "string" && value[0] !== "get";
  return type === "symbol" || Object.values(paint).some(isExpression);
}
