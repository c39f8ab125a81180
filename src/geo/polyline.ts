import codec from "@googlemaps/polyline-codec";
import type { Line } from "./types.ts";

// The encoding puts latitude first.

export function encodePolyline(line: Line, precision: 5 | 6): string {
  return codec.encode(line.map(([longitude, latitude]) => [latitude, longitude]), precision);
}

export function decodePolyline(encoded: string, precision: number): Line {
  return codec.decode(encoded, precision).map(([latitude, longitude]) => [longitude, latitude]);
}
