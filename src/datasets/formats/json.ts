import { ToolError } from "../../errors.ts";
import { clip } from "../../format.ts";
import type { Feature } from "../../geo/types.ts";
import type { Collector } from "./collector.ts";
import { locator, type Row, SAMPLE_ROWS } from "./location.ts";
import type { ParseOptions } from "./parse.ts";

const GEOJSON_TYPE = /^(Feature|Geometry|(Multi)?(Point|LineString|Polygon))(Collection)?$/;
/** WGS 84, and the continental and national datums that are within a metre or two of it. */
const LIKE_WGS_84 =
  /CRS:?84|\b(4326|4979|4269|6318|4617|4674|4258|4171|4283|7844|4167|4612|6668|4490|4148)$/;
/** A string, so that its content is passed over, or anything like a number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|[-+.\deE]+/g;

/** Reads GeoJSON or a list of plain records, whole or one to a line. Returns which it was. */
export function readJson(text: string, options: ParseOptions, found: Collector): string {
  const root = Object(parse(text));
  const { name, code } = Object(root.crs?.properties);
  const crs = String(name ?? (code ? `EPSG:${code}` : "CRS84"));
  if (!LIKE_WGS_84.test(crs)) {
    throw new ToolError(
      `The data is in ${clip(crs, 60)}, a projected or local system. Convert it to WGS 84 ` +
        "degrees (EPSG:4326).",
    );
  }
  const isBareCoordinates = Array.isArray(root) &&
    (Array.isArray(root[0]) || typeof root[0] === "number");
  const list = root.type === "FeatureCollection" ? root.features : root;
  const items: unknown[] = Array.isArray(list) && !isBareCoordinates ? list : [root];

  const isRecords = items === root && items.length > 0 &&
    !items.some((item) => GEOJSON_TYPE.test(Object(item).type));
  if (isRecords) {
    const sample: Row[] = items.slice(0, SAMPLE_ROWS).map(Object);
    const locate = locator([...new Set(sample.flatMap(Object.keys))], sample, options, found);
    items.forEach((item, index) => found.add(`record ${index + 1}`, () => locate(Object(item))));
    return "JSON";
  }
  items.forEach((item, index) => found.add(`feature ${index + 1}`, () => item));
  found.features.forEach(adoptTimes);
  return "GeoJSON";
}

function parse(text: string): unknown {
  // A line break never stands inside a JSON string, nor between two values of one document.
  const whole = /\}[ \t\r]*\n\s*\{/.test(text)
    ? `[${text.replace(/\}[ \t\r]*\n\s*\{/g, "},{")}]`
    : text;
  // Long ids become strings, which keep every digit. Python writes NaN for a missing value.
  const mend = (token: string): string =>
    /^-?[NI]/.test(token)
      ? "null"
      : /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(+token)
      ? `"${token}"`
      : token;
  const safe = /[:,[]\s*-?(\d{16}|NaN|Infinity)/.test(whole) ? whole.replace(TOKEN, mend) : whole;
  try {
    return JSON.parse(safe);
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, " ");
    throw new ToolError(`The data is not valid JSON: ${cause}.`);
  }
}

/** Converters from GPX leave a track's times under other names. */
function adoptTimes({ properties }: Feature): void {
  const nested = Object(properties.coordinateProperties);
  const times = properties.coordTimes ?? nested.times;
  if (!Array.isArray(times) || "times" in properties) return;
  properties.times = times.flat();
  delete properties.coordTimes;
  delete nested.times;
  if (Object.keys(nested).length === 0) delete properties.coordinateProperties;
}
