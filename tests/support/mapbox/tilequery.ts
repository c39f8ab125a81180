import * as is from "./checks.ts";
import { check, demand, type Endpoint } from "./checks.ts";
import { range, seeded, sortBy } from "./plane.ts";
import { town } from "./town.ts";

export const tilequery: Endpoint = {
  api: "tilequery",
  path: /^\/v4\/([^/]+)\/tilequery\/([^/]+)\.json$/,
  answer({ parts: [tileset, at], params }) {
    demand(tileset === "mapbox.mapbox-terrain-v2", "Tileset not found", 404);
    check(params, {
      radius: is.number(0),
      limit: is.integer(1, 50),
      dedupe: is.boolean,
      geometry: is.oneOf("polygon", "linestring", "point"),
      layers: is.listOf(is.text),
    });
    const coordinates = is.parsePosition(decodeURIComponent(at!));
    const height = town.elevation(coordinates);
    const wanted = height !== null && (params.layers?.split(",").includes("contour") ?? true);
    // Every contour below the point encloses it, and they come in no useful order.
    const contours = sortBy(range(wanted ? Math.floor(height / 10) + 1 : 0), seeded(3));
    const features = contours.slice(0, Number(params.limit ?? 5)).map((level) => ({
      type: "Feature",
      id: level + 1,
      geometry: { type: "Point", coordinates },
      properties: {
        ele: level * 10,
        index: [10, 5, 2, 1].find((every) => level % every === 0),
        tilequery: { distance: 0, geometry: "polygon", layer: "contour" },
      },
    }));
    return { type: "FeatureCollection", features };
  },
};
