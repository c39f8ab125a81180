import { basename } from "node:path";
import { DATA_FILE, findInside, readDataFile } from "../datasets/files.ts";
import { ToolError } from "../errors.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { warn } from "./output.ts";

/** Arguments that hold words or data, where a file's name means only itself. */
const LITERAL = /^(path|text|q|query|filter|columns|sort|properties|title|label|name)$/;

/** The arguments, with each data file loaded and its path replaced by its ref. */
export function withFileRefs(args: unknown, toolbox: Toolbox): Promise<unknown> {
  const refs = new Map<string, Promise<string>>();
  const visit = async (value: unknown, depth: number): Promise<unknown> => {
    if (typeof value === "string") {
      const path = value.replace(/#\d+$/, "");
      if (!DATA_FILE.test(path) || path.includes("://")) return value;
      return await refs.getOrInsertComputed(path, () => load(path, toolbox)) +
        value.slice(path.length);
    }
    // Refs stand near the top. Anything deeper is coordinates.
    if (typeof value !== "object" || value === null || depth > 4) return value;
    for (const [key, item] of Object.entries(value)) {
      if (!LITERAL.test(key)) Reflect.set(value, key, await visit(item, depth + 1));
    }
    return value;
  };
  return visit(args, 0);
}

async function load(path: string, toolbox: Toolbox): Promise<string> {
  const { loadData, SKIPPED_SHOWN } = await import("../tools/data/load.ts");
  const context = await toolbox.context();
  const { dataDir } = context.settings;
  const bytes = await readDataFile(dataDir ? await findInside(dataDir, path) : path, path);
  const { dataset, skipped } = await loadData(bytes, basename(path), {}, context).catch((error) => {
    throw error instanceof ToolError ? new ToolError(`${path}: ${error.message}`) : error;
  });
  const remarks = [
    ...context.notes.warnings,
    ...skipped.slice(0, SKIPPED_SHOWN).map(({ at, reason }) => `Skipped ${at}: ${reason}`),
  ];
  for (const remark of remarks) warn(`${path}: ${remark}`);
  return await context.datasets.save(dataset);
}
