import { ToolError } from "../../errors.ts";
import { MAX_VERTICES } from "../geojson.ts";
import type { Collector } from "./collector.ts";
import { childrenOf, type Element, perVertex, textOf, toIsoTime, type Visitor } from "./element.ts";

/** GeoJSON that has yet to be checked. */
type Shape = { type: string; coordinates?: unknown; geometries?: Shape[] };

/** Each placemark becomes one feature. Links to other files are reported, never followed. */
export function kmlVisitor(found: Collector): Visitor {
  return (element, ancestors) => {
    const at = `line ${element.line}`;
    if (/^(NetworkLink|(Ground|Photo)Overlay)$/.test(element.name)) {
      found.skip(at, `a ${element.name} points to another file, which is not read`);
      return true;
    }
    if (element.name !== "Placemark") return /^Style(Map)?$/.test(element.name);
    found.add(at, () => placemark(element, ancestors.findLast(({ name }) => name === "Folder")));
    return true;
  };
}

function placemark(element: Element, folder: Element | undefined): unknown {
  const shapes = element.children.flatMap(shapesOf);
  const address = textOf(element, "address");
  if (shapes.length === 0 && !address) throw new ToolError("the placemark has no geometry");
  const [data] = childrenOf(element, "ExtendedData");
  const fields = [
    ...childrenOf(data, "Data").map((field) => [field.attributes.name, textOf(field, "value")]),
    ...childrenOf(data, "SchemaData").flatMap((group) => childrenOf(group, "SimpleData"))
      .map((field) => [field.attributes.name, textOf(field)]),
  ];
  const geometry = combine(shapes);
  const tracks = [element, ...childrenOf(element, "MultiTrack")]
    .flatMap((parent) => childrenOf(parent, "Track"));
  const times = tracks.flatMap((track) => {
    const whens = childrenOf(track, "when");
    return childrenOf(track, "coord").map((_, index) => toIsoTime(textOf(whens[index])));
  });
  const heights = tracks.flatMap((track) => childrenOf(track, "coord"))
    .map(({ text }) => Number.parseFloat(text.trim().split(/\s+/)[2] ?? ""));
  const properties: Record<string, unknown> = {
    name: textOf(element, "name"),
    description: textOf(element, "description"),
    address,
    folder: textOf(folder, "name"),
    time: textOf(element, "TimeStamp", "when"),
    begin: textOf(element, "TimeSpan", "begin"),
    end: textOf(element, "TimeSpan", "end"),
    times: perVertex(times),
    elevations: heights.some(Boolean) ? heights.map((h) => Number.isNaN(h) ? null : h) : undefined,
  };
  // Extended data may have a name of its own, beside the placemark's.
  const extended = fields.filter(([, value]) => value !== undefined).map(([key = "", value]) => {
    const clashes = Object.hasOwn(properties, key) && (properties[key] ?? value) !== value;
    return [clashes ? `data_${key}` : key, value];
  });
  return {
    type: "Feature",
    id: element.attributes.id,
    geometry,
    properties: { ...properties, ...Object.fromEntries(extended) },
  };
}

function shapesOf(element: Element): Shape[] {
  switch (element.name) {
    case "Point":
      return [{ type: "Point", coordinates: positions(element)[0] }];
    case "LineString":
    case "LinearRing":
      return [{ type: "LineString", coordinates: positions(element) }];
    case "Polygon": {
      const rings = ["outerBoundaryIs", "innerBoundaryIs"]
        .flatMap((name) => childrenOf(element, name))
        .flatMap((boundary) => childrenOf(boundary, "LinearRing"));
      return [{ type: "Polygon", coordinates: rings.map(positions) }];
    }
    case "Track": {
      const coordinates = childrenOf(element, "coord").map(({ text }) => text.trim().split(/\s+/));
      return [{ type: "LineString", coordinates }];
    }
    case "MultiGeometry":
    case "MultiTrack":
      return element.children.flatMap(shapesOf);
    default:
      return [];
  }
}

/** Spaces separate positions, though people also type them after commas. */
function positions(element: Element): string[][] {
  return (textOf(element, "coordinates") ?? "").matchAll(/[^\s,]+(?:\s*,\s*[^\s,]*){0,4}/g)
    .take(MAX_VERTICES + 1).map(([position]) => position.split(",")).toArray();
}

function combine(shapes: Shape[]): Shape | undefined {
  const [first, second] = shapes;
  if (!first || !second) return first;
  return shapes.every(({ type }) => type === first.type)
    ? { type: `Multi${first.type}`, coordinates: shapes.map(({ coordinates }) => coordinates) }
    : { type: "GeometryCollection", geometries: shapes };
}
