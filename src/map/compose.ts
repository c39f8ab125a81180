import type { Dataset } from "../datasets/dataset.ts";
import { ToolError } from "../errors.ts";
import { clip } from "../format.ts";
import { bboxOf } from "../geo/bbox.ts";
import { wrapLongitude } from "../geo/sphere.ts";
import type { Box, Position } from "../geo/types.ts";
import { palette } from "./colors.ts";
import { drawDataset, headingOf } from "./looks.ts";
import type { Camera, Drawing, Layer, LegendEntry, Scene } from "./scene.ts";

const CENTERED_ZOOM = 12;
const MAX_LATITUDE = 85.05;

/** What a caller asks for. Whatever is left out is worked out from the data. */
export interface Request extends Partial<Drawing>, Pick<Scene, "style" | "config"> {
  datasets: Dataset[];
  title?: string;
  view: { center?: Position; zoom?: number; bounds?: Box };
}

export function composeScene(request: Request): Scene {
  const { datasets, style, config } = request;
  const nextColor = palette();
  const drawings = datasets.map((dataset) => drawDataset(dataset, nextColor, datasets));
  // Areas go under lines and lines under points, whatever the order of the refs.
  const height = ({ polygons, lines }: Layer): number => polygons.length ? 0 : lines.length ? 1 : 2;
  const layers = drawings.flatMap(({ layers }) => layers).sort((a, b) => height(a) - height(b))
    .concat(request.layers ?? [])
    .filter(({ points, lines, polygons }) => points.length + lines.length + polygons.length > 0);
  const markers = drawings.flatMap(({ markers }) => markers).concat(request.markers ?? []);
  const legend = request.legend ?? distinct(drawings.flatMap(({ legend }) => legend));
  const title = request.title ?? [...new Set(datasets.map(headingOf))].join(" · ");
  return {
    title: clip(title, 200),
    layers,
    markers,
    legend: legend.map((entry) => ({ ...entry, label: clip(entry.label, 100) })),
    camera: cameraFor({ layers, markers, legend }, request.view),
    style,
    config,
  };
}

function distinct(legend: LegendEntry[]): LegendEntry[] {
  const colorsByLabel = new Map<string, Set<string>>();
  return legend.flatMap((entry) => {
    const colors = colorsByLabel.getOrInsert(entry.label, new Set());
    if (colors.has(entry.color)) return [];
    const { size } = colors.add(entry.color);
    return { ...entry, label: size > 1 ? `${entry.label} (${size})` : entry.label };
  });
}

function cameraFor(drawing: Drawing, { center, zoom, bounds }: Request["view"]): Camera {
  const drawable = (latitude: number): number =>
    Math.max(-MAX_LATITUDE, Math.min(MAX_LATITUDE, latitude));
  if (center && !bounds) {
    return { center: [center[0], drawable(center[1])], zoom: zoom ?? CENTERED_ZOOM };
  }
  const [west, south, edge, north] = bounds ?? boundsOf(drawing);
  const east = edge < west ? edge + 360 : edge;
  return bounds || zoom === undefined
    ? { bounds: [west, drawable(south), east, drawable(north)] }
    : { center: [wrapLongitude((west + east) / 2), drawable((south + north) / 2)], zoom };
}

function boundsOf({ layers, markers }: Drawing): Box {
  if (layers.length + markers.length === 0) {
    throw new ToolError(
      "There is nothing to draw. Pass a ref that has locations in payload_refs, shapes of your " +
        "own, or a center. batch_geocode_tool can locate rows that have only an address.",
    );
  }
  const coordinates = <T>(parts: { coordinates: T }[]): T[] => parts.map((p) => p.coordinates);
  return bboxOf({
    points: coordinates([...markers, ...layers.flatMap(({ points }) => points)]),
    lines: coordinates(layers.flatMap(({ lines }) => lines)),
    polygons: coordinates(layers.flatMap(({ polygons }) => polygons)),
  });
}
