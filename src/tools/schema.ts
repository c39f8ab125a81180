import * as z from "zod";
import type { Toolset } from "../settings.ts";
import type { Tool } from "./tool.ts";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** A tool as `tools/list` describes it. */
export interface ToolListing {
  /** The name that a model calls it by. */
  name: string;
  /** The name that people see. */
  title: string;
  /** When to use it. */
  description: string;
  /** Its arguments, as JSON Schema. */
  inputSchema: { type: "object"; [keyword: string]: unknown };
  /** Its structured result, as JSON Schema. */
  outputSchema?: { type: "object"; [keyword: string]: unknown };
  /** Hints for the client. */
  annotations: { readOnlyHint: boolean; openWorldHint: boolean };
  /** For the client, not for the model. */
  _meta?: Record<string, unknown>;
}

export interface CatalogueEntry {
  toolset?: Toolset;
  listing: ToolListing;
}

export function describeTool(tool: Tool): CatalogueEntry {
  const { name, title, description, toolset } = tool;
  return {
    toolset,
    listing: {
      name,
      title,
      description,
      inputSchema: { ...portableSchema(tool.input), type: "object" },
      outputSchema: tool.output && { ...portableSchema(tool.output), type: "object" },
      annotations: { readOnlyHint: !tool.sideEffects, openWorldHint: !tool.offline },
      _meta: tool.meta,
    },
  };
}

const converted = new WeakMap<z.ZodType, JsonSchema>();

/**
 * JSON Schema that every known client accepts. Objects stay open, which lets the wrapper add its
 * common fields to any result.
 */
export function portableSchema(schema: z.ZodType): JsonSchema {
  return converted.getOrInsertComputed(schema, () => {
    const { $schema: _dialect, ...json } = z.toJSONSchema(schema, {
      io: "input",
      unrepresentable: "any",
      override({ jsonSchema: node }) {
        delete node.additionalProperties;
        delete node.propertyNames;
        if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
        if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
        if (node.const !== undefined) node.enum = [node.const];
        delete node.const;
      },
    });
    return JSON.parse(JSON.stringify(json), spellOutTypeList);
  });
}

/** Zod's last step folds a union of plain types into a list of types, which Gemini refuses. */
function spellOutTypeList(_key: string, value: unknown): unknown {
  const { type: types, ...rest } = Object(value);
  return Array.isArray(types) ? { ...rest, anyOf: types.map((type) => ({ type })) } : value;
}
