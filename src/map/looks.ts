/** How each kind of result is drawn. */

import type { Dataset, DatasetKind } from "../datasets/dataset.ts";
import { formatMeters, formatSeconds, join } from "../format.ts";
import type { Feature, Position } from "../geo/types.ts";
import { END, NEUTRAL, PALETTE_SIZE, shade, START } from "./colors.ts";
import { forPopup, layerOf, lookOf, simplestyle } from "./layers.ts";
import type { Drawing, Layer, Marker } from "./scene.ts";

/** More points than this are clustered rather than numbered. The API's pins stop at 99. */
const MOST_NUMBERED = 99;

type Pin = Feature<{ type: "Point"; coordinates: Position }>;
type Draw = (dataset: Dataset, nextColor: () => string) => Drawing;

export function drawDataset(dataset: Dataset, nextColor: () => string): Drawing {
  const { layers, markers, legend } = DRAW[dataset.kind](dataset, nextColor);
  const behind = backdrop(dataset, legend[0]?.color ?? NEUTRAL);
  return {
    layers: [...behind.layers, ...layers],
    markers: [...markers, ...behind.markers],
    legend: [...legend, ...behind.legend],
  };
}

const DRAW: Record<DatasetKind, Draw> = {
  places: (dataset, nextColor) => plain(dataset, nextColor()),
  match: ({ features, title }, nextColor) => {
    const color = nextColor();
    return { layers: [road(features, color)], markers: [], legend: [{ label: title, color }] };
  },
  trip: (dataset, nextColor) => {
    const color = nextColor();
    const stops = plain({ ...dataset, features: dataset.features.filter(isPin) }, color);
    const line = road(dataset.features.filter((feature) => !isPin(feature)), color);
    return { ...stops, layers: [line, ...stops.layers] };
  },
  routes: ({ features, title }, nextColor) => {
    const color = nextColor();
    const colors = features.map((_, index) => shade(color, Math.min(index * 0.8, 1.6)));
    const legend = features.map(({ properties: { duration, distance } }, index) => ({
      label: join(
        " · ",
        index === 0 ? title : `Alternative ${index}`,
        typeof duration === "number" && formatSeconds(duration),
        typeof distance === "number" && formatMeters(distance),
      ),
      color: colors[index]!,
    }));
    const layers = features.map((route, index) => road([route], colors[index]!, index ? 4 : 5));
    return { layers: layers.reverse(), markers: [], legend };
  },
  contours: ({ features, title }, nextColor) => {
    const color = nextColor();
    const steps = Math.max(1, features.length - 1);
    const bands = features.map((contour, index) =>
      named(contour, simplestyle(contour)?.color ?? shade(color, index / steps), title)
    );
    return {
      layers: bands.map(({ layer }) => layer).reverse(),
      markers: [],
      legend: bands.map(({ entry }) => ({ ...entry, label: titled(title, entry.label) })),
    };
  },
  data: (dataset, nextColor) => {
    const located = dataset.features.filter(({ geometry }) => geometry);
    const areZones = located.length > 1 && located.length <= PALETTE_SIZE &&
      located.every(({ geometry }) => geometry?.type.endsWith("Polygon"));
    if (!areZones) return plain(dataset, nextColor());
    const zones = located.map((zone, index) =>
      named(zone, simplestyle(zone)?.fill ?? nextColor(), `${dataset.title} ${index + 1}`)
    );
    const legend = zones.map(({ entry }) => entry);
    return { layers: zones.map(({ layer }) => layer), markers: [], legend };
  },
};

/** One colour throughout. A few points become numbered, listed markers. */
function plain({ features, title }: Dataset, color: string): Drawing {
  const numbered = (feature: Feature): feature is Pin =>
    features.length <= MOST_NUMBERED && isPin(feature);
  const markers = features.flatMap((feature, index) => {
    if (!numbered(feature)) return [];
    const label = features.length > 1 ? String(index + 1) : undefined;
    return { ...marker(feature, simplestyle(feature)?.color ?? color, label), group: title };
  });
  const rest = features.filter((feature) => !numbered(feature));
  const layers = [layerOf(rest, { look: lookOf(color, { width: 2.5 }) })];
  return { layers, markers, legend: [{ label: title, color }] };
}

/** A feature with a colour and a legend entry of its own. */
function named(feature: Feature, color: string, unnamed: string) {
  const [, name] = Object.entries(feature.properties)
    .find(([key]) => /^(name|title|label|zone)$/i.test(key)) ?? [];
  const layer = layerOf([feature], { look: lookOf(color) });
  return { layer, entry: { label: String(name ?? unnamed), color } };
}

/** A band's name alone would not tell two isochrones apart. */
function titled(title: string, label: string): string {
  return title.includes(label) && label.length > title.length / 2 ? title : `${label} · ${title}`;
}

function road(features: Feature[], color: string, width = 5): Layer {
  return layerOf(features, { look: lookOf(color, { width }), stroke: "cased" });
}

function backdrop({ kind, backdrop = [] }: Dataset, color: string): Drawing {
  const drawing: Drawing = { layers: [], markers: [], legend: [] };
  const stops = backdrop.filter(isPin).filter(({ properties }) => properties.role === "stop");
  const isJourney = kind === "routes" ||
    backdrop.some(({ properties }) => properties.role === "route");
  for (const { properties: { role, ...properties }, ...rest } of backdrop) {
    const feature = { ...rest, properties };
    const label = String(properties.name ?? role);
    if (isPin(feature) && role !== "trace") {
      const index = stops.findIndex(({ geometry }) => geometry === feature.geometry);
      const end = index === 0 ? START : index === stops.length - 1 ? END : NEUTRAL;
      // Letters, since numbers belong to the results.
      const letter = index >= 0 && stops.length <= 26 ? String.fromCharCode(65 + index) : undefined;
      drawing.markers.push(marker(feature, isJourney && index >= 0 ? end : NEUTRAL, letter));
    } else if (role === "area") {
      const look = lookOf(color, { width: 1.5, fillOpacity: 0.1 });
      drawing.layers.push(layerOf([feature], { look }));
      drawing.legend.push({ label, color, opacity: 0.3 });
    } else {
      const dashed = { look: lookOf(NEUTRAL), stroke: "dashed" } as const;
      drawing.layers.push(
        role === "route" ? road([feature], NEUTRAL, 4) : layerOf([feature], dashed),
      );
      drawing.legend.push({ label, color: NEUTRAL });
    }
  }
  return drawing;
}

function marker({ geometry, properties }: Pin, color: string, label?: string): Marker {
  return { coordinates: geometry.coordinates, color, label, properties: forPopup(properties) };
}

function isPin(feature: Feature): feature is Pin {
  return feature.geometry?.type === "Point";
}
