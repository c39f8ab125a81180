import { ToolError } from "../../errors.ts";
import { formatPosition } from "../../format.ts";
import { lineString, point } from "../../geo/parts.ts";
import { decodePolyline } from "../../geo/polyline.ts";
import { positionFault } from "../geojson.ts";
import type { Collector } from "./collector.ts";

/** Nothing but the encoding's characters, with a position's worth of them on the first line. */
export function isPolylines(text: string): boolean {
  return !/[^?-~\s]|\S[ \t]+\S/.test(text) && /^[_-~]{2,7}[?-^][_-~]{0,7}[?-^]|^\?\?/.test(text);
}

/** Reads one encoded polyline from each line. */
export function readPolylines(text: string, precision: number | undefined, found: Collector): void {
  const encoded = text.split(/\s+/);
  // Each number ends in one character below "_".
  const sizes = encoded.map((line) => line.replace(/[_-~]+/g, "").length / 2);
  const broken = encoded.findIndex((line, index) => sizes[index]! % 1 || line.at(-1)! >= "_");
  if (broken >= 0) {
    throw new ToolError(`Polyline ${broken + 1} is cut short, or its backslashes are doubled.`);
  }
  found.expect(sizes.reduce((total, size) => total + size));

  let lines = encoded.map((line) => decodePolyline(line, precision ?? 5));
  if (!precision && lines.some((line) => line.some((position) => positionFault(position)))) {
    lines = encoded.map((line) => decodePolyline(line, 6));
    found.warnings.push("Read with precision 6, since 5 puts it off the globe.");
  } else if (!precision) {
    const [x, y] = lines[0]![0]!;
    found.warnings.push(
      `Read with the standard precision of 5, it starts at ${formatPosition([x, y])}. If it ` +
        `should start at ${formatPosition([x / 10, y / 10])}, pass precision 6.`,
    );
  }
  for (const [index, line] of lines.entries()) {
    found.add(`line ${index + 1}`, () => line.length === 1 ? point(line[0]!) : lineString(line));
  }
}
