import { EXPORT_TYPES, isExportFormat, REF_PREFIX, toGeoJson } from "../datasets/dataset.ts";
import { ToolError } from "../errors.ts";
import { quote } from "../format.ts";
import { categories } from "../mapbox/categories.ts";
import { NAME, VERSION } from "../version.ts";
import type { ToolContext } from "./tool.ts";

export interface Resource {
  uri: string;
  mimeType: string;
  text: string;
}

/** Reads any `mapbox://` resource, for `resources/read` and for the tool that stands in for it. */
export async function readResource(uri: string, context: ToolContext): Promise<Resource> {
  const json = (value: object, mimeType = "application/json"): Resource => (
    { uri, mimeType, text: JSON.stringify(value) }
  );
  if (uri.startsWith(REF_PREFIX)) {
    const [ref, format = ""] = uri.split(".");
    if (isExportFormat(format)) {
      const { exportText } = await import("./data/export.ts");
      const text = exportText(await context.datasets.load(ref!), format);
      return { uri, mimeType: EXPORT_TYPES[format], text };
    }
    return json(toGeoJson(await context.datasets.load(uri)), "application/geo+json");
  }
  if (uri === "mapbox://version") return json({ name: NAME, version: VERSION });

  const match = /^mapbox:\/\/categories(?:\/([\w-]{2,20}))?$/.exec(uri);
  if (!match) {
    throw new ToolError(
      `There is no resource ${quote(uri)}. Try mapbox://categories, mapbox://version or a ref.`,
    );
  }
  const language = match[1];
  const { listItems, ...about } = await categories(context.mapbox, language);
  const names = language &&
    Object.fromEntries(listItems.map((item) => [item.canonical_id, item.name]));
  return json({ listItems: listItems.map((item) => item.canonical_id), names, ...about });
}
