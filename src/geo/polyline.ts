// Deno and its bundler pick different entries of this package, so one is named.
// @ts-types="@googlemaps/polyline-codec"
import * as codec from "@googlemaps/polyline-codec/dist/index.esm.js";
import type { Line } from "./types.ts";

// The encoding puts latitude first.

export function encodePolyline(line: Line, precision: 5 | 6): string {
  return codec.encode(line.map(([longitude, latitude]) => [latitude, longitude]), precision);
}

export function decodePolyline(encoded: string, precision: number): Line {
  return codec.decode(encoded, precision).map(([latitude, longitude]) => [longitude, latitude]);
}
