import * as z from "zod";
import { type Column, columnsOf, findColumn } from "../../datasets/columns.ts";
import { type Dataset, EXPORT_TYPES, type ExportFormat } from "../../datasets/dataset.ts";
import { matches, OPERATORS } from "../../datasets/query.ts";
import { totals } from "../../datasets/totals.ts";
import { count, join, quote } from "../../format.ts";
import type { Feature } from "../../geo/types.ts";
import { compute } from "../../worker/pool.ts";
import { byteLength } from "../fit.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { type Numbered, pageOf, pageOutput, pageText } from "./page.ts";

const PAGE_ROWS = 50;
/** A call that saves or exports needs only a glimpse of its rows. */
const GLIMPSE_ROWS = 5;
const CELL_LENGTH = 200;
/** Room for the fields around a page's rows. */
const ENVELOPE_BYTES = 500;

const input = z.object({
  ref: z.string(),
  filter: z.array(z.object({
    column: z.string(),
    op: z.enum(OPERATORS).default("="),
    value: z.string().optional(),
  })).max(20).optional().describe("All must hold. No value means empty"),
  group_by: z.string().optional().describe("A column: count the rows of each value"),
  sum: z.array(z.string()).max(20).optional().describe("Columns to add up"),
  sort: z.string().optional().describe("A column"),
  descending: z.boolean().optional(),
  columns: z.array(z.string()).optional(),
  decimal: z.enum(["point", "comma"]).optional().describe("Only when a result asks for it"),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).optional().describe("Also cuts what is saved or exported"),
  save: z.boolean().optional().describe("Keep the selection as a new ref"),
  export: z.enum(Object.keys(EXPORT_TYPES) as ExportFormat[]).optional(),
});

type Args = z.output<typeof input>;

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
    const { datasets, notes, settings } = context;
    const { source, indexes, isTotals } = select(await datasets.load(args.ref), args, context);
    const all = columnsOf(source.features);
    // A page's first column, #, is always there.
    const named = args.columns?.filter((name) => name !== "#").map((name) => findColumn(name, all));
    const columns = named?.length ? [...new Set(named)] : all;
    const order = await sorted(source.features, indexes, args, context);
    let chosen = order.slice(args.offset, args.limit && args.offset + args.limit);

    let [ref, only] = args.ref.trim().split("#") as [string, string?];
    let { offset } = args;
    let total = order.length;
    const isWhole = !only && !isTotals && columns === all && !args.sort &&
      chosen.length === source.features.length;
    const isSaved = args.save || (args.export && !isWhole);
    if (isSaved) {
      ref = await datasets.save(subset(source, chosen, columns === all ? undefined : columns));
      if (chosen.length < total) {
        notes.warn(`Kept ${chosen.length} of ${count(total, "row")}, as limit and offset ask.`);
      }
    } else if (isTotals) {
      [ref, only] = [await datasets.save(source), undefined];
    }
    if (args.export) {
      const { omissions } = await import("./export.ts");
      const features = chosen.map((index) => source.features[index]!);
      for (const omission of omissions(features, args.export)) notes.warn(omission);
    }
    const shown = args.save || args.export ? GLIMPSE_ROWS : args.limit ?? PAGE_ROWS;
    if (isSaved) [offset, total, only] = [0, chosen.length, undefined];
    chosen = chosen.slice(0, Math.min(shown, settings.maxResultBytes));
    const items = chosen.map((index, place): Numbered => ({
      feature: source.features[index]!,
      number: isSaved ? place + 1 : Number(only ?? index + 1),
    }));

    const room = settings.maxResultBytes - ENVELOPE_BYTES -
      byteLength(JSON.stringify([...notes.warnings]));
    const page = pageOf(items, columns, columns === all ? CELL_LENGTH : room, room);
    if (page.columnsLeftOut) notes.warn(page.columnsLeftOut);
    if (page.isClipped) {
      notes.warn(
        `Long values are cut at “…”. ${
          columns === all ? "Name their columns" : "Export them"
        } for the rest.`,
      );
    }
    const end = offset + page.rows.length;
    const uri = args.export && `${ref}.${args.export}`;
    // A ref beside these rows would be taken to hold just them, in this order.
    const isView = !isSaved && !isTotals && !uri && Boolean(args.filter?.length || args.sort);
    return {
      data: {
        total,
        columns: page.columns,
        rows: page.rows,
        next_offset: end < total && !isSaved && !uri ? end : undefined,
        export_uri: uri,
        ...isView ? { note: "For a ref of just this selection, repeat with save." } : { ref },
        ...isSaved && { mapboxRender: { ref } },
      },
      attachments: args.export && [{
        type: "resource_link",
        uri: uri!,
        name: `${source.title.replace(/\.\w+$/, "").replace(/[^\p{L}\d]+/gu, "-")}.${args.export}`,
        mimeType: EXPORT_TYPES[args.export],
      }],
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

/** The rows that pass every filter or, where the call asks for them, those rows' totals. */
function select(
  source: Dataset,
  { filter = [], group_by, sum = [], decimal }: Args,
  { notes }: ToolContext,
): { source: Dataset; indexes: number[]; isTotals: boolean } {
  const warn = (message: string): void => notes.warn(message);
  const column = (name: string): Column => findColumn(name, columnsOf(source.features));
  let indexes = source.features.map((_, index) => index);
  for (const condition of filter) {
    const { name, value } = column(condition.column);
    const values = source.features.map(value);
    const passed = matches(values, { name, decimal }, condition, warn);
    indexes = indexes.filter((index) => passed[index]);
    if (passed.includes(true)) continue;
    const examples = [...new Set(values.slice(0, 100).map(quote))].slice(0, 5);
    warn(`No row passes the filter on ${name}, which holds ${examples.join(", ")}.`);
  }
  if (group_by === undefined && sum.length === 0) return { source, indexes, isTotals: false };

  const rows = indexes.map((index) => source.features[index]!);
  const by = group_by === undefined ? undefined : column(group_by);
  const features = totals(rows, by, sum.map(column), decimal, warn);
  return {
    source: { kind: "data", title: "Totals", features },
    indexes: [...features.keys()],
    isTotals: true,
  };
}

async function sorted(
  features: Feature[],
  indexes: number[],
  { sort, descending = false, decimal }: Args,
  { signal, owner }: ToolContext,
): Promise<number[]> {
  if (sort === undefined) return descending ? indexes.toReversed() : indexes;
  const { name, value } = findColumn(sort, columnsOf(features));
  const values = indexes.map((index) => value(features[index]!));
  const order = await compute("sortOrder", [values, { name, decimal }, descending], {
    signal,
    owner,
  });
  return Array.from(order, (place) => indexes[place]!);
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
