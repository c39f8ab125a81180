import type * as z from "zod";
import { ToolError } from "../errors.ts";
import { clip, quote } from "../format.ts";
import { didYouMean } from "../suggest.ts";
import { type JsonSchema, portableSchema } from "./schema.ts";

/** Names that callers use for one another, because sibling tools do. */
const KEY_SYNONYMS = [
  ["profile", "routingprofile", "navigationprofile", "mode", "travelmode"],
  ["q", "query"],
  ["coordinates", "origin", "location", "waypoints", "stops"],
  ["proximity", "near", "location"],
  ["longitude", "lng", "lon"],
  ["latitude", "lat"],
  ["units", "unit"],
  ["minutes", "contoursminutes"],
  ["payloadrefs", "refs", "ref"],
  ["op", "operator"],
  ["sort", "sortby", "orderby"],
];

const VALUE_SYNONYMS = [
  ["driving", "drive", "car"],
  ["walking", "walk", "foot", "onfoot"],
  ["cycling", "bike", "bicycle"],
  ["kilometer", "km"],
  ["meter", "m"],
  ["mile", "mi"],
  ["feet", "ft", "foot"],
];

type Warn = (message: string) => void;

/**
 * Reads a call's arguments as generously as their meaning allows: first they are nudged towards
 * the advertised schema, then checked against it.
 */
export function readArguments<T>(schema: z.ZodType<T>, raw: unknown, warn: Warn): T {
  const tidied = tidy(raw ?? {}, portableSchema(schema), "", warn);
  const parsed = schema.safeParse(tidied, { reportInput: true });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5).map(({ path, message, input }) => {
    const name = path.map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`)
      .join("").slice(1);
    if (!name) return message;
    if (input === undefined) return `${name} is required`;
    return `${name}: ${message.replace(/^Invalid (input|option): /, "")} (got ${quote(input)})`;
  });
  throw new ToolError(`Invalid arguments. ${problems.join("; ")}.`);
}

/** The value that a string of JSON stands for. Anything else is returned as it is. */
export function unstringify(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function tidy(value: unknown, schema: JsonSchema, path: string, warn: Warn): unknown {
  switch (schema.type) {
    case "string":
      return tidyString(value, schema);
    case "boolean":
      return unstringify(typeof value === "string" ? value.toLowerCase() : value);
    case "number":
    case "integer":
      return unstringify(value);
    case "array":
      return toList(value, schema.items as JsonSchema).map((item, index) =>
        tidy(item, schema.items as JsonSchema, `${path}[${index}]`, warn)
      );
    case "object":
      return tidyObject(unstringify(value), schema, path, warn);
    default:
      return value;
  }
}

function tidyString(value: unknown, schema: JsonSchema): unknown {
  const isScalar = (item: unknown): boolean => typeof item !== "object";
  if (!(Array.isArray(value) ? value.every(isScalar) : isScalar(value))) return value;
  const text = String(value);
  if (!schema.enum) return text;
  const plain = plainValue(text);
  // An area's unit is named by its side.
  const spellings = [plain, plainValue(plain.replace(/^(square|sq)|\^?[2²]$/, ""))];
  const meanings = spellings.flatMap((spelling) =>
    VALUE_SYNONYMS.filter((group) => group.includes(spelling)).flat().concat(spelling)
  );
  return schema.enum.find((option) => plainValue(String(option)) === plain) ??
    schema.enum.find((option) => meanings.includes(plainValue(String(option)))) ?? text;
}

/** An option without what may vary: case, `mapbox/`, separators, a plural, British spelling. */
function plainValue(text: string): string {
  return text.toLowerCase().replace(/^mapbox\/|[\s_-]|s$/g, "").replace("metre", "meter");
}

function toList(value: unknown, items: JsonSchema): unknown[] {
  const parsed = unstringify(value);
  if (typeof parsed === "object") return Array.isArray(parsed) ? parsed : [parsed];
  // Commas separate codes and numbers, but belong to free text such as "Paris, France".
  const text = String(value);
  const parts = text.split(",").map((part) => part.trim());
  const areCodes = !/\s/.test(text) || parts.every((part) => /^(\w\w|mapbox:\S+)$/.test(part));
  return areCodes || items.enum || items.type !== "string" ? parts : [text];
}

function tidyObject(value: unknown, schema: JsonSchema, path: string, warn: Warn): unknown {
  const { properties } = schema;
  if (!properties || typeof value !== "object" || !value || Array.isArray(value)) return value;
  const known = Object.keys(properties);
  const given = new Map(Object.entries(value).filter(([, item]) => !isUnset(item)));
  gatherPoint(given, known);
  const tidied: Record<string, unknown> = {};
  for (const [name, keys] of Map.groupBy(given.keys(), (key) => intendedKey(key, known))) {
    // Two stand-ins for one argument, such as origin and waypoints, leave its meaning in doubt.
    const key = name && (given.has(name) ? name : keys.length === 1 ? keys[0] : undefined);
    if (name && key) {
      tidied[name] = tidy(given.get(key), properties[name] as JsonSchema, `${path}.${name}`, warn);
    }
    for (const ignored of keys.filter((other) => other !== key).slice(0, 10)) {
      const shown = `${path.replace(/\[\d+\]/g, "[]")}.${clip(ignored, 40)}`.slice(1);
      warn(`Ignored the unknown argument ${shown}.${didYouMean(name ?? ignored, known)}`);
    }
  }
  return tidied;
}

/** A longitude and a latitude that stand loose are the point that the tool lacks. */
function gatherPoint(given: Map<string, unknown>, known: string[]): void {
  const [x, y] = ["longitude", "latitude"]
    .map((axis) => given.keys().find((key) => intendedKey(key, [axis])));
  if (!x || !y || known.includes("longitude")) return;
  const name = intendedKey("near", known) ?? intendedKey("location", known);
  if (!name || given.has(name)) return;
  given.set(name, { longitude: given.get(x), latitude: given.get(y) });
  given.delete(x);
  given.delete(y);
}

function isUnset(value: unknown): boolean {
  return value === undefined || value === null || value === "" || value === "null";
}

function intendedKey(key: string, known: string[]): string | undefined {
  if (known.includes(key)) return key;
  const spelling = (name: string): string => name.toLowerCase().replaceAll("_", "");
  const names = KEY_SYNONYMS.filter((group) => group.includes(spelling(key))).flat();
  const synonyms = known.filter((name) => names.includes(spelling(name)));
  return known.find((name) => spelling(name) === spelling(key)) ??
    (synonyms.length === 1 ? synonyms[0] : undefined);
}
