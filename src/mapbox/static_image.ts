import { ToolError } from "../errors.ts";
import type { Position } from "../geo/types.ts";
import type { Mapbox } from "./client.ts";
import { MapboxError, unreadable } from "./failures.ts";
import { lonLat, MAX_URL_LENGTH } from "./request.ts";

/** What is left of a URL after the endpoint, the style, the view and a long token. */
export const OVERLAY_ROOM = MAX_URL_LENGTH - 800;
export const MAX_OVERLAYS = 100;

/** In base64 this stays under the 1 MB at which some clients refuse a result. */
const MAX_IMAGE_BYTES = 700_000;
/** A PNG of more pixels is likely to be over the limit, and asking twice is billed twice. */
const MAX_PNG_PIXELS = 2_000_000;

const USE_CLASSIC = "Use a classic style such as mapbox/streets-v12 or " +
  "mapbox/satellite-streets-v12: the API cannot draw Standard, or styles that import it.";

export interface ImageRequest {
  style: string;
  /** In the API's syntax, already encoded. */
  overlays: string[];
  center: Position;
  zoom: number;
  width: number;
  height: number;
  retina: boolean;
}

export interface Image {
  bytes: Uint8Array;
  mimeType: string;
}

/** Fetches an image. One that is too large is asked for again: as JPEG, then at single density. */
export async function staticImage(
  mapbox: Mapbox,
  request: ImageRequest,
  warn: (message: string) => void,
): Promise<Image> {
  const { style, width, height, retina } = request;
  if (/^mapbox\/standard/.test(style)) throw new ToolError(`No image of ${style}. ${USE_CLASSIC}`);
  const density = retina ? "@2x" : "";
  const isHeavy = style.includes("satellite") || width * height * (retina ? 4 : 1) > MAX_PNG_PIXELS;
  for (
    const suffix of new Set([isHeavy ? `${density}.jpeg` : density, `${density}.jpeg`, ".jpeg"])
  ) {
    const image = await fetchImage(mapbox, request, suffix);
    if (image.bytes.length > MAX_IMAGE_BYTES) continue;
    if (!suffix.startsWith(density)) warn("The image is at normal density, to stay under 1 MB.");
    return image;
  }
  throw new ToolError("The image is over the 1 MB that clients accept. Ask for a smaller size.");
}

async function fetchImage(
  mapbox: Mapbox,
  { style, overlays, center, zoom, width, height }: ImageRequest,
  suffix: string,
): Promise<Image> {
  const view = `${lonLat(center)},${zoom}/${width}x${height}${suffix}`;
  const path = `styles/v1/${style}/static/${
    overlays.length > 0 ? `${overlays.join()}/` : ""
  }${view}`;
  const { headers, bytes } = await mapbox.send({ api: "Static Images", path }).catch((error) => {
    const blamesStyle = error instanceof MapboxError &&
      [400, 404, 410, 422].includes(error.status) &&
      (/style/i.test(error.message) || !style.startsWith("mapbox/"));
    throw blamesStyle ? new ToolError(`${error.message} ${USE_CLASSIC}`) : error;
  });
  const contentType = headers.get("content-type") ?? "";
  const [mimeType] = /^image\/(png|jpeg|webp)/.exec(contentType) ?? [];
  if (!mimeType || bytes.length === 0) throw unreadable("Static Images", contentType);
  return { bytes, mimeType };
}
