/** Stands in for Mapbox's styles: the made-up town's streets and river, with no tiles to fetch. */

import { toPosition } from "../support/mapbox/plane.ts";
import { RIVER, segments } from "../support/mapbox/roads.ts";

export const LAND = { day: "#f1efe9", night: "#272c36" };

const streets = segments.map(({ a, b, road }) => ({
  type: "Feature",
  properties: { width: road.speed >= 45 ? 2.2 : 1 },
  geometry: { type: "LineString", coordinates: [toPosition(a.point), toPosition(b.point)] },
}));

function water(west: number, south: number, east: number, north: number) {
  const corners = [[west, south], [east, south], [east, north], [west, north], [west, south]];
  const geometry = { type: "Polygon", coordinates: [corners.map(toPosition)] };
  return { type: "Feature", properties: {}, geometry };
}

const waters = [
  water(RIVER.west + 30, -3200, RIVER.east - 30, 9000),
  water(-9e4, -9e4, 2e4, -3200),
];

/** The Standard styles take options and have slots, as the real ones do. */
export function baseMap(name: string) {
  const isStandard = name.startsWith("standard");
  const byLight = (day, night) =>
    isStandard
      ? ["match", ["config", "lightPreset"], "night", night, day]
      : name.startsWith("dark")
      ? night
      : day;
  const source = (features) => ({
    type: "geojson",
    data: { type: "FeatureCollection", features },
    attribution: '<a href="https://example.com/credit">Test map of a made-up town</a>',
  });
  const slot = (id) => isStandard ? [{ id, type: "slot" }] : [];
  const width = (scale) => ["*", scale, ["get", "width"]];
  return {
    version: 8,
    name,
    glyphs: "mapbox://fonts/mapbox/{fontstack}/{range}.pbf",
    ...isStandard && {
      schema: {
        lightPreset: { default: "day" },
        colorWater: { default: "#a9d3f0" },
        show3dObjects: { default: true },
      },
    },
    sources: { streets: source(streets), water: source(waters) },
    layers: [
      {
        id: "land",
        type: "background",
        paint: { "background-color": byLight(LAND.day, LAND.night) },
      },
      {
        id: "water",
        type: "fill",
        source: "water",
        paint: {
          "fill-color": byLight(isStandard ? ["config", "colorWater"] : "#a9d3f0", "#18304a"),
        },
      },
      ...slot("bottom"),
      {
        id: "streets",
        type: "line",
        source: "streets",
        paint: {
          "line-color": byLight("#ffffff", "#414958"),
          "line-width": [
            "interpolate",
            ["exponential", 2],
            ["zoom"],
            10,
            width(0.7),
            16,
            width(12),
          ],
        },
      },
      ...slot("middle"),
      ...slot("top"),
    ],
  };
}
