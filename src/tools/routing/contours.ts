import { formatMeters, round } from "../../format.ts";
import { areaOf } from "../../geo/area.ts";
import type { Feature } from "../../geo/types.ts";
import type { Contour } from "../../mapbox/navigation.ts";
import type { Profile } from "../../mapbox/route.ts";
import { contourPolygons } from "../../travel/reach.ts";

export type Metric = "time" | "distance";

/** The API wants each value once, in rising order. */
export function risingContours(values: number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}

export type ContourProperties = {
  name: string;
  contour: number;
  metric: Metric;
  area_sqkm: number;
};

export function contourFeatures(
  contours: Contour[],
  profile: Profile,
  metric: Metric,
  extra: Feature["properties"] = {},
): (Feature & { properties: ContourProperties })[] {
  return contours.map((outline) => {
    const { contour } = outline.properties;
    const name = `${metric === "time" ? `${contour} min` : formatMeters(contour)} ${profile}`;
    const area_sqkm = round(areaOf(contourPolygons(outline)) / 1e6, 3);
    const properties = { name, contour, metric, area_sqkm, ...extra };
    return { type: "Feature", geometry: outline.geometry, properties };
  });
}
