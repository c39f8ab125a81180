import * as is from "./checks.ts";
import { check, demand, type Endpoint, numbers, Refusal } from "./checks.ts";
import { jpeg, png } from "./images.ts";
import { decodePolyline, type Position } from "./plane.ts";

export type Overlay =
  | { type: "pin"; size: string; label?: string; color?: string; position: Position }
  | { type: "url"; url: string; position: Position }
  | { type: "path"; width?: number; stroke?: string; fill?: string; line: Position[] }
  | { type: "geojson"; geojson: GeoJson };

/** A Static Images request, taken apart. */
export interface StaticImage {
  style: string;
  overlays: Overlay[];
  view: "auto" | { box: number[] } | {
    center: Position;
    zoom: number;
    bearing?: number;
    pitch?: number;
  };
  width: number;
  height: number;
  retina: boolean;
}

interface GeoJson {
  type?: string;
  features?: GeoJson[];
  geometries?: GeoJson[];
  geometry?: GeoJson;
  properties?: Record<string, unknown>;
  coordinates?: unknown;
}

const STYLES = `streets-v12 outdoors-v12 light-v11 dark-v11 satellite-v9 satellite-streets-v12
  navigation-day-v1 navigation-night-v1`.split(/\s+/);
const COLOR = "([\\da-fA-F]{6}|[\\da-fA-F]{3})";
const PAINT = `(?:\\+${COLOR}(?:-(?:0?\\.\\d+|0|1|1\\.0))?)?`;
const PIN = new RegExp(`^pin-([sl])(?:-(\\d\\d?|[a-z][a-z-]*))?(?:\\+${COLOR})?\\((.+)\\)$`);
const PATH = new RegExp(`^path(?:-(\\d+(?:\\.\\d+)?))?${PAINT}${PAINT}\\(([?-~]+)\\)$`);

const listOf = (fewest: number, ok: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.length >= fewest && value.every(ok);
const isPosition = (value: unknown) =>
  listOf(2, Number.isFinite)(value) && is.position((value as number[]).slice(0, 2).join());
const isLine = listOf(2, isPosition);
const isRing = (ring: unknown) =>
  listOf(4, isPosition)(ring) && `${(ring as unknown[])[0]}` === `${(ring as unknown[]).at(-1)}`;
const COORDINATES: Record<string, (value: unknown) => boolean> = {
  Point: isPosition,
  MultiPoint: listOf(1, isPosition),
  LineString: isLine,
  MultiLineString: listOf(1, isLine),
  Polygon: listOf(1, isRing),
  MultiPolygon: listOf(1, listOf(1, isRing)),
};

function isGeoJson(value: unknown): boolean {
  const { type = "", features, geometries, geometry, coordinates } = (value ?? {}) as GeoJson;
  if (type === "FeatureCollection") return listOf(1, isGeoJson)(features);
  if (type === "GeometryCollection") return listOf(1, isGeoJson)(geometries);
  return type === "Feature" ? isGeoJson(geometry) : COORDINATES[type]?.(coordinates) ?? false;
}

function parseOverlay(text: string): Overlay {
  let match;
  if ((match = PIN.exec(text))) {
    const [, size, label, color, at] = match;
    return { type: "pin", size: size!, label, color, position: is.parsePosition(at!) };
  }
  if ((match = /^url-(https?:\/\/.+)\(([^()]+)\)$/.exec(text))) {
    return { type: "url", url: match[1]!, position: is.parsePosition(match[2]!) };
  }
  if ((match = PATH.exec(text))) {
    const [, width, stroke, fill, encoded] = match;
    const line = decodePolyline(encoded!, 5);
    demand(isLine(line), "Invalid path: not a polyline of precision 5");
    return { type: "path", width: Number(width) || undefined, stroke, fill, line };
  }
  if ((match = /^geojson\((.+)\)$/s.exec(text))) {
    const geojson = is.parseJson(match[1]!);
    demand(isGeoJson(geojson), "Invalid GeoJSON");
    return { type: "geojson", geojson: geojson as GeoJson };
  }
  throw new Refusal(`Invalid overlay: ${text.slice(0, 100)}`);
}

function parseView(text: string): StaticImage["view"] {
  if (text === "auto") return text;
  if (/^\[.*\]$/.test(text)) {
    demand(is.box(text.slice(1, -1)), "Invalid bounding box");
    return { box: numbers(text.slice(1, -1)) };
  }
  const rules = [
    ...[is.longitude, is.number(-85.0511, 85.0511)],
    ...[is.number(0, 22), is.number(0, 360), is.number(0, 60)],
  ].slice(0, Math.max(3, text.split(",").length));
  demand(is.tuple(...rules)(text), `Invalid center, zoom, bearing or pitch: ${text}`);
  const [longitude, latitude, zoom, bearing, pitch] = numbers(text);
  return { center: [longitude!, latitude!], zoom: zoom!, bearing, pitch };
}

function checkPadding(padding: string, { view, width, height }: StaticImage) {
  demand(view === "auto" || "box" in view, "Padding needs auto or a bounding box");
  const [top = 0, right = top, bottom = top, left = right] = numbers(padding);
  demand(top + bottom < height && left + right < width, "Padding leaves no room for the map");
}

export const staticImages: Endpoint = {
  api: "static",
  path:
    /^\/styles\/v1\/([^/]+\/[^/]+)\/static\/(?:([^/]+)\/)?([^/]+)\/(\d+)x(\d+)(@2x)?(\.png|\.jpeg)?$/,
  answer({ parts: [style, drawn, view, width, height, retina, extension], params, note }) {
    const [owner, name] = style!.split("/");
    demand(owner !== "mapbox" || STYLES.includes(name!), "Style not found", 404);
    check(params, {
      padding: is.listOf(is.integer(0), ",", 4),
      logo: is.boolean,
      attribution: is.boolean,
      ...{ before_layer: is.text, addlayer: is.text, setfilter: is.text, layer_id: is.text },
    });
    demand([width!, height!].every(is.integer(1, 1280)), "Width and height must be 1 to 1280");
    const overlays = (drawn?.split(/(?<=\)),(?=pin-|url-|path|geojson)/) ?? [])
      .map(decodeURIComponent).map(parseOverlay);
    const features = overlays.flatMap((o) => o.type === "geojson" && o.geojson.features || [{}]);
    demand(features.length <= 100, "An overlay may have at most 100 features");
    const image: StaticImage = {
      style: style!,
      overlays,
      view: parseView(decodeURIComponent(view!)),
      width: Number(width),
      height: Number(height),
      retina: retina !== undefined,
    };
    demand(image.view !== "auto" || overlays.length > 0, "Auto extent needs an overlay");
    if (params.padding) checkPadding(params.padding, image);
    note({ image });

    const asJpeg = extension ? extension === ".jpeg" : name === "satellite-v9";
    const scale = retina ? 2 : 1;
    const bytes = (asJpeg ? jpeg : png)(image.width * scale, image.height * scale);
    return new Response(bytes, { headers: { "Content-Type": `image/${asJpeg ? "jpeg" : "png"}` } });
  },
};
