import { ToolError } from "../../errors.ts";
import { quote } from "../../format.ts";
import { feature, point } from "../../geo/parts.ts";
import type { Position } from "../../geo/types.ts";
import { findName } from "../columns.ts";
import { positionFault } from "../geojson.ts";
import { isBlank } from "../numbers.ts";
import type { Collector } from "./collector.ts";
import { type Axis, axisReader, degrees, holdsHemispheres } from "./degrees.ts";
import { addressColumns, coordinatePairs, pairOrder } from "./headings.ts";
import { isWkt, parseWkt } from "./wkt.ts";

/** Finds where a table's rows are. */

export type Row = Record<string, unknown>;

/** The rows that a table's layout is judged from. */
export const SAMPLE_ROWS = 200;

/** One of the first two alone names a column of pairs, and the axis that comes first in them. */
export interface LocationColumns {
  longitude_column?: string;
  latitude_column?: string;
  wkt_column?: string;
}

const PAIR = /^[[(]?(-?\d+\.\d+)[\s,;]+(-?\d+\.\d+)[\])]?$/;
/** Degrees by which a spreadsheet may round a sum or a mean. */
const SUM_ERROR = 1e-4;
const SUMMARY = /^((grand |sub-?)?totals?|sum|summe|gesamt|average|avg|mean|mittelwert):?$/i;

/** Returns the function that turns a row into a feature, or throws the reason to skip it. */
export function locator(
  names: string[],
  sample: Row[],
  options: LocationColumns,
  found: Collector,
): (row: Row) => unknown {
  const { longitude_column, latitude_column, wkt_column } = options;
  const chosen = longitude_column ?? latitude_column ?? wkt_column
    ? options
    : detect(names, sample, found);
  const [x, y, wkt] = [chosen.longitude_column, chosen.latitude_column, chosen.wkt_column]
    .map((name) => name && findName(name, names));
  const used = (wkt ? [wkt] : [x, y]).filter((name) => name !== undefined);
  const kept = names.filter((name) => !used.includes(name));
  const addresses = addressColumns(kept);

  const readX = x && axisReader(x, "longitude", names, sample);
  const readY = y && axisReader(y, "latitude", names, sample);
  // Total is also a chain of fuel stations, so a located row must add up to count as totals.
  let [east, north, rows] = [0, 0, 0];
  const addsUp = ([x, y]: Position): boolean =>
    rows > 1 && [1, rows].some((n) => Math.hypot(x - east / n, y - north / n) < SUM_ERROR);

  const geometryOf = (row: Row): unknown => {
    if (used.every((name) => isBlank(row[name]))) {
      if (looksLikeTotals(row)) throw new ToolError("a row of totals");
      if (used.length === 0 || addresses.some((name) => !isBlank(row[name]))) return null;
      throw new ToolError(`no ${used.join(" or ")}`);
    }
    if (wkt) return parseWkt(String(row[wkt]));
    const position: Position = readX && readY
      ? [readX(row), readY(row)]
      : pair(row[used[0]!], x ? "longitude" : "latitude");
    if (addsUp(position) && looksLikeTotals(row)) throw new ToolError("a row of totals");
    [east, north, rows] = [east + position[0], north + position[1], rows + 1];
    const fault = positionFault(position);
    if (!fault) return point(position);
    throw new ToolError(
      fault.replace("longitude comes first", "set longitude_column and latitude_column"),
    );
  };
  return (row) => {
    const properties: Row = {};
    for (const name in row) if (!used.includes(name)) properties[name] = row[name];
    return { ...feature(null, properties), geometry: geometryOf(row) };
  };
}

function detect(names: string[], sample: Row[], found: Collector): LocationColumns {
  const holding = (test: (value: unknown) => boolean): string[] =>
    names.filter((name) => sample.some((row) => test(row[name])));
  const pairs = coordinatePairs(names)
    .filter(([x]) => !holdsHemispheres(x, "longitude", sample));
  const isSplit = pairs.every(([x]) => /(deg|min|sec)[a-z]*\W?$/i.test(x)) &&
    [/deg/i, /min/i].every((part) => pairs.some(([x]) => part.test(x)));
  if (isSplit) {
    throw new ToolError(
      "Degrees and minutes are in separate columns. Join each coordinate into one, as in 48°51'N.",
    );
  }
  // Points in WKT beside coordinate columns say the same thing twice.
  const shapes = holding((value) =>
    isWkt(value) && !(pairs[0] && /^(SRID.*;)?POINT/i.test(`${value}`))
  );
  const candidates: LocationColumns[] = [
    ...pairs.map(([x, y]) => ({ longitude_column: x, latitude_column: y })),
    ...shapes.map((name) => ({ wkt_column: name })),
  ];
  if (candidates.length === 0) {
    for (const name of holding((value) => PAIR.test(String(value)))) {
      const first = pairOrder(name);
      if (first) candidates.push({ [`${first}_column`]: name });
      else {
        found.warnings.push(
          `${quote(name)} holds pairs that could be in either order. To locate the rows, pass it ` +
            "as latitude_column if latitude comes first, or else as longitude_column.",
        );
      }
    }
  }
  if (candidates.length > 1) {
    const choices = candidates.slice(0, 5).map((choice) => JSON.stringify(choice));
    throw new ToolError(`Several columns could locate the rows. Pass ${choices.join(" or ")}.`);
  }
  const [x, y] = pairs[0] ?? [];
  const swappable = (row: Row): boolean => !(Math.abs(parseFloat(String(row[x!]))) > 90);
  if (x && !/lo?ng?|länge|east/i.test(x) && sample.every(swappable)) {
    found.warnings.push(
      `Took ${x} as longitude and ${y} as latitude. If they are the other way round, set ` +
        "longitude_column and latitude_column.",
    );
  }
  return candidates[0] ?? {};
}

/** Whether a row has a label such as Total, and otherwise only numbers. */
function looksLikeTotals(row: Row): boolean {
  const [label, ...sums] = Object.values(row).filter((value) => !isBlank(value)).map(String);
  return SUMMARY.test(label ?? "") && !sums.some((sum) => /\p{L}/u.test(sum));
}

function pair(value: unknown, first: Axis): Position {
  const cells = String(value).replace(/^[[(]|[\])]$/g, "").split(/[\s,;]+/);
  if (cells.length !== 2) {
    throw new ToolError(
      `${quote(value)} is not a pair. For two columns, pass longitude_column and latitude_column`,
    );
  }
  const [x, y] = first === "longitude" ? cells : cells.reverse();
  return [degrees(x, "a coordinate", "longitude"), degrees(y, "a coordinate", "latitude")];
}
