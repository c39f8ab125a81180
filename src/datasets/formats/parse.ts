import { isUtf8 } from "node:buffer";
import { ToolError } from "../../errors.ts";
import type { DecimalMark } from "../numbers.ts";
import { typeCells } from "./cells.ts";
import { Collector } from "./collector.ts";
import { readCsv } from "./csv.ts";
import { readJson } from "./json.ts";
import type { LocationColumns } from "./location.ts";
import { pack } from "./packing.ts";
import { isPolylines, readPolylines } from "./polyline.ts";
import { isWkt, readWktList } from "./wkt.ts";
import { readXml } from "./xml.ts";

/** What settles a doubt that the data leaves open. */
export interface ParseOptions extends LocationColumns {
  decimal?: DecimalMark;
  precision?: number;
}

/** A parsed file. Its two long lists are packed for the trip between threads. */
export interface Parsed {
  format: string;
  features: string[];
  skipped: string[];
  warnings: string[];
}

/** Reads data in any supported format, which is told from the content. */
export function parseData(source: Uint8Array | string, options: ParseOptions): Parsed {
  const found = new Collector();
  const format = read(withoutFence(decode(source)), options, found);
  found.finish(Boolean(options.longitude_column && options.latitude_column));
  // KML has only text. JSON has numbers, so its text stays text unless the caller says otherwise.
  if (format === "KML" || (format.endsWith("JSON") && options.decimal)) typeCells(found, options);
  const { features, skipped, warnings } = found;
  return { format, features: pack(features), skipped: pack(skipped), warnings };
}

function read(text: string, options: ParseOptions, found: Collector): string {
  const trimmed = text.trim();
  if (isPolylines(trimmed)) {
    readPolylines(trimmed, options.precision, found);
    return "polyline";
  }
  if (isWkt(trimmed)) {
    readWktList(trimmed, found);
    return "WKT";
  }
  if (/^(\{|\[\s*[[\]{\d-]|\/[/*])/.test(trimmed)) {
    return readJson(trimmed, options, found);
  }
  if (trimmed.startsWith("<")) return readXml(trimmed, found);
  readCsv(text, options, found);
  return "CSV";
}

function decode(source: Uint8Array | string): string {
  if (typeof source === "string") return source.replace(/^\uFEFF/, "");
  // Plain letters in UTF-16 are valid UTF-8 too, with a zero byte beside each.
  if (isUtf8(source) && !source.subarray(0, 2).includes(0)) return new TextDecoder().decode(source);
  throw new ToolError(
    "The file is not UTF-8 text. It is in another encoding, such as Windows-1252 or UTF-16, or " +
      'is binary. Save it as UTF-8 (in Excel, "CSV UTF-8").',
  );
}

/** Text copied from a chat comes in a code fence. */
function withoutFence(text: string): string {
  return /^\s*```\w*\r?\n(.*)```\s*$/s.exec(text)?.[1] ?? text;
}
