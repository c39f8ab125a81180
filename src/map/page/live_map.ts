import type { Map as GlMap } from "mapbox-gl";
import { CLOSEST_FIT_ZOOM, type Part, type Scene } from "../scene.ts";
import { byId } from "./dom.ts";
import { allowsWasm, mapboxgl } from "./gl.ts";
import type { HostContext } from "./host.ts";
import { addLayers, showClusters } from "./layers.ts";
import { addMarkers, openPopup } from "./markers.ts";

/** How near a click must be to a line or a dot, in pixels. */
const REACH = 5;
/** The right side also has to clear the zoom buttons. */
const PADDING = { top: 36, right: 64, bottom: 44, left: 36 };

export interface Trouble {
  /** The map cannot be used. */
  onFailure(reason: string): void;
  /** The map shows less than was asked for. */
  onWarning(message: string): void;
}

/** A scene drawn by GL JS, which must have been loaded. */
export class LiveMap {
  readonly #scene: Scene;
  readonly #map: GlMap;
  readonly #resizes = new ResizeObserver(() => this.#refit());
  #host: HostContext;
  /** Each source's parts, once the style has loaded. */
  #parts: Map<string, Part<unknown>[]> | undefined;
  #hasMoved = false;

  constructor(scene: Scene, accessToken: string, host: HostContext, trouble: Trouble) {
    this.#scene = scene;
    this.#host = host;
    const container = byId("map");
    // GL JS measures its container, and an empty one is hidden.
    container.replaceChildren("");
    const map = this.#map = new mapboxgl.Map({
      container,
      accessToken,
      style: `mapbox://styles/${scene.style}`,
      config: scene.style.startsWith("mapbox/standard") ? { basemap: this.#config() } : undefined,
      projection: "mercator",
      attributionControl: false,
    });
    // Left to itself, the attribution folds away on a narrow map.
    map.addControl(new mapboxgl.AttributionControl({ compact: false }));
    map.addControl(new mapboxgl.NavigationControl());
    addMarkers(map, scene.markers);
    showClusters(map, scene.layers);
    this.adapt(host);

    map.once("style.load", () => {
      this.#parts = addLayers(map, scene.layers);
      this.adapt(this.#host);
    });
    map.on("error", ({ error }) => {
      if ([401, 403].includes(Object(error).status)) {
        trouble.onFailure("Mapbox refused the public token. It may be restricted by URL.");
      } else if (error.message.startsWith("layers.scene-")) {
        trouble.onWarning(`A layer is left out: ${error.message.replace(/^layers\.[^.]*\./, "")}`);
      } else if (!this.#parts) {
        trouble.onFailure("The base map could not be loaded.");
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
    const main = container.parentElement!;
    main.onpointerdown = main.onkeydown = () => void (this.#hasMoved = true);
    map.on("zoomstart", (event) => this.#hasMoved ||= "originalEvent" in event);
    this.#resizes.observe(container);
    this.#refit();
  }

  /** Follows the host's theme and display mode. */
  adapt(host: HostContext): void {
    this.#host = host;
    // Within a chat, the wheel belongs to the conversation.
    this.#map.setCooperativeGestures(host.displayMode !== "fullscreen");
    if (this.#parts && this.#scene.style === "mapbox/standard") {
      this.#map.setConfigProperty("basemap", "lightPreset", this.#config().lightPreset);
    }
  }

  remove(): void {
    this.#resizes.disconnect();
    this.#map.remove();
  }

  #config() {
    const { style, config } = this.#scene;
    const isDark = this.#host.theme === "dark" && style === "mapbox/standard";
    return {
      lightPreset: isDark ? "night" : "day",
      ...config,
      ...!allowsWasm() && { show3dObjects: false },
    };
  }

  #refit(): void {
    const { camera } = this.#scene;
    const fit = { padding: PADDING, maxZoom: CLOSEST_FIT_ZOOM, animate: false };
    this.#map.resize();
    if (this.#hasMoved) return;
    if ("center" in camera) this.#map.jumpTo(camera);
    else this.#map.fitBounds(camera.bounds, fit);
  }

  #partAt({ x, y }: { x: number; y: number }): Part<unknown> | undefined {
    const hit = this.#map.queryRenderedFeatures([[x - REACH, y - REACH], [x + REACH, y + REACH]])
      .find(({ source }) => this.#parts?.has(source!));
    return hit && this.#parts!.get(hit.source!)![hit.properties!._part];
  }
}
