import * as z from "zod";
import { ToolError } from "../../errors.ts";
import { join } from "../../format.ts";
import { decodePolyline } from "../../geo/polyline.ts";
import type { Feature } from "../../geo/types.ts";
import { BLUE, toHex } from "../../map/colors.ts";
import { composeScene } from "../../map/compose.ts";
import { forPopup, layerOf, lookOf } from "../../map/layers.ts";
import type { Layer, Marker, Scene } from "../../map/scene.ts";
import icons from "../../mapbox/maki_icons.json" with { type: "json" };
import { advertised, pointArg } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import {
  colorArg,
  imageOf,
  legendText,
  loadRefs,
  pageArg,
  pageMeta,
  refsArg,
  replayNote,
  sceneForPage,
} from "./deliver.ts";

const pixels = z.number().min(1).max(1280).transform(Math.round);
const opacity = z.number().min(0).max(1).optional();

// One flat object, since several clients refuse or garble a union of objects.
const overlay = z.object({
  type: z.enum(["marker", "custom-marker", "path", "geojson"]),
  longitude: z.number().optional(),
  latitude: z.number().optional(),
  size: z.enum(["small", "large"]).optional(),
  label: z.string().optional().describe("a-z, 0-99 or a Maki icon"),
  color: colorArg.optional(),
  url: z.string().optional().describe("custom-marker image")
    .refine((url) => !url || /^https?:\/\/\S+$/.test(url), "expected an http or https URL"),
  encodedPolyline: z.string().optional().describe("path, precision 5"),
  strokeWidth: z.number().min(0).max(100).optional(),
  strokeColor: colorArg.optional(),
  strokeOpacity: opacity,
  fillColor: colorArg.optional(),
  fillOpacity: opacity,
  data: advertised({ type: "object" }).optional().describe("geojson, with simplestyle"),
});

const input = z.object({
  payload_refs: refsArg,
  center: pointArg.optional(),
  zoom: z.number().min(0).max(22).optional(),
  size: z.object({ width: pixels, height: pixels }).prefault({ width: 800, height: 500 }),
  style: z.string().default("mapbox/streets-v12")
    .transform((style) => style.replace("mapbox://styles/", "").replace(/^(?!.*\/)/, "mapbox/"))
    .refine((style) => /^[\w-]+\/[\w-]+$/.test(style), "expected an id such as mapbox/dark-v11"),
  highDensity: z.boolean().default(false),
  overlays: z.array(overlay).default([]),
  _page: pageArg,
});

export const staticMapImageTool = defineTool({
  name: "static_map_image_tool",
  title: "Map image",
  description: "A map as an image, of refs, overlays or a center. It fits the data unless given " +
    "center or zoom. To let the user explore: render_map_tool.",
  toolset: "maps",
  meta: pageMeta("static_map_image_tool"),
  input,
  async run({ _page, ...args }, context) {
    if (_page === "scene" && context.settings.ui) {
      return await sceneForPage(args, () => sceneOf(args, context), context);
    }
    const scene = await sceneOf(args, context);
    const image = await imageOf(scene, { ...args.size, retina: args.highDensity }, context);
    const { width, height } = args.size;
    const resolved = context.notes.resolved.length > 0 && "center" in scene.camera
      ? { center: scene.camera.center }
      : undefined;
    return {
      data: {
        message: join(" ", `A ${width}×${height} map image is attached.`, legendText(scene)),
      },
      attachments: [image, ...context.showsApps ? await replayNote(args, context, resolved) : []],
    };
  },
  text: ({ message }) => String(message),
});

async function sceneOf(args: z.output<typeof input>, context: ToolContext): Promise<Scene> {
  const { payload_refs, overlays, zoom, style } = args;
  const datasets = await loadRefs(payload_refs, overlays.length > 0, context);
  const layers: Layer[] = [];
  const markers: Marker[] = [];
  for (const [index, own] of overlays.entries()) {
    const features = await featuresOf(own, `overlays[${index}]`, context);
    const look = lookOf(BLUE, { width: own.type === "path" ? 5 : 2, fillOpacity: 0.4 });
    layers.push(layerOf(features.filter(({ geometry }) => geometry?.type !== "Point"), { look }));
    for (const { geometry, properties } of features) {
      if (geometry?.type !== "Point") continue;
      markers.push({ coordinates: geometry.coordinates, ...markerStyle(properties, own.url) });
    }
  }
  const center = args.center === undefined
    ? undefined
    : (await context.resolve.stop(args.center, "center")).position;
  return composeScene({ datasets, layers, markers, view: { center, zoom }, style });
}

/** Every kind of overlay can be said in GeoJSON with simplestyle properties. */
async function featuresOf(
  own: z.output<typeof overlay>,
  name: string,
  { resolve }: ToolContext,
): Promise<Feature[]> {
  const needs = <T>(value: T | undefined, key: string): T => {
    if (value === undefined) throw new ToolError(`${name}.${key} is required for a ${own.type}.`);
    return value;
  };
  if (own.type === "geojson") {
    return await resolve.features(needs(own.data, "data"), `${name}.data`);
  }
  if (own.type === "custom-marker") needs(own.url, "url");
  const isPath = own.type === "path";
  if (isPath && !/^[?-~]+$/.test(needs(own.encodedPolyline, "encodedPolyline"))) {
    throw new ToolError(`${name}.encodedPolyline is not an encoded polyline.`);
  }
  const [shape] = await resolve.features(
    isPath
      ? decodePolyline(own.encodedPolyline!, 5)
      : [needs(own.longitude, "longitude"), needs(own.latitude, "latitude")],
    isPath ? `${name}.encodedPolyline` : name,
    !isPath ? "points" : own.fillColor ? "polygons" : "lines",
  );
  const properties = {
    "marker-size": own.size ?? "small",
    "marker-symbol": own.label,
    "marker-color": own.color,
    stroke: own.strokeColor,
    "stroke-width": own.strokeWidth,
    "stroke-opacity": own.strokeOpacity,
    fill: own.fillColor,
    "fill-opacity": own.fillOpacity,
  };
  return [{ ...shape!, properties }];
}

function markerStyle(properties: Feature["properties"], url?: string): Omit<Marker, "coordinates"> {
  const symbol = String(properties["marker-symbol"] ?? "");
  const icon = icons.find((name) => name === symbol.toLowerCase());
  return {
    color: toHex(properties["marker-color"]) ?? BLUE,
    label: icon ? undefined : /^(\d+$|.)/u.exec(symbol)?.[0],
    properties: forPopup({ name: symbol.length > 2 ? symbol : undefined, ...properties }),
    image: { small: properties["marker-size"] !== "large", icon, url },
  };
}
