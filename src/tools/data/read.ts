import * as z from "zod";
import { type Column, columnsOf, findColumn } from "../../datasets/columns.ts";
import { type Dataset, EXPORT_TYPES, type ExportFormat } from "../../datasets/dataset.ts";
import { count, join } from "../../format.ts";
import { byteLength } from "../fit.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { type Numbered, type Page, pageOf, pageOutput, pageText } from "./page.ts";
import { select, selectionArgs } from "./select.ts";

const PAGE_ROWS = 50;
/** A call that saves or exports needs only a glimpse of its rows. */
const GLIMPSE_ROWS = 5;
const CELL_LENGTH = 200;
/** Room for the fields around a page's rows. */
const ENVELOPE_BYTES = 500;

const input = z.object({
  ref: z.string(),
  ...selectionArgs,
  columns: z.array(z.string()).optional(),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).optional().describe("Also cuts what is saved or exported"),
  save: z.boolean().optional().describe("Keep the selection as a new ref"),
  export: z.enum(Object.keys(EXPORT_TYPES) as ExportFormat[]).optional(),
});

export const readDataTool = defineTool({
  name: "read_data_tool",
  title: "Read data",
  description: "Page, filter, total, sort and choose columns of any ref, or export it as a " +
    "resource link. Row n is <ref>#n in other tools.",
  toolset: "data",
  offline: true,
  input,
  output: z.object({
    total: z.number(),
    ...pageOutput,
    next_offset: z.number().optional(),
    export_uri: z.string().optional(),
    note: z.string().optional(),
  }),
  async run(args, context) {
    const { datasets, notes } = context;
    const selection = await select(await datasets.load(args.ref), args, context);
    const { source, order } = selection;
    const all = columnsOf(source.features);
    // A page's first column, #, is always there.
    const named = args.columns?.filter((name) => name !== "#").map((name) => findColumn(name, all));
    const chosen = named?.length ? [...new Set(named)] : undefined;
    const indexes = order.slice(args.offset, args.limit && args.offset + args.limit);
    const [given, only] = args.ref.trim().split("#") as [string, string?];
    const isReordered = Boolean(args.filter?.length || args.sort || args.descending);

    if (!args.save && !args.export) {
      const items = indexes.slice(
        0,
        Math.min(args.limit ?? PAGE_ROWS, context.settings.maxResultBytes),
      )
        .map((index) => ({
          feature: source.features[index]!,
          number: only && !selection.isTotals ? Number(only) : index + 1,
        }));
      const page = fitPage(items, all, chosen, context);
      const end = args.offset + page.rows.length;
      const ref = selection.isTotals ? await datasets.save(source) : !isReordered && given;
      return {
        data: {
          total: order.length,
          ...page,
          next_offset: end < order.length ? end : undefined,
          // The source's ref beside these rows would be taken to hold just them, in this order.
          ...ref ? { ref } : { note: "For a ref of just this selection, repeat with save." },
        },
      };
    }

    const kept = subset(source, indexes, chosen);
    const isSame = !only && !chosen && !isReordered && !selection.isTotals &&
      indexes.length === order.length;
    const ref = isSame && !args.save ? given : await datasets.save(kept);
    if (indexes.length < order.length) {
      notes.warn(
        `Kept ${indexes.length} of ${count(order.length, "row")}, as limit and offset ask.`,
      );
    }
    const link = args.export && await exportLink(ref, kept, args.export, context);
    const items = indexes.slice(0, GLIMPSE_ROWS)
      .map((index, place) => ({ feature: source.features[index]!, number: place + 1 }));
    return {
      data: {
        total: indexes.length,
        ...fitPage(items, all, chosen, context),
        export_uri: link?.uri,
        ref,
        mapboxRender: { ref },
      },
      attachments: link && [link],
    };
  },
  text: ({ total, next_offset, export_uri, note, ...page }) =>
    join(
      "\n",
      `${page.rows.length} of ${count(total, "row")}`,
      pageText(page),
      next_offset && `More: repeat with offset ${next_offset}`,
      export_uri && `Export: ${export_uri}`,
      note,
    ),
});

/** The rows that fit in a result. Columns that were chosen by name are cut as little as can be. */
function fitPage(
  items: Numbered[],
  all: Column[],
  chosen: Column[] | undefined,
  { notes, settings }: ToolContext,
): Page {
  const warnings = byteLength(JSON.stringify([...notes.warnings]));
  const room = settings.maxResultBytes - ENVELOPE_BYTES - warnings;
  const { isClipped, columnsLeftOut, ...page } = pageOf(
    items,
    chosen ?? all,
    chosen ? room : CELL_LENGTH,
    room,
  );
  if (columnsLeftOut) notes.warn(columnsLeftOut);
  const mend = chosen ? "Export them" : "Name their columns";
  if (isClipped) notes.warn(`Long values are cut at “…”. ${mend} for the rest.`);
  return page;
}

async function exportLink(
  ref: string,
  { title, features }: Dataset,
  format: ExportFormat,
  { notes }: ToolContext,
) {
  const { omissions } = await import("./export.ts");
  for (const omission of omissions(features, format)) notes.warn(omission);
  return {
    type: "resource_link" as const,
    uri: `${ref}.${format}`,
    name: `${title.replace(/\.\w+$/, "").replace(/[^\p{L}\d]+/gu, "-")}.${format}`,
    mimeType: EXPORT_TYPES[format],
  };
}

/** Geometry and ids stay, whichever columns are chosen. */
function subset(source: Dataset, indexes: number[], columns: Column[] | undefined): Dataset {
  const features = indexes.map((index) => {
    const feature = source.features[index]!;
    if (!columns) return feature;
    const kept = columns.filter(({ name }) => Object.hasOwn(feature.properties, name));
    const properties = Object.fromEntries(kept.map(({ name, value }) => [name, value(feature)]));
    return { ...feature, properties };
  });
  // The other kinds promise an order or properties that a selection may not keep.
  const kind = source.kind === "places" ? "places" : "data";
  return { kind, title: source.title, features, attribution: source.attribution };
}
