import { ToolError } from "../errors.ts";
import { round } from "../format.ts";
import { encodePolyline } from "../geo/polyline.ts";
import type { Line, Polygon } from "../geo/types.ts";
import { lonLat } from "../mapbox/request.ts";
import { type ImageRequest, MAX_OVERLAYS, OVERLAY_ROOM } from "../mapbox/static_image.ts";
import {
  countPoints,
  countShapes,
  keepLargest,
  limitMarkers,
  mergePoints,
  simplifyUntil,
} from "./reduce.ts";
import type { Layer, Look, Marker, Scene } from "./scene.ts";
import { crop, type Size, viewportOf } from "./viewport.ts";

/** Up to this many overlays are kept for shapes, however many points there are. */
const SHAPES_SHARE = 40;
/** And this many for unlabelled points, where they and the markers cannot all be shown. */
const POINTS_SHARE = 25;
/** Simplifying by fewer pixels than this goes unnoticed. */
const NOTICEABLE_PIXELS = 4;

export interface ImageOptions extends Size {
  retina: boolean;
}

/** A scene as a request to the Static Images API, where all of it has to fit in one URL. */
export function fitForImage(
  whole: Scene,
  options: ImageOptions,
): { request: ImageRequest; warnings: string[] } {
  const warnings: string[] = [];
  const { center, zoom, box, pixel } = viewportOf(whole.camera, options);
  const visible = crop(whole, box);
  const shapeCount = countShapes(visible.layers);
  const pointCount = countPoints(visible.layers) + visible.markers.length;
  const pinRoom = MAX_OVERLAYS - Math.min(shapeCount, SHAPES_SHARE);
  const scene = limitMarkers(visible, pointCount > pinRoom ? pinRoom - POINTS_SHARE : pinRoom);
  const merged = mergePoints(scene.layers, pinRoom - scene.markers.length, 4 * pixel);
  // The last overlay is on top, and the first markers matter most.
  const pins = [...merged.flatMap(smallPins), ...scene.markers.toReversed()]
    .slice(-pinRoom).map(pin);

  const overlaysOf = (layers: Layer[]): string[] => [...layers.flatMap(shapes), ...pins];
  const fits = (layers: Layer[]): boolean => overlaysOf(layers).join().length <= OVERLAY_ROOM;
  if (!fits([])) throw new ToolError("The markers' URLs are too long for one image. Use fewer.");
  const largest = keepLargest(merged, MAX_OVERLAYS - pins.length);
  const { layers, tolerance } = simplifyUntil(largest, pixel / 2, fits);

  if (pins.length < pointCount) {
    warnings.push(
      `The image has room for ${pins.length} pins, spread among the ${pointCount} points.`,
    );
  }
  if (countShapes(layers) < shapeCount) {
    warnings.push(
      `The image has room for only the largest ${countShapes(layers)} of ${shapeCount} shapes.`,
    );
  }
  if (tolerance > NOTICEABLE_PIXELS * pixel) {
    warnings.push(
      `Shapes in the image are simplified by about ${round(tolerance / pixel)} pixels.`,
    );
  }
  if (whole.layers.length + whole.markers.length > 0 && pointCount + shapeCount === 0) {
    warnings.push("All of the data is outside the image. Leave out the center and zoom to fit it.");
  }
  const request = { style: whole.style, overlays: overlaysOf(layers), center, zoom, ...options };
  return { request, warnings };
}

function smallPins({ points, look }: Layer): Marker[] {
  return points.map(({ coordinates, look: own }) => (
    { coordinates, color: own?.color ?? look.color, properties: {}, image: { small: true } }
  ));
}

function pin({ coordinates, color, label = "", image: { small, icon, url } = {} }: Marker): string {
  const at = `(${lonLat(coordinates)})`;
  if (url) return `url-${encode(url)}${at}`;
  // The API draws a number up to 99, one plain letter, or an icon.
  const [symbol = icon] = icon ? [] : /^(\d\d?$|[a-z])/.exec(label.toLowerCase()) ?? [];
  return `pin-${small ? "s" : "l"}${symbol ? `-${symbol}` : ""}+${color.slice(1)}${at}`;
}

function shapes({ look, lines, polygons }: Layer): string[] {
  return [
    ...polygons.map((part) => area(part.coordinates, { ...look, ...part.look })),
    ...lines.map((part) => path(part.coordinates, { ...look, ...part.look }, "")),
  ];
}

function path(line: Line, { width, color, opacity }: Look, fill: string): string {
  const stroke = `${round(width, 1)}+${color.slice(1)}-${round(opacity, 2)}`;
  return `path-${stroke}${fill}(${encode(encodePolyline(line, 5))})`;
}

/** A path is several times shorter than GeoJSON, but cannot have holes. */
function area(rings: Polygon, look: Look): string {
  const { color, width, opacity, fill, fillOpacity } = look;
  if (rings.length === 1) {
    return path(rings[0]!, look, `+${fill.slice(1)}-${round(fillOpacity, 2)}`);
  }
  const coordinates = rings.map((ring) => ring.map(([x, y]) => [round(x, 5), round(y, 5)]));
  const properties = {
    stroke: color,
    "stroke-width": width,
    "stroke-opacity": opacity,
    fill,
    "fill-opacity": fillOpacity,
  };
  const feature = { type: "Feature", geometry: { type: "Polygon", coordinates }, properties };
  return `geojson(${encode(JSON.stringify(feature))})`;
}

/** Brackets would end the overlay, and `encodeURIComponent` leaves them alone. */
function encode(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replaceAll("(", "%28").replaceAll(")", "%29");
}
