// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { ToolError } from "../../errors.ts";
import { clip, count, quote } from "../../format.ts";
import { LimitError } from "../geojson.ts";
import { typeCells } from "./cells.ts";
import type { Collector } from "./collector.ts";
import { addressColumns, coordinatePairs } from "./headings.ts";
import { locator, type Row, SAMPLE_ROWS } from "./location.ts";
import type { ParseOptions } from "./parse.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const MAX_COLUMNS = 2_000;
const MAX_CELLS = 20_000_000;
const LONGEST_HEADING = 200;
const SAMPLE_CHARACTERS = 2 ** 20;

interface Layout {
  delimiter: string;
  /** The first rows, and which of them is the header. */
  rows: string[][];
  header: number;
  score: number;
}

export function readCsv(raw: string, options: ParseOptions, found: Collector): void {
  const text = raw.replace(/\r\n?/g, "\n");
  const { delimiter, rows, header } = DELIMITERS.map((delimiter) => layoutWith(delimiter, text))
    .reduce((best, layout) => layout.score > best.score ? layout : best);
  if (header < 0) return;
  const names = columnNames(rows[header]!);
  const above = rows.slice(0, header).filter((cells) => cells.length > 0).length;
  if (above > 0) found.warnings.push(`Passed over ${count(above, "row")} above the header.`);

  // Copies of one object share its layout, which takes far less memory than growing each row.
  const blank: Row = Object.fromEntries(names.map((name) => [name, null]));
  const toRow = (cells: string[]): Row => {
    const row = { ...blank };
    names.forEach((name, index) => row[name] = cells[index] || null);
    return row;
  };
  const locate = locator(names, rows.slice(header + 1).map(toRow), options, found);
  let number = 0;
  Papa.parse<string[]>(tightenQuotes(text, delimiter), {
    delimiter,
    newline: "\n",
    fastMode: false,
    step({ data, errors }) {
      if (++number <= header + 1) return;
      if (errors.length > 0) {
        throw new ToolError(
          `Row ${number} has a quotation mark that is not closed, or text after a closing one. ` +
            'Inside a quoted value, write " twice.',
        );
      }
      const cells = tidy(data);
      if (cells.length === 0) return;
      if (found.features.length * names.length >= MAX_CELLS) {
        throw new LimitError(
          `The table is over the limit of ${MAX_CELLS} cells. Remove columns or split the file.`,
        );
      }
      if (cells.length <= names.length) {
        return found.add(`row ${number}`, () => locate(toRow(cells)));
      }
      found.skip(
        `row ${number}`,
        `${cells.length} cells for ${names.length} columns; quote values that hold ` +
          quote(delimiter),
      );
    },
  });
  const sample = rows.slice(header + 1).flat();
  typeCells(found, { decimal: options.decimal, sample, distrustPoint: delimiter === ";" });
}

/** Trimmed cells, without the empty ones at the end. */
function tidy(cells: string[]): string[] {
  if (cells.length > MAX_COLUMNS) {
    throw new LimitError(`A row is over the limit of ${MAX_COLUMNS} columns.`);
  }
  const trimmed = cells.map((cell) => cell.trim());
  while (trimmed.at(-1) === "") trimmed.pop();
  return trimmed;
}

/** A quote opens a value only straight after the delimiter, but people type a space there. */
function tightenQuotes(text: string, delimiter: string): string {
  if (!text.includes(`${delimiter} "`)) return text;
  return text.replace(new RegExp(`(^|[${delimiter}]) *("[^"]*(?:""[^"]*)*")`, "gm"), "$1$2");
}

/** Finds the header under any titles, and scores how well the delimiter explains the rows. */
function layoutWith(delimiter: string, text: string): Layout {
  const sample = tightenQuotes(text.slice(0, SAMPLE_CHARACTERS), delimiter);
  const rows = Papa.parse<string[]>(sample, { delimiter, newline: "\n", preview: SAMPLE_ROWS })
    .data.map((cells) => tidy(cells.slice(0, MAX_COLUMNS)));
  // A table may leave its corner cell empty.
  const filled = rows.map((cells) => cells.filter((cell, index) => cell || index === 0).length);
  const sizes = filled.filter(Boolean).sort((a, b) => a - b);
  const usual = sizes[Math.floor(sizes.length / 2)] ?? 0;

  const first = filled.findIndex((size) => size > usual * 0.7);
  const isHeadings = (cells: string[]): boolean =>
    cells.every((cell) => cell.length <= LONGEST_HEADING && !/^-?[\d.,]+$/.test(cell));
  const named = rows.findIndex((cells, index) =>
    (index <= first || isHeadings(cells)) && coordinatePairs(cells.filter(isOneCell)).length > 0
  );
  const header = named < 0 ? first : named;
  const width = rows[header]?.length ?? 0;
  const fitting = rows.slice(header).filter(({ length }) => length > 1 && length <= width).length;
  // A lone column of addresses is full of commas that separate nothing.
  const isAddressList = rows[0]?.length === 1 && /^(\w+[ _])?\p{L}+$/u.test(rows[0][0]!) &&
    addressColumns(rows[0]).length > 0 && /\d/.test(rows[1]?.join() ?? "") && usual === 1;
  const score = (named >= 0 || isAddressList ? SAMPLE_ROWS : 0) + fitting + width / MAX_COLUMNS;
  return { delimiter, rows, header, score };
}

function isOneCell(heading: string): boolean {
  return heading.length <= LONGEST_HEADING && !/[;\t|]/.test(heading);
}

/** A distinct name for each column, unnamed ones included. */
function columnNames(headings: string[]): string[] {
  const number = headings.find((heading) => /^-?\d+[.,]\d+$/.test(heading));
  if (number && coordinatePairs(headings).length === 0) {
    throw new ToolError(
      `The first row holds ${number}, so it is no header, and the coordinates could be in either ` +
        "order. Add a row that names the columns, such as name,latitude,longitude.",
    );
  }
  const names = new Set<string>();
  for (const [index, heading] of headings.entries()) {
    let name = clip(heading.replace(/\s+/g, " "), LONGEST_HEADING) || `column_${index + 1}`;
    while (names.has(name)) name += `_${index + 1}`;
    names.add(name);
  }
  return [...names];
}
