import { basename } from "node:path";
import * as z from "zod";
import { columnsOf } from "../../datasets/columns.ts";
import type { Dataset } from "../../datasets/dataset.ts";
import { DATA_FILE, findInside, MAX_FILE_BYTES, readDataFile } from "../../datasets/files.ts";
import type { Skipped } from "../../datasets/formats/collector.ts";
import { addressColumns } from "../../datasets/formats/headings.ts";
import { unpack } from "../../datasets/formats/packing.ts";
import type { ParseOptions } from "../../datasets/formats/parse.ts";
import { ToolError } from "../../errors.ts";
import { count, join } from "../../format.ts";
import { feature } from "../../geo/parts.ts";
import type { Feature } from "../../geo/types.ts";
import { compute } from "../../worker/pool.ts";
import { advertised, record } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";
import { pageOf, pageOutput, pageText } from "./page.ts";

const PREVIEW = { rows: 3, cellLength: 40 };
export const SKIPPED_SHOWN = 10;
const PARSE_DEADLINE_MS = 120_000;

/** Parses a file's bytes, or text, off the main thread. */
export async function loadData(
  source: Uint8Array | string,
  title: string,
  options: ParseOptions,
  { signal, owner, notes }: ToolContext,
): Promise<{ dataset: Dataset; format: string; skipped: Skipped[] }> {
  const limits = { signal, owner, deadlineMs: PARSE_DEADLINE_MS };
  const parsed = await compute("parseData", [source, options], limits);
  const features = await unpack<Feature>(parsed.features, signal);
  const skipped = await unpack<Skipped>(parsed.skipped, signal);
  for (const warning of parsed.warnings) notes.warn(warning);
  if (skipped.length > 0) notes.warn(`Could not load ${count(skipped.length, "item")}.`);
  return { dataset: { kind: "data", title, features }, format: parsed.format, skipped };
}

export const loadDataTool = defineTool({
  name: "load_data_tool",
  title: "Load data",
  description: "Load CSV/TSV (coordinates, WKT or addresses), GeoJSON, GPX, KML, WKT or encoded " +
    "polylines as a ref for other tools. Give path or text; the rest is detected, and needed " +
    "only when a result asks for it.",
  toolset: "data",
  offline: true,
  input: z.object({
    path: z.string().optional().describe("A file in the server's --data-dir"),
    // Some clients parse a string of JSON before they send it.
    text: advertised({ type: "string" }).optional(),
    longitude_column: z.string().optional(),
    latitude_column: z.string().optional(),
    wkt_column: z.string().optional(),
    decimal: z.enum(["point", "comma"]).optional(),
    precision: z.int().min(5).max(6).optional().describe("Of a polyline"),
  }),
  output: z.object({
    format: z.string(),
    total: z.number(),
    geometries: record<Record<string, number>>(),
    ...pageOutput,
    skipped_count: z.number(),
    skipped: z.array(record<Skipped>()),
    skipped_ref: z.string().optional(),
  }),
  overflow: { rows: ["rows"], tables: ["skipped"] },
  async run({ path, text, ...options }, context) {
    const source = await sourceOf(path, text, context.settings.dataDir);
    const title = path ? basename(path) : "Data";
    const { dataset, format, skipped } = await loadData(source, title, options, context);
    const { features } = dataset;
    const columns = columnsOf(features);

    const geometries: Record<string, number> = {};
    for (const { geometry } of features) {
      const type = geometry?.type ?? "unlocated";
      geometries[type] = (geometries[type] ?? 0) + 1;
    }
    if (geometries.unlocated) {
      context.notes.warn(howToLocate(geometries.unlocated, columns.map(({ name }) => name)));
    }
    const skipped_ref = skipped.length > SKIPPED_SHOWN
      ? await context.datasets.save({
        kind: "data",
        title: "Skipped",
        features: skipped.map((row) => feature(null, { ...row })),
      })
      : undefined;

    const first = features.slice(0, PREVIEW.rows).map((feature, i) => ({ feature, number: i + 1 }));
    const page = pageOf(first, columns, PREVIEW.cellLength, context.settings.maxResultBytes / 2);
    if (page.columnsLeftOut) context.notes.warn(page.columnsLeftOut);
    return {
      dataset,
      data: {
        format,
        total: features.length,
        geometries,
        columns: page.columns,
        rows: page.rows,
        skipped_count: skipped.length,
        skipped: skipped.slice(0, SKIPPED_SHOWN),
        skipped_ref,
      },
    };
  },
  text: ({ format, total, geometries, skipped, skipped_ref, ...page }) =>
    join(
      "\n",
      `Loaded ${count(total, "row")} of ${format}: ` +
        Object.entries(geometries).map(([type, amount]) => `${amount} ${type}`).join(", "),
      pageText(page),
      ...skipped.map(({ at, reason }) => `Skipped ${at}: ${reason}`),
      skipped_ref && `All are in ${skipped_ref}: page through it with read_data_tool.`,
    ),
});

async function sourceOf(
  path: string | undefined,
  text: unknown,
  dataDir: string | undefined,
): Promise<Uint8Array | string> {
  if ((path === undefined) === (text === undefined)) {
    throw new ToolError("Pass either path or text.");
  }
  if (path === undefined) {
    const source = typeof text === "string" ? text : JSON.stringify(text);
    if (source.length > MAX_FILE_BYTES) throw new ToolError("text is over the limit of 100 MB.");
    if (!DATA_FILE.test(source.slice(-12)) || source.includes("\n")) return source;
    throw new ToolError(
      "text looks like a file's name. Pass that as path, or its content as text.",
    );
  }
  if (dataDir === undefined) {
    throw new ToolError(
      "Reading files is off. Pass the content as text, or have the operator start the server " +
        "with --data-dir FOLDER.",
    );
  }
  return await readDataFile(await findInside(dataDir, path), path);
}

function howToLocate(rows: number, names: string[]): string {
  const columns = addressColumns(names).slice(0, 8);
  return `No location for ${count(rows, "row")}. ` +
    (columns.length > 0
      ? `To find them, call batch_geocode_tool with this ref and columns ${
        JSON.stringify(columns)
      }.`
      : "If columns hold coordinates, load again with longitude_column and latitude_column. If " +
        "they hold addresses, call batch_geocode_tool with this ref and those columns. If the " +
        "column names are really the first row of data, add a header and load again.");
}
