import { ToolError } from "../errors.ts";
import { quote } from "../format.ts";
import { feature, lineString, point } from "../geo/parts.ts";
import { boxRing, polygonsFrom } from "../geo/rings.ts";
import type { Feature, Geometry, Line, Polygon, Position } from "../geo/types.ts";

export const MAX_VERTICES = 1_000_000;
const MAX_NESTING = 32;
/** Degrees by which arithmetic may leave a position past a pole or the antimeridian. */
const ROUNDING = 1e-9;

/** Too much data, as opposed to one bad feature that a reader might pass over. */
export class LimitError extends ToolError {}

/** What bare coordinate arrays are taken for, where their depth leaves it open. */
export type Shape = "points" | "lines" | "polygons" | "polygon list" | "any";

/**
 * Checks geometry from outside and brings it into one form. It reads GeoJSON of any type, bare
 * coordinate arrays, `{longitude, latitude}` objects, and lists of those. Errors name the place,
 * starting from `name`.
 */
export function readFeatures(value: unknown, name: string, shape: Shape = "any"): Feature[] {
  const reader = new Reader(name, shape);
  reader.read(value);
  return reader.features;
}

/** Why a pair is not a longitude and a latitude, if it is not. */
export function positionFault([x, y]: Position, maxLongitude = 180): string | undefined {
  if (Math.abs(x) <= maxLongitude + ROUNDING && Math.abs(y) <= 90 + ROUNDING) return undefined;
  if (Math.abs(x) <= 90 && Math.abs(y) <= 180) {
    return `latitude ${y} is outside -90 to 90. The axes look swapped: longitude comes first`;
  }
  if (Math.abs(x) > 360 || Math.abs(y) > 360) {
    return `[${x}, ${y}] is not a longitude and latitude. It looks projected; convert it to ` +
      "WGS 84 degrees (EPSG:4326)";
  }
  return Math.abs(y) > 90
    ? `latitude ${y} is outside -90 to 90`
    : `longitude ${x} is outside -180 to 180`;
}

const POSITION_KEYS = new Set(["longitude", "lng", "lon", "latitude", "lat"]);

/** Shared by bare points, of which there may be a million. */
const NO_PROPERTIES = Object.freeze({});

type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function toNumber(value: unknown): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && value.trim() !== "" ? Number(value) : NaN;
}

/** 1 for a position, 2 for a line and so on. 0 for anything but nested numbers. */
function depthOf(value: unknown): number {
  let depth = 0;
  for (; Array.isArray(value); value = value[0]) depth++;
  return Number.isNaN(toNumber(value)) ? 0 : depth;
}

/** Whether four numbers can be a box, as a position with a height and a time hardly can. */
function isBox(value: unknown): boolean {
  if (!Array.isArray(value) || value.length !== 4) return false;
  const [west, south, east, north] = value;
  return west < east && south < north && !positionFault([east, north]);
}

class Reader {
  readonly features: Feature[] = [];
  /** Where the reader is. Kept as keys, so that only an error pays for spelling it out. */
  readonly #path: (string | number)[] = [];
  #vertices = 0;

  constructor(private readonly name: string, private readonly shape: Shape) {}

