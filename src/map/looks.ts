/** How each kind of result is drawn. */

import { isDeepStrictEqual } from "node:util";
import type { Dataset, DatasetKind } from "../datasets/dataset.ts";
import { namer } from "../datasets/names.ts";
import { formatMeters, formatSeconds, join } from "../format.ts";
import { feature, partsOf } from "../geo/parts.ts";
import type { Feature, Position } from "../geo/types.ts";
import { END, NEUTRAL, PALETTE_SIZE, shade, START } from "./colors.ts";
import { forPopup, layerOf, lookOf, simplestyle } from "./layers.ts";
import type { Drawing, Layer, LegendEntry, Marker } from "./scene.ts";

/** More points than this are clustered rather than numbered. The API's pins stop at 99. */
const MOST_NUMBERED = 99;
const MOST_NAMELESS = 12;
const ROLES = ["area", "route", "trace"] as const;

type Pin = Feature<{ type: "Point"; coordinates: Position }>;
type Keyed = { layer: Layer; entry: LegendEntry };
type Draw = (dataset: Dataset, nextColor: () => string) => Drawing;

export function drawDataset(dataset: Dataset, nextColor: () => string, all: Dataset[]): Drawing {
  const title = headingOf(dataset);
  const { layers, markers, legend } = DRAW[dataset.kind]({ ...dataset, title }, nextColor);
  const shapes = backdropShapes(dataset, all, legend[0]?.color ?? NEUTRAL);
  return {
    layers: [...shapes.map(({ layer }) => layer), ...layers],
    markers: [...markers, ...backdropMarkers(dataset)],
    legend: [...legend, ...shapes.map(({ entry }) => entry)],
  };
}

/** A dataset's title as a heading. Those that tools make may hold a category id or a profile. */
export function headingOf({ kind, title }: Dataset): string {
  if (kind === "data") return title;
  if (kind === "contours") return `Reachable by ${title}`;
  return title.replace(
    /^[a-z_]+(?= |$)/,
    (id) => id[0]!.toUpperCase() + id.slice(1).replaceAll("_", " "),
  );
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
    const colors = features.map((_, index) => shade(color, Math.min(index, 2) * 0.75));
    const legend = features.map((route, index) => ({
      label: join(" · ", index === 0 ? title : `Alternative ${index}`, measuresOf(route)),
      color: colors[index]!,
    }));
    const layers = features.map((route, index) => road([route], colors[index]!, index ? 4 : 5));
    return { layers: layers.reverse(), markers: [], legend };
  },
  contours: ({ features, title }, nextColor) => {
    const color = nextColor();
    const steps = Math.max(1, features.length - 1);
    // A band's name alone would not tell two isochrones apart.
    const [origin = ""] = / from .*/.exec(title) ?? [];
    const bands = features.map((contour, index) => {
      const name = `${contour.properties.name}${origin}`;
      const band = feature(enclosed(contour.geometry), { name });
      return named(band, simplestyle(contour)?.color ?? shade(color, index / steps), name);
    });
    const legend = bands.map(({ entry }) => entry);
    return { layers: bands.map(({ layer }) => layer).reverse(), markers: [], legend };
  },
  data: (dataset, nextColor) => {
    const located = dataset.features.filter(({ geometry }) => geometry);
    const areZones = located.length > 1 && located.length <= PALETTE_SIZE &&
      located.every(({ geometry }) => geometry?.type.endsWith("Polygon"));
    if (!areZones) return plain(dataset, nextColor());
    const nameOf = namer(located);
    const zones = located.map((zone, index) => {
      const label = nameOf(zone) ?? `${dataset.title} ${index + 1}`;
      return named(zone, simplestyle(zone)?.fill ?? nextColor(), label);
    });
    const legend = zones.map(({ entry }) => entry);
    return { layers: zones.map(({ layer }) => layer), markers: [], legend };
  },
};

