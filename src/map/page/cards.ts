/** What popups and the results panel say about a feature. */

import { formatMeters, formatSeconds, join, round } from "../../format.ts";
import type { Properties } from "../scene.ts";
import { h } from "./dom.ts";
import { callTool } from "./host.ts";

/** Properties that steer the drawing, and mean nothing to a reader. */
const UNSHOWN = /^(mapbox_id|feature_type|color|(marker|stroke|fill)(-\w+)?)$/;

/** Splits properties into a name, the lines under it, and the rest. */
export function describe(properties: Properties) {
  const rest = { ...properties };
  const take = (pattern: RegExp): string | undefined => {
    const key = Object.keys(rest).find((key) => pattern.test(key));
    const value = key && rest[key];
    delete rest[key ?? ""];
    return value === undefined ? undefined : String(value);
  };
  const measure = (key: string, format: (value: number) => string): string | false =>
    typeof rest[key] === "number" && format(Number(take(new RegExp(`^${key}$`))));
  const name = take(/^name$/i) ?? take(/^title$/i) ?? take(/^note$/);
  const address = take(/^(full_)?address$/i) ?? take(/^note$/);
  const facts = join(
    " · ",
    measure("rating", (stars) => `★ ${stars}`),
    measure("minutes", (minutes) => formatSeconds(minutes * 60)),
    measure("longest_minutes", (minutes) => `${formatSeconds(minutes * 60)} at most`),
    measure("detour_minutes", (minutes) => `${round(minutes, 1)} min detour`),
    measure("distance_meters", formatMeters),
  );
  return { name, lines: [facts, address].filter((line) => line && line !== name), rest };
}

/** A popup's content. A place's details are added when they arrive. */
export function card(properties: Properties, onGrow: () => void): HTMLElement {
  const element = h("div", {}, ...contents(properties));
  if (typeof properties.mapbox_id !== "string") return element;
  const status = element.appendChild(h("small", {}, "Loading details…"));
  detailsOf(properties.mapbox_id).then((details) => {
    element.replaceChildren(...contents({ ...details, ...properties }));
    onGrow();
  }, () => status.textContent = "No further details are available.");
  return element;
}

function contents(properties: Properties): HTMLElement[] {
  const { name, lines, rest } = describe(properties);
  const rows = Object.entries(rest)
    .filter(([key, value]) => !UNSHOWN.test(key) && value !== null)
    .flatMap(([key, value]) => {
      const text = typeof value === "object" ? JSON.stringify(value) : String(value);
      const link = /^https?:\/\//.test(text) &&
        h("a", { href: text }, text.replace(/^.*?\/\//, ""));
      return [
        h("dt", {}, key.replace(/^poi_/, "").replaceAll("_", " ")),
        h("dd", {}, link || text),
      ];
    });
  const heading = name ? [h("b", {}, name)] : [];
  return [...heading, ...lines.map((line) => h("small", {}, line)), h("dl", {}, ...rows)];
}

const asked = new Map<string, Promise<Properties>>();

/** Each place is looked up once, since every look-up is billed. */
function detailsOf(mapbox_id: string): Promise<Properties> {
  const details = asked.get(mapbox_id) ??
    callTool("place_details_tool", { mapbox_id, attribute_sets: ["visit", "venue"] })
      .then(({ structuredContent }) => {
        const { name, full_address, metadata = {} } = Object(structuredContent?.properties);
        const { rating, phone, website, open_hours, opening_hours } = metadata;
        const hours = open_hours?.weekday_text?.join("\n").replace(/^(\w{3})\w*day:/gm, "$1") ??
          opening_hours;
        const known = Object.entries({ name, full_address, rating, phone, website, hours });
        return Object.fromEntries(known.filter(([, value]) => value !== undefined));
      });
  asked.set(mapbox_id, details);
  details.catch(() => asked.delete(mapbox_id));
  return details;
}
