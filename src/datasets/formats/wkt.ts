import { wktToGeoJSON } from "betterknown";
import { ToolError } from "../../errors.ts";
import { quote } from "../../format.ts";
import { LimitError, MAX_VERTICES } from "../geojson.ts";
import type { Collector } from "./collector.ts";

const START =
  /^(SRID=\d+;\s*)?((MULTI)?(POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)\s*(Z?M?\s*\(|EMPTY)/i;

export function isWkt(value: unknown): boolean {
  return typeof value === "string" && START.test(value);
}

/** One geometry, as GeoJSON that has yet to be checked. */
export function parseWkt(text: string): unknown {
  const srid = /^SRID=(\d+)/i.exec(text)?.[1] ?? "4326";
  if (srid !== "4326") {
    throw new ToolError(`SRID ${srid} looks projected; convert it to WGS 84 degrees (EPSG:4326)`);
  }
  if (text.split(",", MAX_VERTICES + 1).length > MAX_VERTICES) throw new LimitError("Too long.");
  // The parser wants single spaces, and takes heights only where they are announced.
  const flat = text.replace(/\s+/g, " ").replace(/ ?Z?M? ?\( ?/gi, "(")
    .replace(/([(,] ?[^ (),]+ [^ (),]+) [^(),]*(?=[,)])/g, "$1");
  try {
    // It would also read 1.2.3 as 1.2, and stop at the end of the first geometry.
    if (!/\.\d*\./.test(flat) && [...split(flat)].length === 1) return wktToGeoJSON(flat);
  } catch { /* Its messages name no place, so ours serves for all. */ }
  throw new ToolError(`${quote(text)} is not valid WKT`);
}

/** Reads geometries that follow one another. */
export function readWktList(text: string, found: Collector): void {
  let number = 0;
  for (const item of split(text)) {
    found.add(`geometry ${++number}`, () => {
      const geometry = parseWkt(item);
      if (!geometry) throw new ToolError("it is empty");
      return geometry;
    });
  }
}

/** Cuts the text wherever a geometry ends. */
function* split(text: string): Generator<string> {
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/[()]|EMPTY|$/gi)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (depth > 0 && token) continue;
    const item = text.slice(start, index + token.length).replace(/^[\s,;]+/, "");
    if (item) yield item;
    [start, depth] = [index + token.length, 0];
  }
}