/** One colour throughout. A few points become numbered, listed markers. */
function plain({ kind, features, title }: Dataset, color: string): Drawing {
  // A list of many nameless points, such as samples along a line, would tell nobody anything.
  const isNameless = kind === "data" && !features.some(namer(features));
  const isListed = features.length <= (isNameless ? MOST_NAMELESS : MOST_NUMBERED);
  const markers = features.flatMap((feature, index) => {
    if (!isListed || !isPin(feature)) return [];
    const label = features.length > 1 ? String(index + 1) : undefined;
    return { ...marker(feature, simplestyle(feature)?.color ?? color, label), group: title };
  });
  const rest = features.filter((feature) => !isListed || !isPin(feature));
  const layers = [layerOf(rest, { look: lookOf(color, { width: 2.5 }) })];
  return { layers, markers, legend: [{ label: title, color }] };
}

/** A feature with a colour and a legend entry of its own. */
function named(feature: Feature, color: string, label: string): Keyed {
  const layer = layerOf([feature], { look: lookOf(color) });
  return { layer, entry: { label, color } };
}

/** An isochrone is an area, even where it was asked for as an outline. */
function enclosed(geometry: Feature["geometry"]): Feature["geometry"] {
  const { lines } = partsOf([geometry]);
  const rings = lines.filter((line) => line.length > 3 && `${line[0]}` === `${line.at(-1)}`);
  return rings.length === 1 && lines.length === 1
    ? { type: "Polygon", coordinates: rings }
    : geometry;
}

function road(features: Feature[], color: string, width = 5): Layer {
  const described = features.map((route) =>
    feature(route.geometry, { name: route.properties.name, note: measuresOf(route) })
  );
  return layerOf(described, { look: lookOf(color, { width }), stroke: "cased" });
}

function measuresOf({ properties: { duration, distance } }: Feature): string {
  return join(
    " · ",
    typeof duration === "number" && formatSeconds(duration),
    typeof distance === "number" && formatMeters(distance),
  );
}

/** One layer for each role: the area searched, the route followed, a raw trace, a user's zones. */
function backdropShapes({ backdrop = [] }: Dataset, all: Dataset[], color: string): Keyed[] {
  const shapes = backdrop.filter((feature) => !isPin(feature));
  // They are often on the map already, as a ref of their own.
  const isDrawn = all.some(({ features }) =>
    shapes.every(({ geometry }, i) => isDeepStrictEqual(geometry, features[i]?.geometry))
  );
  if (isDrawn) return [];
  const byRole = Map.groupBy(shapes, ({ properties: { role } }) => ROLES.find((r) => r === role));
  return Array.from(byRole, ([role, members]) => {
    const nameOf = namer(members);
    const features = members.map((member) => feature(member.geometry, { name: nameOf(member) }));
    const label = features.length <= 3 && join(", ", ...features.map(nameOf)) || "Zones";
    if (role === "route" || role === "trace") {
      const layer = role === "route"
        ? road(features, NEUTRAL, 4)
        : layerOf(features, { look: lookOf(NEUTRAL, { width: 3 }), stroke: "dashed" });
      return { layer, entry: { label, color: NEUTRAL } };
    }
    const layer = layerOf(features, { look: lookOf(color, { width: 1.5, fillOpacity: 0.1 }) });
    return { layer, entry: { label, color, opacity: 0.3 } };
  });
}

/** Stops get letters, since numbers belong to the results. */
function backdropMarkers({ kind, backdrop = [] }: Dataset): Marker[] {
  const pins = backdrop.filter(isPin);
  return pins.map(({ properties: { role, ...properties }, ...rest }, index) => {
    const pin = { ...rest, properties };
    const letter = role === "stop" && pins.length <= 26
      ? String.fromCharCode(65 + index)
      : undefined;
    if (kind !== "routes") return { ...marker(pin, NEUTRAL, letter), group: letter && "From" };
    return marker(pin, index === 0 ? START : index === pins.length - 1 ? END : NEUTRAL, letter);
  });
}

function marker({ geometry, properties }: Pin, color: string, label?: string): Marker {
  return { coordinates: geometry.coordinates, color, label, properties: forPopup(properties) };
}

function isPin(feature: Feature): feature is Pin {
  return feature.geometry?.type === "Point";
}
