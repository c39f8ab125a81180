import * as z from "zod";
import type { Position } from "../geo/types.ts";
import type { Mapbox } from "./client.ts";
import { MapboxError } from "./failures.ts";
import { number } from "./lenient.ts";
import { lonLat } from "./request.ts";

export const CONTOUR_INTERVAL_METERS = 10;

const contoursSchema = z.object({
  features: z.array(z.object({ properties: z.object({ ele: number }) })),
});

/** The highest contour under a point, in metres. Null where there is no terrain data. */
export async function elevationAt(mapbox: Mapbox, position: Position): Promise<number | null> {
  try {
    const { features } = await mapbox.json({
      api: "Tilequery",
      path: `v4/mapbox.mapbox-terrain-v2/tilequery/${lonLat(position)}.json`,
      // Contours are stacked and come in any order, so a low limit could cut off the top one.
      query: { layers: "contour", limit: 50 },
    }, contoursSchema);
    const heights = features.flatMap(({ properties }) => properties.ele ?? []);
    return heights.length > 0 ? Math.max(...heights) : null;
  } catch (error) {
    if (error instanceof MapboxError && error.status === 404) return null;
    throw error;
  }
}
