import { quote } from "../../format.ts";
import { propertyNames } from "../columns.ts";
import {
  type DecimalMark,
  isAmbiguous,
  isBlank,
  isCode,
  marksIn,
  parseNumber,
} from "../numbers.ts";
import type { Collector } from "./collector.ts";

/** Headings of columns in which 1.10 is not 1.1. */
const LABEL = /(^|[\s_-])(id|name|code|zip|phone|version|sku)$|^(section|chapter|item|ref)$/i;

/** What decides the decimal mark of a column that does not show its own. */
export interface MarkHints {
  /** The caller's word, which overrules the data. */
  decimal?: DecimalMark;
  /** Cells from all over the table. */
  sample?: unknown[];
  /** The file is of a kind in which 1.500 may well be a thousand and a half. */
  distrustPoint?: boolean;
}

/** Turns each column that is mostly numbers from text into numbers, unless digits would be lost. */
export function typeCells({ features, warnings }: Collector, hints: MarkHints): void {
  const tableMarks = marksIn(hints.sample ?? []);
  for (const name of propertyNames(features)) {
    const cells = features.map(({ properties }) => {
      const cell = properties[name];
      return typeof cell === "string" && !isBlank(cell) ? cell : "";
    });
    const texts = cells.filter(Boolean);
    const isLabel = LABEL.test(name);
    const mustStayText = (text: string): boolean =>
      isCode(text) || (isLabel && String(Number(text)) !== text.replace(/\.0$/, ""));
    if (texts.some(mustStayText)) continue;

    const own = marksIn(texts);
    const [shown, rival] = own.size > 0 ? own : tableMarks;
    const mark = hints.decimal ?? (rival ? undefined : shown);
    const numbers = cells.map((cell) => parseNumber(cell, mark ?? "point"));
    if (numbers.filter((number) => !Number.isNaN(number)).length * 2 <= texts.length) continue;

    const doubtful = !mark &&
      texts.find((text) => isAmbiguous(text) && (hints.distrustPoint || text.includes(",")));
    if (doubtful) {
      warnings.push(
        `Kept ${name} as text: ${quote(doubtful)} could hold a decimal mark or a thousands mark. ` +
          "To read it as numbers, set decimal.",
      );
      continue;
    }
    numbers.forEach((number, index) => {
      if (!Number.isNaN(number)) features[index]!.properties[name] = number;
    });
  }
}
