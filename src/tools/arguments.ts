import type * as z from "zod";
import { ToolError } from "../errors.ts";
import { clip, quote } from "../format.ts";
import { didYouMean } from "../suggest.ts";
import { type JsonSchema, portableSchema } from "./schema.ts";

/** Names that callers use for one another, because sibling tools do. */
const KEY_SYNONYMS = [
  ["profile", "routingprofile", "navigationprofile", "mode"],
  ["q", "query"],
  ["coordinates", "origin", "location", "waypoints", "stops"],
  ["longitude", "lng", "lon"],
  ["latitude", "lat"],
  ["units", "unit"],
  ["minutes", "contoursminutes"],
  ["payloadrefs", "refs", "ref"],
];

const VALUE_SYNONYMS: Record<string, string> = {
  car: "driving",
  drive: "driving",
  walk: "walking",
  foot: "feet",
  bike: "cycling",
  bicycle: "cycling",
  km: "kilometers",
  m: "meters",
  mi: "miles",
  ft: "feet",
};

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
      return toList(unstringify(value), schema.items as JsonSchema).map((item, index) =>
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
  const spelling = (name: unknown): string => {
    const plain = String(name).toLowerCase().replace(/^mapbox\/|[\s_-]/g, "").replace("tre", "ter");
    return (Object.hasOwn(VALUE_SYNONYMS, plain) ? VALUE_SYNONYMS[plain]! : plain).replace(
      /s$/,
      "",
    );
  };
  return schema.enum.find((option) => spelling(option) === spelling(text)) ?? text;
}

function toList(value: unknown, items: JsonSchema): unknown[] {
  if (Array.isArray(value)) return value;
  // Commas separate codes and numbers, but belong to free text such as an address.
  const isCodeList = typeof value === "string" && (items.enum || !/\w \w/.test(value));
  return isCodeList ? value.split(",").map((item) => item.trim()) : [value];
}

function tidyObject(value: unknown, schema: JsonSchema, path: string, warn: Warn): unknown {
  const { properties } = schema;
  if (!properties || typeof value !== "object" || !value || Array.isArray(value)) return value;
  const known = Object.keys(properties);
  const given = Object.entries(value).filter(([, item]) => !isUnset(item));
  const tidied: Record<string, unknown> = {};
  const ignored: string[] = [];
  for (const [key, item] of given) {
    const name = known.includes(key) ? key : intendedKey(key, known);
    if (name && (name === key || !given.some(([other]) => other === name))) {
      tidied[name] = tidy(item, properties[name] as JsonSchema, `${path}.${name}`, warn);
    } else {
      ignored.push(key);
    }
  }
  for (const key of ignored.slice(0, 10)) {
    const name = `${path.replace(/\[\d+\]/g, "[]")}.${clip(key, 40)}`.slice(1);
    warn(`Ignored the unknown argument ${name}.${didYouMean(key, known)}`);
  }
  return tidied;
}

function isUnset(value: unknown): boolean {
  return value === undefined || value === null || value === "" || value === "null";
}

function intendedKey(key: string, known: string[]): string | undefined {
  const spelling = (name: string): string => name.toLowerCase().replaceAll("_", "");
  const names = KEY_SYNONYMS.find((group) => group.includes(spelling(key))) ?? [];
  const synonyms = known.filter((name) => names.includes(spelling(name)));
  return known.find((name) => spelling(name) === spelling(key)) ??
    (synonyms.length === 1 ? synonyms[0] : undefined);
}
