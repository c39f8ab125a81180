import { isAbsolute, relative, resolve, sep } from "node:path";
import { ToolError } from "../errors.ts";
import { clip, quote } from "../format.ts";

export const MAX_FILE_BYTES = 100 * 2 ** 20;

/** Only these are opened, so that a folder's settings and keys stay unread. */
export const DATA_FILE = /\.(csv|tsv|tab|txt|(geo|nd)?jsonl?|gpx|kml|xml|wkt|polyline)$/i;

/**
 * The real path of a data file inside the folder. A file outside it and a missing one get the same
 * error, which therefore tells nothing about the rest of the disk.
 */
export async function findInside(dataDir: string, path: string): Promise<string> {
  if (!DATA_FILE.test(path)) {
    throw new ToolError(
      `${quote(path)} is not named as a file that can be read. Save or unzip it as .csv, .tsv, ` +
        ".geojson, .json, .gpx, .kml, .wkt or .txt.",
    );
  }
  const root = await Deno.realPath(dataDir).catch(() => {
    throw new ToolError("The folder that --data-dir names is missing or cannot be read.");
  });
  const real = await Deno.realPath(resolve(dataDir, path)).catch(() => "");
  const inner = relative(root, real);
  // A leading dot marks both a hidden name and a step out of the folder.
  const isInside = !isAbsolute(inner) && !inner.split(sep).some((name) => name.startsWith("."));
  if (isInside && DATA_FILE.test(real)) return resolve(dataDir, inner);

  const entries = await Array.fromAsync(Deno.readDir(dataDir)).catch(() => []);
  const names = entries
    .filter(({ name, isFile, isDirectory }) =>
      !name.startsWith(".") && (isDirectory || (isFile && DATA_FILE.test(name)))
    )
    .map(({ name, isDirectory }) => isDirectory ? `${name}/` : name).sort();
  throw new ToolError(
    `There is no file ${quote(path)} inside the data folder, which holds: ` +
      `${clip(names.join(", "), 500) || "no data files"}.`,
  );
}

/** A file's bytes. Errors call it `name`, and never give its real path. */
export async function readDataFile(path: string, name: string): Promise<Uint8Array> {
  const unreadable = (error: Error): never => {
    throw new ToolError(`${quote(name)} cannot be read (${error.name}).`);
  };
  const { isFile, size } = await Deno.stat(path).catch(unreadable);
  if (!isFile) throw new ToolError(`${quote(name)} is not a regular file.`);
  if (size > MAX_FILE_BYTES) {
    throw new ToolError(`${quote(name)} is over the limit of 100 MB. Split or simplify it.`);
  }
  return await Deno.readFile(path).catch(unreadable);
}
