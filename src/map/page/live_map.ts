import type { Map as GlMap } from "mapbox-gl";
import { classicStyle, CLOSEST_FIT_ZOOM, type Part, type Scene } from "../scene.ts";
import { byId } from "./dom.ts";
import { allowsWasm, mapboxgl } from "./gl.ts";
import type { HostContext } from "./host.ts";
import { addLayers, showClusters } from "./layers.ts";
import { addMarkers, openPopup } from "./markers.ts";

/** How near a click must be to a line or a dot, in pixels. */
const REACH = 5;

export interface Trouble {
  /** The map cannot be used. */
  onFailure(reason: string): void;
  /** The map shows less than was asked for. */
  onWarning(message: string): void;
}

/** A scene drawn by GL JS, which must have been loaded. */
export class LiveMap {
  readonly #map: GlMap;
  #host: HostContext;
  #parts = new Map<string, Part<unknown>[]>();
  #hasMoved = false;

  constructor(
    private readonly scene: Scene,
    accessToken: string,
    host: HostContext,
    trouble: Trouble,
  ) {
    this.#host = host;
    const container = byId("map");
    // GL JS measures its container, and an empty one is hidden.
    container.replaceChildren("");
    const { style, config } = this.#baseMap();
    const map = this.#map = new mapboxgl.Map({
      container,
      accessToken,
      style,
      config,
      projection: "mercator",
    });
    map.addControl(new mapboxgl.NavigationControl());
    if (scene.config && !allowsWasm()) {
      trouble.onWarning("This app cannot run the Standard style, so its options are approximated.");
    }

    const results = byId("results");
    results.replaceChildren(...addMarkers(map, scene.markers));
    results.hidden = results.querySelectorAll("button").length < 2;
    showClusters(map, scene.layers);
    this.adapt(host);

    let hasStyle = false;
    map.on("style.load", () => {
      hasStyle = true;
      this.#parts = addLayers(map, scene.layers);
    });
    map.on("error", ({ error }) => {
      const isRefused = [401, 403].includes(Object(error).status);
      if (isRefused) {
        trouble.onFailure("Mapbox refused the public token. It may be restricted by URL.");
      } else if (!hasStyle) trouble.onFailure("The base map could not be loaded.");
      else if (error.message.startsWith("layers.")) {
        trouble.onWarning(`A layer is left out: ${error.message.replace(/^layers\.[^.]*\./, "")}`);
      }
    });
    map.on("click", ({ point, lngLat }) => {
      const properties = this.#partAt(point)?.properties;
      // The click goes on to close any open popup, which must not be the new one.
      if (properties) queueMicrotask(() => openPopup(map, lngLat, properties));
    });
    map.on("mousemove", ({ point }) => {
      map.getCanvas().style.cursor = this.#partAt(point) ? "pointer" : "";
    });

    // The data stays fitted as the frame changes size, until the user takes over.
    for (const event of ["pointerdown", "keydown", "wheel"]) {
      container.parentElement!.addEventListener(event, () => this.#hasMoved = true);
    }
    new ResizeObserver(() => this.#refit()).observe(container);
    this.#refit();
  }

  /** Follows the host's theme and display mode. */
  adapt(host: HostContext): void {
    const before = JSON.stringify(this.#baseMap());
    this.#host = host;
    // Within a chat, the wheel belongs to the conversation.
    this.#map.setCooperativeGestures(host.displayMode !== "fullscreen");
    const { style, config } = this.#baseMap();
    if (JSON.stringify({ style, config }) === before) return;
    this.#map.setStyle(style, { config, diff: false } as never);
  }

  remove(): void {
    this.#map.remove();
    byId("results").hidden = true;
  }

  #baseMap() {
    const { style, config: asked } = this.scene;
    const config = { lightPreset: this.#host.theme === "dark" ? "night" : "day", ...asked };
    return style.startsWith("mapbox/standard") && allowsWasm()
      ? { style: `mapbox://styles/${style}`, config: { basemap: config } }
      : { style: `mapbox://styles/${classicStyle({ style, config })}` };
  }

  #refit(): void {
    const { camera } = this.scene;
    if (!this.#map.getCanvas().isConnected) return;
    this.#map.resize();
    if (this.#hasMoved) return;
    if ("center" in camera) this.#map.jumpTo(camera);
    else {this.#map.fitBounds(camera.bounds, {
        padding: 44,
        maxZoom: CLOSEST_FIT_ZOOM,
        animate: false,
      });}
  }

  #partAt({ x, y }: { x: number; y: number }): Part<unknown> | undefined {
    const hit = this.#map.queryRenderedFeatures([[x - REACH, y - REACH], [x + REACH, y + REACH]])
      .find(({ source }) => this.#parts.has(source!));
    return hit && this.#parts.get(hit.source!)![hit.properties!._part];
  }
}
