import { ToolError } from "../../errors.ts";
import { quote } from "../../format.ts";
import { isBlank, parseNumber } from "../numbers.ts";
import { isSignOf, wordAfterAxis } from "./headings.ts";
import type { Row } from "./location.ts";

/** Coordinates as tables hold them: decimal or sexagesimal, and signed or lettered. */

const SEXAGESIMAL =
  /^([NSEWO-]?) ?(\d+(?:\.\d+)?)(?: ?[°º:] ?| |)(?:(?<!\d)([\d.]+)(?: ?['′’:] ?| |))?(?:(?<!\d)([\d.]+) ?(?:["″”]|'')? ?)?([NSEWO]?)$/i;

const HEMISPHERES = {
  longitude: { either: /^(e|w|east|west)$/i, negative: /^w(est)?$/i },
  latitude: { either: /^(n|s|north|south)$/i, negative: /^s(outh)?$/i },
};

export type Axis = keyof typeof HEMISPHERES;

/** No coordinate reaches a thousand, so a lone comma or point is its decimal mark. */
export function degrees(value: unknown, name: string, axis: Axis): number {
  if (typeof value === "number") return value;
  if (isBlank(value)) throw new ToolError(`no ${name}`);
  const text = String(value).trim().replace(/^\+/, "");
  const number = parseNumber(text, text.lastIndexOf(",") > text.indexOf(".") ? "comma" : "point");
  if (!Number.isNaN(number)) return number;

  const [, before, whole, minutes = 0, seconds = 0, after] =
    SEXAGESIMAL.exec(text.slice(0, 40).replace(",", ".").replace("−", "-")) ?? [];
  const angle = Number(whole) + Number(minutes) / 60 + Number(seconds) / 3600;
  const refuse = (cause: string): never => {
    throw new ToolError(`${name} is ${quote(value)}, ${cause}`);
  };
  if (Number.isNaN(angle) || Number(minutes) >= 60 || Number(seconds) > 60) {
    refuse("not a number of degrees");
  }
  const letter = after || before!.replace("-", "");
  if (/o/i.test(letter)) refuse("and O is east or west, by language. Write E or W");
  if (letter && !HEMISPHERES[axis].either.test(letter)) refuse(`no ${axis}. The axes look swapped`);
  return before === "-" || HEMISPHERES[axis].negative.test(letter) ? -angle : angle;
}

/** Whether a column holds nothing but the hemispheres of an axis. */
export function holdsHemispheres(name: string, axis: Axis, sample: Row[]): boolean {
  const cells = sample.map((row) => row[name]).filter((cell) => !isBlank(cell));
  return cells.length > 0 && cells.every((cell) => HEMISPHERES[axis].either.test(String(cell)));
}

/** Reads one axis of each row. Its heading, as in `Longitude (W)`, or a column may sign it. */
export function axisReader(
  name: string,
  axis: Axis,
  names: string[],
  sample: Row[],
): (row: Row) => number {
  const { either, negative } = HEMISPHERES[axis];
  // Where several end so, as lat_s and lon_s or lon_west and lon_east do, it is no hemisphere.
  const isNegative = negative.test(wordAfterAxis(name)) &&
    names.filter((other) => either.test(wordAfterAxis(other))).length === 1 &&
    !sample.some((row) => /^[-−]/.test(String(row[name])));
  const letters = names
    .find((other) => isSignOf(other, name) && holdsHemispheres(other, axis, sample));
  return (row) => {
    const angle = degrees(row[name], name, axis);
    return isNegative || (letters && negative.test(String(row[letters])))
      ? -Math.abs(angle)
      : angle;
  };
}
