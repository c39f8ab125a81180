import { clip, round } from "../format.ts";
import { partsOf } from "../geo/parts.ts";
import { wrapLongitude } from "../geo/sphere.ts";
import type { Feature, Line, Position } from "../geo/types.ts";
import { unwrapLine, unwrapRing } from "../geo/unwrap.ts";
import { alphaOf, BLUE, toHex } from "./colors.ts";
import type { GlStyle, Layer, Look, Properties } from "./scene.ts";

const POPUP_ROWS = 16;
const POPUP_TEXT = 300;

export function lookOf(color: string, rest: Partial<Look> = {}): Look {
  return { color, width: 2, opacity: 1, fill: color, fillOpacity: 0.18, ...rest };
}

/** Opens features into single parts. `own` gives a feature's departures from the layer's look. */
export function layerOf(
  features: Feature[],
  style: Pick<Layer, "look" | "stroke" | "gl">,
  own: (feature: Feature, index: number) => Partial<Look> | undefined = simplestyle,
): Layer {
  const layer: Layer = { ...style, points: [], lines: [], polygons: [] };
  features.forEach((feature, index) => {
    const { points, lines, polygons } = partsOf([feature.geometry]);
    // A GL style may read any property.
    const properties = style.gl ? feature.properties : forPopup(feature.properties);
    const shared = { properties, look: own(feature, index) };
    for (const point of points) layer.points.push({ ...shared, coordinates: rounded(point) });
    for (const line of lines) {
      layer.lines.push({ ...shared, coordinates: unwrapLine(line).map((p) => rounded(p)) });
    }
    for (const polygon of polygons) {
      layer.polygons.push({ ...shared, coordinates: inOneWorld(polygon.map(unwrapRing)) });
    }
  });
  return layer;
}

/** A caller's GL layer, with as much of its paint as a plain look can hold. */
export function glLayer(features: Feature[], gl: GlStyle): Layer {
  const paint = (name: string, { properties }: Feature): unknown => {
    const value = gl.paint?.[`${gl.type === "symbol" ? "text" : gl.type}-${name}`];
    return Array.isArray(value) && value[0] === "get" ? properties[value[1]] : value;
  };
  const look = lookOf(BLUE, gl.type === "fill" ? { width: 1 } : { width: 3, fillOpacity: 0 });
  return layerOf(features, { look, gl }, (feature) => {
    const color = toHex(paint("color", feature));
    const opacity = (amount(paint("opacity", feature), 1) ?? 1) * alphaOf(paint("color", feature));
    return defined(
      gl.type === "fill"
        ? {
          color: toHex(paint("outline-color", feature)) ?? color,
          fill: color,
          fillOpacity: opacity,
        }
        : { color, opacity, width: amount(paint("width", feature), 100) },
    );
  });
}

/** The look that a feature asks for in simplestyle properties, or with a plain `color`. */
export function simplestyle({ properties: own }: Feature): Partial<Look> | undefined {
  const color = toHex(own["marker-color"] ?? own.stroke ?? own.color ?? own.fill);
  return defined({
    color,
    width: amount(own["stroke-width"], 100),
    opacity: amount(own["stroke-opacity"], 1),
    fill: toHex(own.fill) ?? color,
    fillOpacity: amount(own["fill-opacity"], 1),
  });
}

/** As many plain values as a popup has room for, with those that head it first. */
export function forPopup(properties: Properties): Properties {
  const entries = Object.entries(properties)
    .map(([key, value]) =>
      [key, Array.isArray(value) ? value.slice(0, 20).join(", ") : value] as const
    )
    .filter(([, value]) => value !== undefined && value !== "" && typeof value !== "object")
    .sort(([a], [b]) => Number(isHeading(b)) - Number(isHeading(a)))
    .slice(0, POPUP_ROWS);
  return Object.fromEntries(entries.map(([key, value]) => [
    clip(key, 60),
    typeof value === "string" && key !== "mapbox_id" ? clip(value, POPUP_TEXT) : value,
  ]));
}

export function isHeading(key: string): boolean {
  return /^(name|title|mapbox_id)$/i.test(key);
}

/** Each ring was unwrapped alone, so a hole may have landed a whole turn from its shell. */
function inOneWorld(rings: Line[]): Line[] {
  const middle = (ring: Line): number => ring.reduce((sum, [x]) => sum + x, 0) / ring.length;
  const anchor = middle(rings[0]!);
  return rings.map((ring, index) => {
    const shift = index && Math.round(wrapLongitude(middle(ring), anchor) - middle(ring));
    return ring.map((position) => rounded(position, shift));
  });
}

function rounded([x, y]: Position, shift = 0): Position {
  return [round(x + shift, 6), round(y, 6)];
}

function amount(value: unknown, most: number): number | undefined {
  return typeof value === "number" && value >= 0 ? Math.min(value, most) : undefined;
}

function defined(look: Partial<Look>): Partial<Look> | undefined {
  const entries = Object.entries(look).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
