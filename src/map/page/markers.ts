import type { LngLatLike, Map as GlMap, Popup } from "mapbox-gl";
import type { Marker, Properties } from "../scene.ts";
import { card, describe } from "./cards.ts";
import { badge, h } from "./dom.ts";
import { mapboxgl } from "./gl.ts";

let popup: Popup | undefined;

/** Opens the one popup. `tied` are marked as current while it is open; the first regains focus. */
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

/** Puts the markers on the map, and returns the results panel's rows, each tied to its marker. */
export function addMarkers(map: GlMap, markers: Marker[]): HTMLElement[] {
  return markers.flatMap(({ coordinates, color, label, properties, group }, index) => {
    const { name = label ?? "Marker", lines } = describe(properties);
    const pin = h("button", { role: "button", ariaLabel: name, title: name }, badge(color, label));
    // The panel is the keyboard's way to a listed marker.
    if (group) pin.tabIndex = -1;
    const row = h(
      "button",
      {},
      badge(color, label),
      h("b", {}, name),
      ...lines.map((line) => h("small", {}, line)),
    );
    pin.onclick = row.onclick = (event) => {
      event.stopPropagation();
      openPopup(map, marker.getLngLat(), properties, [pin, row]);
      row.scrollIntoView({ block: "nearest" });
    };
    row.onpointerenter = row.onfocus = () => pin.classList.add("lit");
    row.onpointerleave = row.onblur = () => pin.classList.remove("lit");
    const marker = new mapboxgl.Marker({ element: pin }).setLngLat(coordinates).addTo(map);

    if (!group) return [];
    const previous = markers[index - 1];
    const startsGroup = previous?.group !== group || (label === "1" && previous.color !== color);
    return startsGroup ? [h("h2", {}, group), row] : [row];
  });
}
