import { EXPORT_TYPES, type ExportFormat, isExportFormat } from "../datasets/dataset.ts";
import { ConfigError } from "../errors.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { CommandLine } from "./config.ts";
import { withFileRefs } from "./file_refs.ts";
import { print, warn } from "./output.ts";

const WRITE_CHARACTERS = 2 ** 16;

/** Runs one tool from a shell, and returns the exit code. */
export async function call(
  toolbox: Toolbox,
  [name, source = "{}", ...extra]: string[],
  flags: CommandLine["flags"],
): Promise<number> {
  if (!name || extra.length > 0) {
    throw new ConfigError(`Usage: call TOOL '{"argument": "value"}', with the JSON in quotes.`);
  }
  const format = flags.export?.at(-1)?.toLowerCase();
  if (format !== undefined && (!isExportFormat(format) || flags.json)) {
    throw new ConfigError(`--export takes ${Object.keys(EXPORT_TYPES).join(", ")}, and no --json.`);
  }
  const text = source === "-" ? await new Response(Deno.stdin.readable).text() : source;
  const args = await withFileRefs(parseJson(text), toolbox);
  // Unless it is told of the export, that tool's ref is the source and not the selection.
  const isSelection = format && name === "read_data_tool";
  const result = await toolbox.call(name, isSelection ? { ...Object(args), export: format } : args);
  const [{ text: answer }] = result.content;
  if (result.isError) {
    warn(answer);
    return 1;
  }

  // An export's link would die with this process, so its file is written in its place.
  const linked = String(result.structuredContent?.export_uri).split(".").at(-1)!;
  const wanted = format ?? (isExportFormat(linked) ? linked : undefined);
  const image = result.content.find((part) => part.type === "image");
  if (flags.json) {
    print(JSON.stringify(result.structuredContent ?? result));
  } else if (wanted) {
    await writeExport(toolbox, name, result, wanted);
  } else if (image && !Deno.stdout.isTerminal()) {
    warn(answer);
    await write([Uint8Array.fromBase64(image.data)]);
  } else {
    print(answer);
    if (image) warn("To save the image, redirect the output to a file.");
  }
  return 0;
}

async function writeExport(
  toolbox: Toolbox,
  name: string,
  { structuredContent: { ref, warnings = [] } = {} }: ToolResult,
  format: ExportFormat,
): Promise<void> {
  if (!ref) throw new ConfigError(`${name} gave no dataset to export. Try --json.`);
  const { exportData, omissions } = await import("../tools/data/export.ts");
  const dataset = await (await toolbox.context()).datasets.load(ref);
  for (const warning of new Set([...warnings, ...omissions(dataset.features, format)])) {
    warn(warning);
  }
  await write(inBlocks(exportData(dataset, format)));
}

function* inBlocks(pieces: Iterable<string>): Iterable<Uint8Array> {
  const encoder = new TextEncoder();
  let block = "";
  for (const piece of pieces) {
    block += piece;
    if (block.length < WRITE_CHARACTERS) continue;
    yield encoder.encode(block);
    block = "";
  }
  yield encoder.encode(block);
}

async function write(blocks: Iterable<Uint8Array>): Promise<void> {
  try {
    await ReadableStream.from(blocks).pipeTo(Deno.stdout.writable, { preventClose: true });
  } catch (error) {
    // A reader such as `head` may leave early.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new ConfigError(`The arguments are not valid JSON: ${(error as Error).message}`);
  }
}
