// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { ToolError } from "../../errors.ts";
import { clip } from "../../format.ts";
import { LimitError } from "../geojson.ts";
import { addressColumns, coordinatePairs } from "./headings.ts";
import { SAMPLE_ROWS } from "./location.ts";

/** Works out a table's delimiter and header from its first rows. */

const DELIMITERS = [",", ";", "\t", "|"];
const MAX_COLUMNS = 2_000;
const LONGEST_HEADING = 200;
const TITLE_ROWS = 10;
const SAMPLE_CHARACTERS = 2 ** 20;

interface Layout {
  delimiter: string;
  /** The first rows, and which of them is the header. */
  rows: string[][];
  header: number;
  /** The header's cells, counting empty ones at its end. */
  width: number;
  score: number;
}

export function layoutOf(text: string): Layout {
  return DELIMITERS.map((delimiter) => layoutWith(delimiter, text))
    .reduce((best, layout) => layout.score > best.score ? layout : best);
}

/** Trimmed cells, without the empty ones at the end. */
export function tidy(cells: string[]): string[] {
  if (cells.length > MAX_COLUMNS) {
    throw new LimitError(`A row is over the limit of ${MAX_COLUMNS} columns.`);
  }
  const trimmed = cells.map((cell) => cell.trim());
  while (trimmed.at(-1) === "") trimmed.pop();
  return trimmed;
}

/** A quote opens a value only straight after the delimiter, but people type a space there. */
export function tightenQuotes(text: string, delimiter: string): string {
  if (!text.includes(`${delimiter} "`)) return text;
  return text.replace(new RegExp(`(^|[${delimiter}]) *("[^"]*(?:""[^"]*)*")`, "gm"), "$1$2");
}

/** Finds the header under any titles, and scores how well the delimiter explains the rows. */
function layoutWith(delimiter: string, text: string): Layout {
  const sample = tightenQuotes(text.slice(0, SAMPLE_CHARACTERS), delimiter);
  const { data } = Papa.parse<string[]>(sample, { delimiter, newline: "\n", preview: SAMPLE_ROWS });
  const rows = data.map((cells) => tidy(cells.slice(0, MAX_COLUMNS)));
  // A table may leave its corner cell empty.
  const filled = rows.map((cells) => cells.filter((cell, index) => cell || index === 0).length);
  const sizes = filled.filter(Boolean).sort((a, b) => a - b);
  const usual = sizes[Math.floor(sizes.length / 2)] ?? 0;

  const first = filled.findIndex((size) => size > usual * 0.7);
  const isHeadings = (cells: string[]): boolean =>
    cells.every((cell) => cell.length <= LONGEST_HEADING && !/^-?[\d.,]+$/.test(cell));
  const naming = [...rows.keys()].filter((index) =>
    (index <= first || isHeadings(rows[index]!)) &&
    coordinatePairs(rows[index]!.filter(isOneCell)).length > 0
  );
  // A comment may speak of lat and lon too. The real header then follows it.
  const isComment = (index: number): boolean =>
    rows[index]![0]!.startsWith("# ") && naming.some((other) => other > index);
  const named = naming.find((index) => !isComment(index)) ?? -1;
  // A title as wide as the table gives itself away by its numbers, as in "Date:, 5.1.2027".
  const addressed = rows.slice(0, first + TITLE_ROWS)
    .findIndex((cells) => isHeadings(cells) && addressColumns(cells).length > 1);
  const isTitle = addressed > first && !isHeadings(rows[first]!) &&
    addressColumns(rows[first]!).length === 0;
  const header = named >= 0 ? named : isTitle ? addressed : first;
  const columns = rows[header]?.length ?? 0;
  const fitting = rows.slice(header).filter(({ length }) => length > 1 && length <= columns).length;
  // A lone column of addresses is full of commas that separate nothing.
  const isAddressList = rows[0]?.length === 1 && /^(\w+[ _])?\p{L}+$/u.test(rows[0][0]!) &&
    addressColumns(rows[0]).length > 0 && /\d/.test(rows[1]?.join() ?? "") && usual === 1;
  const score = (named >= 0 || isAddressList ? SAMPLE_ROWS : 0) + fitting + columns / MAX_COLUMNS;
  return { delimiter, rows, header, width: data[header]?.length ?? 0, score };
}

function isOneCell(heading: string): boolean {
  return heading.length <= LONGEST_HEADING && !/[;\t|]/.test(heading);
}

/** A distinct name for each column, unnamed ones included. */
export function columnNames(headings: string[]): string[] {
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