  read(value: unknown): void {
    if (Array.isArray(value)) return this.#readArray(value);
    if (!isFields(value)) this.#fail(`expected GeoJSON or coordinates, got ${quote(value)}`);
    if (value.type === "FeatureCollection") {
      this.#at("features", () => this.#each(value.features, (member) => this.read(member)));
    } else if (value.type === "Feature") {
      const { id, geometry, properties } = value;
      this.features.push({
        type: "Feature",
        ...(typeof id === "string" || typeof id === "number") && { id },
        geometry: geometry ? this.#at("geometry", () => this.#geometry(geometry)) : null,
        properties: isFields(properties) ? this.#properties(properties) : {},
      });
    } else if ("latitude" in value || "lat" in value) {
      let others: Fields | undefined;
      for (const key in value) if (!POSITION_KEYS.has(key)) (others ??= {})[key] = value[key];
      const properties = others ? this.#properties(others) : NO_PROPERTIES;
      this.features.push(feature(point(this.#point(value)), properties));
    } else {
      this.features.push(feature(this.#geometry(value)));
    }
  }

  #readArray(value: unknown[]): void {
    const depth = depthOf(value);
    const { shape } = this;
    const [isWhole, wantsAreas] = [this.#path.length === 0, shape.startsWith("polygon")];
    const takesAreas = wantsAreas || shape === "any";
    const addPolygon = (coordinates: Polygon): void =>
      void this.features.push(feature({ type: "Polygon", coordinates }));
    const typedOutLine = shape !== "points" && shape !== "any" && isFields(value[0]) &&
      !("type" in value[0]);
    if (depth === 1 && value.length === 4 && isWhole) {
      if (!takesAreas) this.#fail(`expected ${shape}, got four numbers, as a box has`);
      addPolygon([this.#box(value)]);
    } else if (depth === 2 && wantsAreas && value.every(isBox)) {
      this.#each(value, (box) => addPolygon([this.#box(box as unknown[])]));
    } else if (depth === 1) {
      this.features.push(feature(point(this.#point(value))));
    } else if (typedOutLine || (depth === 2 && shape !== "points" && value.length > 1)) {
      if (wantsAreas) addPolygon([this.#ring(value)]);
      else this.features.push(feature(lineString(this.#line(value))));
    } else if (depth === 3 && takesAreas && !(shape === "polygon list" && isWhole)) {
      polygonsFrom(this.#polygon(value), (ring) =>
        this.#fail(
          `ring ${ring} lies partly outside an earlier one, so it could be a hole or another polygon. ` +
            "Pass a GeoJSON Polygon for a hole, or wrap each polygon in a list of its own",
        )).forEach(addPolygon);
    } else {
      this.#each(value, (item) => this.read(item));
    }
  }

  #geometry(value: unknown): Geometry {
    const { type, coordinates: body, geometries } = isFields(value) ? value : {} as Fields;
    const within = <T>(read: () => T): T => this.#at("coordinates", read);
    switch (type) {
      case "Point":
        return { type, coordinates: within(() => this.#point(body)) };
      case "MultiPoint":
        return { type, coordinates: within(() => this.#each(body, (p) => this.#point(p))) };
      case "LineString":
        return { type, coordinates: within(() => this.#line(body)) };
      case "MultiLineString":
        return { type, coordinates: within(() => this.#each(body, (l) => this.#line(l))) };
      case "Polygon":
        return { type, coordinates: within(() => this.#polygon(body)) };
      case "MultiPolygon":
        return { type, coordinates: within(() => this.#each(body, (p) => this.#polygon(p))) };
      case "GeometryCollection":
        return {
          type,
          geometries: this.#at(
            "geometries",
            () => this.#each(geometries, (g) => this.#geometry(g)),
          ),
        };
    }
    this.#fail(`expected GeoJSON or {longitude, latitude}, got ${quote(value)}`);
  }

  #polygon(value: unknown): Polygon {
    const rings = this.#each(value, (ring) => this.#ring(ring));
    if (rings.length === 0) this.#fail("a polygon needs at least one ring");
    return rings;
  }

  #box(value: unknown[]): Line {
    const [[west, south], [east, north]] = [this.#point(value), this.#point(value.slice(2))];
    // West is beyond east across the antimeridian, but hardly for most of the way round the world.
    if (south >= north || (west > east && west - east < 180)) {
      this.#fail(
        "four numbers are a box, as [west, south, east, north], and these are out of order",
      );
    }
    return boxRing([west, south, east, north]);
  }

  #ring(value: unknown): Line {
    const ring = this.#line(value);
    const [first, last] = [ring[0]!, ring.at(-1)!];
    if (first[0] !== last[0] || first[1] !== last[1]) ring.push(first);
    if (ring.length < 4) this.#fail("a ring needs at least 3 corners");
    return ring;
  }

  #line(value: unknown): Line {
    // A line may carry on past the antimeridian rather than jump back.
    const line = this.#each(value, (item) => this.#point(item, 360));
    if (line.length < 2) this.#fail("a line needs at least 2 positions");
    return line;
  }

  #point(value: unknown, maxLongitude = 180): Position {
    const position: Position = Array.isArray(value)
      ? [toNumber(value[0]), toNumber(value[1])]
      : isFields(value)
      ? [toNumber(value.longitude ?? value.lng ?? value.lon), toNumber(value.latitude ?? value.lat)]
      : [NaN, NaN];
    if (Number.isNaN(position[0] + position[1]) || (Array.isArray(value) && value.length > 4)) {
      this.#fail(`expected a longitude and a latitude, got ${quote(value)}`);
    }
    const fault = positionFault(position, maxLongitude);
    if (fault) this.#fail(fault);
    if (Math.abs(position[0]) > maxLongitude) position[0] = Math.round(position[0]);
    if (Math.abs(position[1]) > 90) position[1] = Math.round(position[1]);
    if (++this.#vertices > MAX_VERTICES) {
      const cause = `over the limit of ${MAX_VERTICES} vertices. Simplify or split the data`;
      this.#fail(cause, LimitError);
    }
    return position;
  }

  #properties<T>(value: T, depth = 0): T {
    if (depth > MAX_NESTING) this.#fail(`properties are nested over ${MAX_NESTING} levels deep`);
    if (typeof value === "object") {
      for (const key in value) this.#properties(value[key], depth + 1);
    }
    return value;
  }

  #each<T>(value: unknown, read: (item: unknown) => T): T[] {
    if (!Array.isArray(value)) this.#fail(`expected an array, got ${quote(value)}`);
    return this.#at(0, () => {
      const level = this.#path.length - 1;
      return value.map((item, index) => {
        this.#path[level] = index;
        return read(item);
      });
    });
  }

  #at<T>(key: string | number, read: () => T): T {
    if (this.#path.push(key) > MAX_NESTING) this.#fail(`nested over ${MAX_NESTING} levels deep`);
    const result = read();
    this.#path.pop();
    return result;
  }

  #fail(cause: string, Failure = ToolError): never {
    const steps = this.#path.map((key) => typeof key === "number" ? `[${key}]` : `.${key}`);
    throw new Failure(`${this.name}${steps.join("")}: ${cause}.`);
  }
}
