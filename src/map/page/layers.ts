/** A scene's layers as GL sources and layers. */

import type { GeoJSONSource, LayerSpecification, Map as GlMap, Marker } from "mapbox-gl";
import type { Position } from "../../geo/types.ts";
import type { GlStyle, Layer, Part } from "../scene.ts";
import { badge, h } from "./dom.ts";
import { mapboxgl } from "./gl.ts";

/** Fewer points than this are all drawn. */
const FEWEST_CLUSTERED = 200;

const IS_SINGLE = ["<", ["coalesce", ["get", "count"], 1], 2];
const ROUND = { "line-cap": "round", "line-join": "round" };

/** Adds the layers to the current style. Returns each source's parts, by their `_part`. */
export function addLayers(map: GlMap, layers: Layer[]): Map<string, Part<unknown>[]> {
  const sources = new Map<string, Part<unknown>[]>();
  layers.forEach((layer, index) => {
    const { points, lines, polygons, gl, look } = layer;
    const add = (type: "Point" | "LineString" | "Polygon", parts: Part<unknown>[]): void => {
      if (parts.length === 0) return;
      const source = `scene-${index}-${type}`;
      const features = parts.map(({ coordinates, properties, look: own, count = 1 }, _part) => ({
        type: "Feature",
        geometry: { type, coordinates },
        properties: gl ? { ...properties, _part } : { ...look, ...own, count, _part },
      }));
      map.addSource(source, {
        type: "geojson",
        data: { type: "FeatureCollection", features } as never,
        cluster: type === "Point" && isClustered(layer),
        clusterMaxZoom: 16,
        clusterRadius: 48,
        clusterProperties: { count: ["+", ["get", "count"]] },
      });
      sources.set(source, parts);
      for (const [pass, style] of (gl ? [gl] : stylesFor(type, layer)).entries()) {
        // Without this, Standard's night lighting would darken the data along with the land.
        const glow = { [`${style.type === "symbol" ? "text" : style.type}-emissive-strength`]: 1 };
        const paint = { ...glow, ...style.paint };
        map.addLayer({ ...style, paint, id: `${source}-${pass}`, source } as LayerSpecification);
      }
    };
    add("Polygon", polygons);
    add("LineString", lines);
    add("Point", points);
  });
  return sources;
}

function isClustered({ points, gl }: Layer): boolean {
  return !gl && (points.length >= FEWEST_CLUSTERED || points.some(({ count }) => count));
}

function stylesFor(type: string, { stroke }: Layer): (GlStyle & { filter?: unknown })[] {
  const [color, width, opacity] = ["color", "width", "opacity"].map((name) => ["get", name]);
  const line = (paint: object): GlStyle => ({
    type: "line",
    slot: "middle",
    layout: ROUND,
    paint: { "line-color": color, "line-width": width, "line-opacity": opacity, ...paint },
  });
  if (type === "Point") {
    const ring = { "circle-stroke-color": "#fff", "circle-stroke-width": 1.5 };
    const paint = { "circle-color": color, "circle-radius": 5, ...ring };
    return [{ type: "circle", paint, filter: IS_SINGLE }];
  }
  if (type === "Polygon") {
    const paint = { "fill-color": ["get", "fill"], "fill-opacity": ["get", "fillOpacity"] };
    return [{ type: "fill", slot: "middle", paint }, line({})];
  }
  if (stroke === "dashed") return [line({ "line-dasharray": [1, 1.5] })];
  const casing = line({ "line-color": "#fff", "line-width": ["+", width, 3] });
  return stroke === "cased" ? [casing, line({})] : [line({})];
}

/** Clusters are buttons rather than GL symbols, so that a keyboard can open them. */
export function showClusters(map: GlMap, layers: Layer[]): void {
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  layers.forEach((layer, index) => {
    if (!isClustered(layer)) return;
    const source = `scene-${index}-Point`;
    let shown = new Map<string, Marker>();

    const bubble = (center: Position, count: number, id?: number): Marker => {
      const face = badge(layer.look.color, compact.format(count));
      face.style.setProperty("--size", `${20 + 7 * Math.log10(count)}px`);
      const element = h("button", {
        className: "cluster",
        role: "button",
        ariaLabel: `${count} points`,
      }, face);
      element.onclick = (event) => {
        event.stopPropagation();
        const zoomTo = (zoom?: number | null) =>
          map.easeTo({ center, zoom: zoom ?? map.getZoom() + 2 });
        const points = map.getSource<GeoJSONSource>(source)!;
        if (id === undefined) zoomTo();
        else points.getClusterExpansionZoom(id, (_, zoom) => zoomTo(zoom));
        map.getCanvas().focus();
      };
      return new mapboxgl.Marker({ element }).setLngLat(center).addTo(map);
    };

    map.on("render", () => {
      if (!map.getSource(source) || !map.isSourceLoaded(source)) return;
      const next = new Map<string, Marker>();
      for (const { geometry, properties } of map.querySourceFeatures(source)) {
        const { count, cluster_id, _part } = properties!;
        const key = `${cluster_id}/${_part}`;
        const [longitude, latitude] = Object(geometry).coordinates as Position;
        // Across the antimeridian, the copy of the world in view is not the first.
        const turns = Math.round((map.getCenter().lng - longitude) / 360);
        const center: Position = [longitude + 360 * turns, latitude];
        const { x, y } = map.project(center);
        const { clientWidth, clientHeight } = map.getContainer();
        if (count < 2 || next.has(key) || x < 0 || y < 0 || x > clientWidth || y > clientHeight) {
          continue;
        }
        next.set(key, shown.get(key) ?? bubble(center, count, cluster_id));
      }
      for (const [key, marker] of shown) if (!next.has(key)) marker.remove();
      shown = next;
    });
  });
}
