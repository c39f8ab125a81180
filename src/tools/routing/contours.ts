import { formatMeters, round } from "../../format.ts";
import { areaOf } from "../../geo/area.ts";
import { feature } from "../../geo/parts.ts";
import type { Feature } from "../../geo/types.ts";
import type { Contour } from "../../mapbox/navigation.ts";
import type { Profile } from "../../mapbox/route.ts";
import { contourPolygons } from "../../travel/reach.ts";

export type Metric = "time" | "distance";

/** The API wants each value once, in rising order. */
export function risingContours(values: number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}

/** In square kilometres. */
export function contourArea(contour: Contour): number {
  return round(areaOf(contourPolygons(contour)) / 1e6, 3);
}

export function contourName(value: number, metric: Metric): string {
  return metric === "time" ? `${value} min` : formatMeters(value);
}

export function contourFeatures(
  contours: Contour[],
  profile: Profile,
  metric: Metric,
  extra: Feature["properties"] = {},
): Feature[] {
  return contours.map(({ geometry, properties: { contour } }) =>
    feature(geometry, {
      name: `${contourName(contour, metric)} ${profile}`,
      contour,
      metric,
      ...extra,
    })
  );
}
