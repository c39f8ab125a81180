import { ToolError } from "../errors.ts";
import { formatMeters } from "../format.ts";
import { EARTH_RADIUS, RADIANS } from "../geo/sphere.ts";
import { isHeading } from "./layers.ts";
import {
  countPoints,
  countShapes,
  keepLargest,
  limitMarkers,
  mergePoints,
  simplifyUntil,
} from "./reduce.ts";
import type { Layer, Part, Scene } from "./scene.ts";

/** Some clients refuse a result of 1 MB. */
const MAX_BYTES = 900_000;
const MOST_MARKERS = 300;
const MOST_SHAPES = 8_000;
/** Without their properties, this many take about half of the room. */
const MOST_POINTS = 9_000;
/** About a metre. */
const FINEST_DEGREES = 1e-5;

/** The scene, with as little given up as lets it fit in one result. */
export function fitForPage(whole: Scene): { scene: Scene; warnings: string[] } {
  const warnings: string[] = [];
  const scene = limitMarkers(whole, MOST_MARKERS);
  const fits = (layers: Layer[]): boolean => bytesOf({ ...scene, layers }) <= MAX_BYTES;
  let layers = keepLargest(scene.layers, MOST_SHAPES);
  if (countPoints(layers) <= 2 * MOST_POINTS && fits(layers) && layers === scene.layers) {
    return { scene, warnings };
  }

  layers = mergePoints(layers, MOST_POINTS, FINEST_DEGREES);
  // Shapes are owed half of the room, so properties give way until they take no more than that.
  for (const keeps of [isHeading, () => false]) {
    const outlines = layers.map((layer) =>
      mapParts(layer, (part) => ({ ...part, coordinates: [] }))
    );
    if (bytesOf(outlines) <= MAX_BYTES / 2) break;
    layers = layers.map((layer) => withProperties(layer, keeps));
    warnings.push("The map has too much data for its popups to show every property.");
  }
  const simple = simplifyUntil(layers, FINEST_DEGREES, fits);
  if (!fits(simple.layers)) {
    throw new ToolError("The map's text and styles are too large to send. Draw less at a time.");
  }
  if (countPoints(layers) < countPoints(scene.layers)) {
    warnings.push("Nearby points are merged into counted clusters, which do not open further.");
  }
  if (simple.tolerance > FINEST_DEGREES) {
    const meters = simple.tolerance * RADIANS * EARTH_RADIUS;
    warnings.push(`Shapes on the map are simplified by about ${formatMeters(meters)}.`);
  }
  const [shown, all] = [countShapes(simple.layers), countShapes(scene.layers)];
  if (shown < all) {
    warnings.push(`The map has room for only the largest ${shown} of ${all} shapes.`);
  }
  return { scene: { ...scene, layers: simple.layers }, warnings };
}

/** Keeps the chosen properties, and any that the layer's GL style reads. */
function withProperties(layer: Layer, keeps: (key: string) => boolean): Layer {
  const style = JSON.stringify(layer.gl ?? "");
  const isRead = (key: string): boolean => style.includes(`"${key}"`) || style.includes(`{${key}}`);
  return mapParts(layer, (part) => {
    const kept = Object.entries(part.properties ?? {}).filter(([key]) => keeps(key) || isRead(key));
    return { ...part, properties: kept.length > 0 ? Object.fromEntries(kept) : undefined };
  });
}

function mapParts(layer: Layer, change: (part: Part<unknown>) => Part<unknown>): Layer {
  const [points, lines, polygons] = [layer.points, layer.lines, layer.polygons]
    .map((parts) => parts.map(change));
  return { ...layer, points, lines, polygons } as Layer;
}

function bytesOf(value: unknown): number {
  return new Blob([JSON.stringify(value)]).size;
}
