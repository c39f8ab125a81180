import type { LngLatLike, Map as GlMap, Popup } from "mapbox-gl";
import type { Marker, Properties } from "../scene.ts";
import { card, describe } from "./cards.ts";
import { badge, h } from "./dom.ts";
import { mapboxgl } from "./gl.ts";
import { listResults } from "./results.ts";

let popup: Popup | undefined;

/** Opens the one popup. `tied` are marked as current while it is open. */
export function openPopup(
  map: GlMap,
  at: LngLatLike,
  about: Properties,
  tied: HTMLElement[] = [],
): void {
  popup?.remove();
  const opened = new mapboxgl.Popup({ offset: 16, maxWidth: "280px", focusAfterOpen: false });
  const content = card(about, () => reveal(map, opened));
  if (!content.textContent) return;
  popup = opened.setLngLat(at).setDOMContent(content).addTo(map);
  for (const element of tied) element.ariaCurrent = "true";
  opened.on("close", () => tied.forEach((element) => element.ariaCurrent = null));
  reveal(map, opened);
}

addEventListener("keydown", ({ key }) => key === "Escape" && popup?.remove());

/** Pans just enough to bring all of a popup into view, clear of the attribution. */
function reveal(map: GlMap, popup: Popup): void {
  if (!popup.isOpen()) return;
  const { clientWidth: width, clientHeight: height } = map.getContainer();
  const { offsetWidth, offsetHeight } = popup.getElement()!;
  const { x, y } = map.project(popup.getLngLat());
  const beyond = (value: number, least: number, most: number): number =>
    Math.min(0, value - least) + Math.max(0, value - most);
  const side = offsetWidth / 2 + 8;
  map.panBy([
    beyond(x, side, width - side),
    beyond(y, Math.min(offsetHeight + 24, height - 20), height - 20),
  ]);
}

/** Puts the markers on the map, each tied to its row in the results panel. */
export function addMarkers(map: GlMap, markers: Marker[]): void {
  const rows = listResults(markers);
  // The first results matter most, so they go on top.
  for (const marker of markers.toReversed()) {
    const { coordinates, color, label, properties } = marker;
    const { name = label ?? "Marker" } = describe(properties);
    const pin = h("button", { role: "button", ariaLabel: name, title: name }, badge(color, label));
    const placed = new mapboxgl.Marker({ element: pin }).setLngLat(coordinates).addTo(map);
    const row = rows.get(marker);
    pin.onclick = (event) => {
      event.stopPropagation();
      openPopup(map, placed.getLngLat(), properties, row ? [pin, row] : [pin]);
      row?.scrollIntoView({ block: "nearest" });
    };
    if (!row || rows.size < 2) continue;
    // The panel is the keyboard's way to a listed marker.
    pin.tabIndex = -1;
    row.disabled = false;
    row.onclick = pin.onclick;
    row.onpointerenter = row.onfocus = () => pin.classList.add("lit");
    row.onpointerleave = row.onblur = () => pin.classList.remove("lit");
  }
}
