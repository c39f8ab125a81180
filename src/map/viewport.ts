// @ts-types="@types/lineclip"
import { clipPolygon, clipPolyline } from "lineclip";
import { round } from "../format.ts";
import { RADIANS, wrapLongitude } from "../geo/sphere.ts";
import type { Box, Line, Position } from "../geo/types.ts";
import { type Camera, CLOSEST_FIT_ZOOM, type Layer, type Scene } from "./scene.ts";

const TILE_PIXELS = 512;
/** Room for a pin, which stands above its point. */
const PADDING = 48;

export interface Size {
  width: number;
  height: number;
}

/** The part of the world that an image shows. */
export interface Viewport {
  center: Position;
  zoom: number;
  /** A little larger than the image, so that cut edges fall outside it. */
  box: Box;
  /** A pixel's height in degrees. */
  pixel: number;
}

// Web Mercator, scaled so that it measures in degrees of longitude.
const toMercator = (latitude: number): number => Math.asinh(Math.tan(latitude * RADIANS)) / RADIANS;
const toLatitude = (y: number): number => Math.atan(Math.sinh(y * RADIANS)) / RADIANS;

export function viewportOf(camera: Camera, size: Size): Viewport {
  const { center, zoom } = "bounds" in camera ? fit(camera.bounds, size) : camera;
  const step = 360 / (TILE_PIXELS * 2 ** zoom);
  const [x, y] = [center[0], toMercator(center[1])];
  const [dx, dy] = [(size.width / 2 + PADDING) * step, (size.height / 2 + PADDING) * step];
  const box: Box = [x - dx, toLatitude(y - dy), x + dx, toLatitude(y + dy)];
  return { center, zoom, box, pixel: step * Math.cos(center[1] * RADIANS) };
}

function fit([west, south, east, north]: Box, { width, height }: Size) {
  const [bottom, top] = [toMercator(south), toMercator(north)];
  const zoomFor = (pixels: number, degrees: number): number =>
    Math.log2(Math.max(pixels - 2 * PADDING, pixels / 2) / TILE_PIXELS * 360 / degrees);
  const zoom = Math.min(
    zoomFor(width, east - west),
    zoomFor(height, top - bottom),
    CLOSEST_FIT_ZOOM,
  );
  const center: Position = [wrapLongitude((west + east) / 2), toLatitude((bottom + top) / 2)];
  return { center, zoom: Math.max(0, round(zoom, 2)) };
}

/** What falls within a box, cut at the antimeridian and with longitudes from -180 to 180. */
export function crop(scene: Scene, [west, south, east, north]: Box): Scene {
  const spans = east - west >= 360 ? [[-180, 180] as const] : [-360, 0, 360]
    .map((turn) => [Math.max(-180, west + turn), Math.min(180, east + turn)] as const)
    .filter(([from, to]) => from < to);
  const inView = ({ coordinates: [x, y] }: { coordinates: Position }): boolean =>
    y >= south && y <= north && spans.some(([from, to]) => x >= from && x <= to);
  const windows = spans.flatMap(([from, to]) =>
    [-360, 0, 360].map((turn) => ({
      box: [from + turn, south, to + turn, north] as Box,
      back: (line: Line): Line => turn ? line.map(([x, y]) => [x - turn, y]) : line,
    }))
  );
  const cropLayer = (layer: Layer): Layer => ({
    ...layer,
    points: layer.points.filter(inView),
    lines: windows.flatMap(({ box, back }) =>
      layer.lines.flatMap((part) =>
        clipPolyline(part.coordinates, box).filter((line) => line.length > 1)
          .map((line) => ({ ...part, coordinates: back(line) }))
      )
    ),
    polygons: windows.flatMap(({ box, back }) =>
      layer.polygons.flatMap((part) => {
        const rings = part.coordinates.map((ring) => back(clipPolygon(ring.slice(1), box)));
        const closed = rings.filter((ring) => ring.length > 2).map((ring) => [...ring, ring[0]!]);
        return rings[0]!.length > 2 ? { ...part, coordinates: closed } : [];
      })
    ),
  });
  return { ...scene, markers: scene.markers.filter(inView), layers: scene.layers.map(cropLayer) };
}
