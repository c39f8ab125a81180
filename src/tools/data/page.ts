import * as z from "zod";
import { type Column, isGeometry, PER_VERTEX } from "../../datasets/columns.ts";
import { clip, count, formatPosition } from "../../format.ts";
import { countVertices, partsOf } from "../../geo/parts.ts";
import type { Feature } from "../../geo/types.ts";
import { advertised } from "../fields.ts";
import { byteLength } from "../fit.ts";

/** Rows as a model reads them: names once, then bare values. */

export interface Numbered {
  feature: Feature;
  /** The n of `<ref>#n`. */
  number: number;
}

export interface Page {
  columns: string[];
  rows: unknown[][];
}

export const pageOutput = {
  columns: z.array(z.string()),
  rows: z.array(advertised<unknown[]>({ type: "array", items: {} })),
};

const SHORTEST_CELL = 8;

/** As many rows as fit in `room` bytes, and always the first, however much it must be cut. */
export function pageOf(
  items: Numbered[],
  allColumns: Column[],
  cellLength: number,
  room: number,
): Page & { isClipped: boolean; columnsLeftOut?: string } {
  const size = (value: unknown): number => byteLength(JSON.stringify(value)) + 1;
  let needed = 0;
  const columns = allColumns.filter(({ name }) =>
    (needed += size(name) + 4 * SHORTEST_CELL) < room
  );
  const others = allColumns.slice(columns.length).map(({ name }) => name);
  const columnsLeftOut = others.length === 0
    ? undefined
    : `Left out ${count(others.length, "column")}, which read_data_tool shows by name: ${
      clip(others.join(", "), room / 24)
    }`;
  const names = ["#", ...columns.map(({ name }) => name)];
  room -= size([names, columnsLeftOut]);

  const rows: unknown[][] = [];
  let isClipped = false;
  for (const { feature, number } of items) {
    const whole = columns.map((column) => cellOf(column, feature));
    const cutTo = (length: number): unknown[] => whole.map((cell) => shorten(cell, length));
    let cells = cutTo(cellLength);
    for (let length = cellLength; rows.length === 0 && length > 1 && size(cells) > room;) {
      cells = cutTo(length = Math.floor(length * 0.8));
    }
    room -= size([number, ...cells]);
    if (room < 0 && rows.length > 0) break;
    rows.push([number, ...cells]);
    isClipped ||= cells.some((cell, index) => cell !== whole[index]);
  }
  return { columns: names, rows, isClipped, columnsLeftOut };
}

/** A value, or a few words in place of one that grows with the geometry. */
function cellOf(column: Column, feature: Feature): unknown {
  const value = column.value(feature) ?? null;
  if (isGeometry(value, feature)) {
    return value.type === "Point"
      ? formatPosition(value.coordinates)
      : `${value.type}, ${countVertices(partsOf([value]))} vertices`;
  }
  const isPerVertex = Array.isArray(value) && feature.geometry && PER_VERTEX.includes(column.name);
  return isPerVertex ? count(value.length, "value") : value;
}

function shorten(cell: unknown, length: number): unknown {
  if (typeof cell === "string") return clip(cell, length);
  if (typeof cell !== "object" || cell === null) return cell;
  const json = JSON.stringify(cell);
  return json.length > length ? clip(json, length) : cell;
}

/** Tab-separated. A value that could pass for the start of another cell or line is quoted. */
export function pageText({ columns, rows }: Page): string {
  const show = (cell: unknown): string =>
    typeof cell === "string" && !/\p{Cc}/u.test(cell) ? cell : JSON.stringify(cell);
  return [columns, ...rows]
    .map((row) => row.map((cell) => cell === null ? "" : show(cell)).join("\t")).join("\n");
}
