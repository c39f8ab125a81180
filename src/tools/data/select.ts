import * as z from "zod";
import { columnsOf, findColumn } from "../../datasets/columns.ts";
import type { Dataset } from "../../datasets/dataset.ts";
import { matches, OPERATORS } from "../../datasets/query.ts";
import { totals } from "../../datasets/totals.ts";
import { ToolError } from "../../errors.ts";
import { quote } from "../../format.ts";
import type { Feature } from "../../geo/types.ts";
import { compute } from "../../worker/pool.ts";
import type { ToolContext } from "../tool.ts";

export const selectionArgs = {
  filter: z.array(z.object({
    column: z.string(),
    op: z.enum(OPERATORS).default("="),
    value: z.string().optional(),
  })).max(20).optional().describe("All must hold. No value means empty"),
  group_by: z.string().optional().describe("A column: count the rows of each value"),
  sum: z.array(z.string()).max(20).optional().describe("Columns to add up"),
  sort: z.string().optional().describe("A column"),
  descending: z.boolean().optional(),
  decimal: z.enum(["point", "comma"]).optional().describe("Only when a result asks for it"),
};

type Args = z.output<z.ZodObject<typeof selectionArgs>>;

interface Selection {
  /** The dataset that was asked about, or its totals. */
  source: Dataset;
  /** Indexes of its features. */
  order: number[];
  isTotals: boolean;
}

/** Filters a dataset's rows, then totals them if asked, then sorts. */
export async function select(
  source: Dataset,
  args: Args,
  context: ToolContext,
): Promise<Selection> {
  const { filter = [], group_by, sum = [], decimal } = args;
  const warn = (message: string): void => context.notes.warn(message);
  const column = (name: string) => findColumn(name, columnsOf(source.features));
  let indexes = [...source.features.keys()];
  for (const condition of filter) {
    const { name, value } = column(condition.column);
    const values = source.features.map(value);
    const passed = matches(values, { name, decimal }, condition, warn);
    indexes = indexes.filter((index) => passed[index]);
    if (passed.includes(true)) continue;
    const examples = [...new Set(values.slice(0, 100).map(quote))].slice(0, 5);
    warn(`No row passes the filter on ${name}, which holds ${examples.join(", ")}.`);
  }
  if (group_by === undefined && sum.length === 0) {
    return {
      source,
      order: await sorted(source.features, indexes, args, context),
      isTotals: false,
    };
  }

  const rows = indexes.map((index) => source.features[index]!);
  const by = group_by === undefined ? undefined : column(group_by);
  const features = totals(rows, by, sum.map(column), decimal, warn);
  const order = await sorted(features, [...features.keys()], args, context);
  return { source: { kind: "data", title: "Totals", features }, order, isTotals: true };
}

async function sorted(
  features: Feature[],
  indexes: number[],
  args: Args,
  context: ToolContext,
): Promise<number[]> {
  const { sort, descending = false, decimal } = args;
  if (sort === undefined) return descending ? indexes.toReversed() : indexes;
  const { name, value } = findColumn(sort, columnsOf(features));
  const values = indexes.map((index) => value(features[index]!));
  try {
    const order = await compute("sortOrder", [values, { name, decimal }, descending], context);
    return Array.from(order, (place) => indexes[place]!);
  } catch (error) {
    if (!(error instanceof ToolError) || indexes.length === features.length) throw error;
    // A row that was filtered out may show which is the day, or the decimal mark.
    const wanted = new Set(indexes);
    const whole = await sorted(features, [...features.keys()], args, context);
    return whole.filter((index) => wanted.has(index));
  }
}
