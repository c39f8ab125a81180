import type { Marker } from "../scene.ts";
import { describe } from "./cards.ts";
import { badge, byId, h } from "./dom.ts";

/** Fills the results panel. Returns the rows, which do nothing until they are tied to pins. */
export function listResults(markers: Marker[]): Map<Marker, HTMLButtonElement> {
  const listed = markers.filter(({ group }) => group);
  const rows = new Map(listed.map((marker) => [marker, row(marker)]));
  const groups = Map.groupBy(listed, ({ group }) => group);
  const panel = byId("results");
  panel.hidden = listed.length < 2;
  panel.replaceChildren();
  for (const [group, members] of groups) {
    if (groups.size > 1) panel.append(h("h2", {}, group));
    panel.append(...members.map((marker) => rows.get(marker)!));
  }
  return rows;
}

function row({ color, label, properties }: Marker): HTMLButtonElement {
  const { name = `Point ${label ?? ""}`, lines } = describe(properties);
  const text = h("span", {}, h("b", {}, name), ...lines.map((line) => h("small", {}, line)));
  return h("button", { disabled: true }, badge(color, label), text);
}
