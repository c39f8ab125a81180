import { geoJSONToWkt } from "betterknown";
// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { columnsOf, isGeometry } from "../../datasets/columns.ts";
import { type Dataset, type ExportFormat, MAX_RESOURCE_BYTES } from "../../datasets/dataset.ts";
import { nameOf } from "../../datasets/names.ts";
import { ToolError } from "../../errors.ts";
import { count } from "../../format.ts";
import { partsOf } from "../../geo/parts.ts";
import { wrapLongitude } from "../../geo/sphere.ts";
import type { Feature, Position } from "../../geo/types.ts";
import { NAME } from "../../version.ts";

/** A spreadsheet runs text that starts so. An apostrophe in front keeps it text. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

/** A dataset as a file, piece by piece, so that a large one is never held whole. */
export function exportData(dataset: Dataset, format: ExportFormat): Iterable<string> {
  return { geojson, csv, gpx }[format](dataset);
}

/** What the format has no place for, if anything. */
export function omissions(features: Feature[], format: ExportFormat): string[] {
  const unlocated = format === "gpx" ? features.filter(({ geometry }) => !geometry).length : 0;
  return unlocated > 0
    ? [`GPX leaves out ${count(unlocated, "row")} with no location. CSV and GeoJSON keep them.`]
    : [];
}

/** The whole file, for a resource. The work stops as soon as no message could carry it. */
export function exportText(dataset: Dataset, format: ExportFormat): string {
  let text = "";
  for (const piece of exportData(dataset, format)) {
    text += piece;
    if (text.length <= MAX_RESOURCE_BYTES) continue;
    throw new ToolError(
      "The export is over 9 MiB, too large for one message. Export it in parts, with offset and " +
        "limit, or whole with the call command.",
    );
  }
  return text;
}

function* geojson({ features, attribution }: Dataset): Iterable<string> {
  yield `${JSON.stringify({ type: "FeatureCollection", attribution }).slice(0, -1)},"features":[`;
  for (const [index, feature] of features.entries()) {
    yield `${index > 0 ? "," : ""}\n${JSON.stringify(feature)}`;
  }
  yield "\n]}\n";
}

function* csv({ features }: Dataset): Iterable<string> {
  const columns = columnsOf(features);
  const options = {
    escapeFormulae: FORMULA,
    // Other programs split at these.
    quotes: (cell: unknown) => typeof cell === "string" && /[;\t]/.test(cell),
  };
  const line = (cells: unknown[]): string => `${Papa.unparse([cells], options)}\r\n`;
  yield line(columns.map(({ name }) => name));
  for (const feature of features) {
    yield line(columns.map(({ value }) => {
      const cell = value(feature);
      if (isGeometry(cell, feature)) return geoJSONToWkt(cell);
      return cell && typeof cell === "object" ? JSON.stringify(cell) : cell;
    }));
  }
}

/** Points are waypoints. Lines, and the rings of polygons, are tracks. */
function* gpx({ features, attribution }: Dataset): Iterable<string> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n' +
    `<gpx version="1.1" creator="${NAME}" xmlns="http://www.topografix.com/GPX/1/1">\n`;
  if (attribution) yield `<metadata>${tag("desc", attribution)}</metadata>\n`;
  for (const feature of features) {
    const { elevation, time } = feature.properties;
    for (const position of partsOf([feature.geometry]).points) {
      yield fix("wpt", position, elevation, time, about(feature));
    }
  }
  for (const feature of features) {
    const { lines, polygons } = partsOf([feature.geometry]);
    const segments = [...lines, ...polygons.flat()];
    if (segments.length === 0) continue;
    const vertices = segments.reduce((total, line) => total + line.length, 0);
    const [elevations, times] = [feature.properties.elevations, feature.properties.times]
      .map((values) => Array.isArray(values) && values.length === vertices ? values : []);
    let index = 0;
    yield `<trk>${about(feature)}\n`;
    for (const segment of segments) {
      yield "<trkseg>\n";
      for (const position of segment) {
        yield fix("trkpt", position, elevations![index], times![index++]);
      }
      yield "</trkseg>\n";
    }
    yield "</trk>\n";
  }
  yield "</gpx>\n";
}

function fix(name: string, [x, y]: Position, height: unknown, time: unknown, rest = ""): string {
  // GPX takes no exponents.
  const decimal = (value: number): string => value.toFixed(9).replace(/\.?0+$/, "");
  const measured = (typeof height === "number" ? tag("ele", decimal(height)) : "") +
    (/^\d{4}-\d\d-\d\dT/.test(String(time)) ? tag("time", time) : "");
  return `<${name} lat="${decimal(y)}" lon="${
    decimal(wrapLongitude(x))
  }">${measured}${rest}</${name}>\n`;
}

function about(feature: Feature): string {
  const { description, full_address } = feature.properties;
  return tag("name", nameOf(feature)) + tag("desc", description ?? full_address);
}

function tag(name: string, value: unknown): string {
  if (value === undefined || value === null) return "";
  const text = String(value).toWellFormed().replace(/(?![\t\n\r])[\p{Cc}\uFFFE\uFFFF]/gu, "")
    .replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<${name}>${text}</${name}>`;
}
