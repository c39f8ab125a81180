import { quote } from "../../format.ts";
import { feature, lineString, point } from "../../geo/parts.ts";
import type { Geometry, Position } from "../../geo/types.ts";
import { positionFault } from "../geojson.ts";
import type { Collector } from "./collector.ts";
import { type Element, perVertex, textOf, toIsoTime, type Visitor } from "./element.ts";

interface Fix {
  position: Position;
  time: string | null;
  elevation: number | null;
  /** Of a route's stop. */
  name?: string;
}

/** Each waypoint, route and track becomes one feature. */
export function gpxVisitor(found: Collector): Visitor {
  let segments: Fix[][] = [];
  let fixes: Fix[] = [];
  const road: Fix[] = [];
  let pending = 0;

  const readFix = (element: Element): Fix | undefined => {
    const { lon, lat } = element.attributes;
    const position: Position = [toNumber(lon), toNumber(lat)];
    const fault = Number.isNaN(position[0] + position[1])
      ? `lon ${quote(lon)} and lat ${quote(lat)} are not both numbers`
      : positionFault(position);
    if (fault) return void found.skip(`line ${element.line}`, fault);
    const elevation = toNumber(textOf(element, "ele"));
    const time = toIsoTime(textOf(element, "time"));
    return { position, time, elevation: Number.isNaN(elevation) ? null : elevation };
  };
  const endSegment = ({ line }: Element): void => {
    if (fixes.length > 1) segments.push(fixes);
    if (fixes.length === 1) found.skip(`line ${line}`, "a segment of one point is no line");
    fixes = [];
  };

  return (element) => {
    switch (element.name) {
      case "wpt": {
        const fix = readFix(element);
        if (!fix) return true;
        const measured = { time: fix.time ?? undefined, elevation: fix.elevation ?? undefined };
        const properties = { ...describe(element), ...measured };
        found.add(`line ${element.line}`, () => feature(point(fix.position), properties));
        return true;
      }
      case "trkpt":
      case "rtept": {
        const fix = readFix(element);
        if (fix) {
          fixes.push(element.name === "rtept" ? { ...fix, name: textOf(element, "name") } : fix);
          found.expect(++pending);
        }
        for (const bend of road.splice(0)) fixes.push(bend);
        return true;
      }
      // Garmin keeps the road to the next stop inside each stop.
      case "rpt": {
        const fix = readFix(element);
        if (fix) road.push(fix);
        found.expect(++pending);
        return true;
      }
      case "trkseg":
        endSegment(element);
        return true;
      case "trk":
      case "rte":
        endSegment(element);
        if (segments.length > 0) found.add(`line ${element.line}`, () => track(element, segments));
        else found.skip(`line ${element.line}`, `the ${element.name} has no line`);
        [segments, pending] = [[], 0];
        return true;
      default:
        return false;
    }
  };
}

function track(element: Element, segments: Fix[][]): unknown {
  const lines = segments.map((fixes) => fixes.map(({ position }) => position));
  const geometry: Geometry = lines.length === 1
    ? lineString(lines[0]!)
    : { type: "MultiLineString", coordinates: lines };
  const fixes = segments.flat();
  const stops = fixes.flatMap(({ name }) => name ?? []);
  return feature(geometry, {
    ...describe(element),
    stops: stops.length > 0 ? stops : undefined,
    times: perVertex(fixes.map(({ time }) => time)),
    elevations: perVertex(fixes.map(({ elevation }) => elevation)),
  });
}

function describe(element: Element): Record<string, unknown> {
  return {
    name: textOf(element, "name"),
    description: textOf(element, "desc"),
    comment: textOf(element, "cmt"),
    type: textOf(element, "type"),
    symbol: textOf(element, "sym"),
  };
}

function toNumber(text: string | undefined): number {
  return text?.trim() ? Number(text.replace(",", ".")) : NaN;
}
