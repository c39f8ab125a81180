import { SaxesParser } from "saxes";
import { ToolError } from "../../errors.ts";
import { clip } from "../../format.ts";
import { LimitError } from "../geojson.ts";
import type { Collector } from "./collector.ts";
import type { Element, Visitor } from "./element.ts";
import { gpxVisitor } from "./gpx.ts";
import { kmlVisitor } from "./kml.ts";

const MAX_DEPTH = 100;

/**
 * Reads GPX or KML, and returns which it was. The document is never held whole: its visitor takes
 * each element as it closes. No entity beyond XML's own five is expanded or fetched.
 */
export function readXml(text: string, found: Collector): string {
  const parser = new SaxesParser();
  const open: Element[] = [];
  let format = "";
  let visit: Visitor;

  parser.on("opentag", ({ name: qualified, attributes }) => {
    const name = qualified.slice(qualified.indexOf(":") + 1);
    if (open.length === 0) {
      format = /^(Document|Folder|Placemark)$/.test(name) ? "KML" : name.toUpperCase();
      if (format !== "GPX" && format !== "KML") {
        throw new ToolError(`The data is XML of the kind <${clip(name, 40)}>, not GPX or KML.`);
      }
      visit = format === "GPX" ? gpxVisitor(found) : kmlVisitor(found);
    }
    const element = { name, attributes, line: parser.line, text: "", children: [] };
    if (open.push(element) > MAX_DEPTH) {
      throw new LimitError(`The XML is nested over ${MAX_DEPTH} levels deep.`);
    }
  });
  const addText = (text: string): void => {
    if (open.length > 0) open.at(-1)!.text += text;
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", () => {
    const element = open.pop()!;
    if (!visit(element, open)) open.at(-1)?.children.push(element);
  });
  parser.on("error", ({ message }) => {
    throw new ToolError(`The XML is damaged or cut short, at line ${clip(message, 200)}`);
  });
  parser.write(text).close();
  return format;
}
