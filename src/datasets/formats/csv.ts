// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { ToolError } from "../../errors.ts";
import { count, quote } from "../../format.ts";
import { LimitError } from "../geojson.ts";
import { typeCells } from "./cells.ts";
import type { Collector } from "./collector.ts";
import { columnNames, layoutOf, tidy, tightenQuotes } from "./layout.ts";
import { locator, type Row, SAMPLE_ROWS } from "./location.ts";
import type { ParseOptions } from "./parse.ts";

const MAX_CELLS = 20_000_000;

export function readCsv(raw: string, options: ParseOptions, found: Collector): void {
  const text = raw.replace(/\r\n?/g, "\n");
  const { delimiter, rows, header, width } = layoutOf(text);
  if (header < 0) return;
  const names = columnNames(rows[header]!);
  const above = rows.slice(0, header).filter((cells) => cells.length > 0).length;
  if (above > 0) found.warnings.push(`Passed over ${count(above, "row")} above the header.`);

  // Copies of one object share its layout, which takes far less memory than growing each row.
  const blank: Row = Object.fromEntries(names.map((name) => [name, null]));
  const toRow = (cells: string[]): Row => {
    const row = { ...blank };
    cells.forEach((cell, index) => row[names[index] ?? `column_${index + 1}`] = cell || null);
    return row;
  };
  const locate = locator(names, rows.slice(header + 1).map(toRow), options, found);
  // A note beside the table has an empty heading. A row that slipped has numbers out of place.
  const typical = rows.slice(header + 1).find(({ length }) => length === names.length) ?? [];
  const isNumeric = (cell: string): boolean => /^[-\d.,]+$/.test(cell);
  const hasNote = (cells: string[]): boolean =>
    !isNumeric(cells.at(-1)!) &&
    typical.every((cell, i) => !cell || !cells[i] || isNumeric(cell) === isNumeric(cells[i]));
  let number = 0;
  Papa.parse<string[]>(tightenQuotes(text, delimiter), {
    delimiter,
    newline: "\n",
    // Many programs write TSV with no quoting, so a cell may begin with a quoted word.
    quoteChar: delimiter === "\t" && /(^|\t)"[^"\t\n]*" *[^"\s]/m.test(text) ? "\0" : '"',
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
      if (cells.length <= names.length || (data.length <= width && hasNote(cells))) {
        return found.add(`row ${number}`, () => locate(toRow(cells)));
      }
      found.skip(
        `row ${number}`,
        `${cells.length} cells for ${names.length} columns; quote values that hold ` +
          quote(delimiter),
      );
    },
  });
  const distrustPoint = delimiter === ";";
  // Coordinates are often pasted in with points, so there a point says nothing of other columns.
  const sample = [
    ...rows.slice(header + 1).flat().filter((cell) => !distrustPoint || cell.includes(",")),
    ...found.features.slice(0, SAMPLE_ROWS).flatMap(({ properties }) => Object.values(properties)),
  ];
  typeCells(found, { decimal: options.decimal, sample, distrustPoint });
}
