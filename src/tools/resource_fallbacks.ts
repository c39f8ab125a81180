import * as z from "zod";
import { categories } from "../mapbox/categories.ts";
import { languageArg } from "./fields.ts";
import { byteLength } from "./fit.ts";
import { readResource } from "./resources.ts";
import { defineTool } from "./tool.ts";

/** Tools for clients that cannot read resources. They belong to no toolset. */

/** Room for the fields around a page of text. */
const ENVELOPE_BYTES = 600;

export const resourceReaderTool = defineTool({
  name: "resource_reader_tool",
  title: "Read a resource",
  description: "Read mapbox://categories, mapbox://version or a ref's GeoJSON. To use a ref, " +
    "pass it to another tool instead.",
  input: z.object({
    uri: z.string(),
    offset: z.int().min(0).default(0).describe("next_offset of the last page"),
  }),
  output: z.object({
    uri: z.string(),
    mimeType: z.string(),
    text: z.string(),
    next_offset: z.number().optional(),
  }),
  async run({ uri, offset }, context) {
    const resource = await readResource(uri, context);
    const room = context.settings.maxResultBytes - ENVELOPE_BYTES;
    let text = resource.text.slice(offset, offset + room);
    // A page must not end halfway through a character.
    while (byteLength(JSON.stringify(text)) > room || /[\uD800-\uDBFF]$/.test(text)) {
      text = text.slice(0, Math.floor(text.length * 0.95));
    }
    const end = offset + text.length;
    if (end >= resource.text.length) return { data: { ...resource, text } };
    context.notes.warn(`The text goes on: call again with offset ${end}.`);
    return { data: { ...resource, text, next_offset: end } };
  },
  text: ({ text }) => text,
});

export const categoryListTool = defineTool({
  name: "category_list_tool",
  title: "List categories",
  description: "List the category ids that category_search_tool takes. Rarely needed: plain " +
    "names work, and a wrong one is answered with the nearest ids.",
  input: z.object({
    language: languageArg,
    limit: z.int().min(1).optional(),
    offset: z.int().min(0).default(0),
  }),
  output: z.object({ listItems: z.array(z.string()), total: z.number() }),
  overflow: { tables: ["listItems"] },
  async run({ language, limit = Infinity, offset }, { mapbox }) {
    const ids = (await categories(mapbox, language)).listItems.map((item) => item.canonical_id);
    return { data: { listItems: ids.slice(offset, offset + limit), total: ids.length } };
  },
  text: ({ listItems, total }) => `${listItems.length} of ${total}: ${listItems.join(", ")}`,
});
