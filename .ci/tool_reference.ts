import { CATALOGUE } from "../src/tools/catalogue.ts";
import { describeTool, type JsonSchema } from "../src/tools/schema.ts";
import type { Tool } from "../src/tools/tool.ts";

const INTRODUCTION = `# Tools

<!-- Written by \`deno task generate\` from the tools' definitions. -->

Required arguments are in bold. A *point* is \`{longitude, latitude}\`, \`[longitude, latitude]\`, a ref or, in a tool that calls Mapbox, a place name. A *geometry* is coordinate arrays, GeoJSON or a ref. Besides the fields listed, a result may have \`ref\`, \`resolved\`, \`warnings\`, \`partial\` and \`usage\`: see [Arguments, results and requests](results.md).`;

const code = (value: unknown): string =>
  `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;

const propertiesOf = (schema: JsonSchema = {}) =>
  Object.entries(schema.properties ?? {}) as [string, JsonSchema][];

function typeOf(schema: JsonSchema): string {
  const { anyOf, items, minimum, maximum, type } = schema;
  if (anyOf) {
    const forms = anyOf.map(typeOf);
    if (forms.includes("{longitude, latitude}")) return "point";
    if (forms.includes("list of point")) return "list of points, or a ref";
    return forms.includes("object") ? "geometry" : forms.join(" or ");
  }
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (items) return `list of ${typeOf(items as JsonSchema)}`;
  if (schema.properties) return `{${Object.keys(schema.properties).join(", ")}}`;
  if (minimum === undefined) return String(type);
  return maximum === undefined ? `${type} from ${minimum}` : `${type}, ${minimum} to ${maximum}`;
}

function section(tool: Tool): string {
  const { name, description, inputSchema, outputSchema } = describeTool(tool).listing;
  const input = inputSchema as JsonSchema;
  const rows = propertiesOf(input).map(([key, schema]) => [
    input.required?.includes(key) ? `**${code(key)}**` : code(key),
    typeOf(schema),
    schema.default === undefined ? "" : code(schema.default),
    schema.description?.replaceAll("<", "&lt;") ?? "",
  ]);
  const table = [["Argument", "Takes", "Default", "Notes"], Array(4).fill("---"), ...rows]
    .map((row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`);
  const fields = propertiesOf(outputSchema as JsonSchema).map(([key]) => code(key));
  return [
    `### ${name}`,
    description.replaceAll("<", "&lt;") + (tool.offline ? " Offline." : ""),
    table.join("\n"),
    ...fields.length > 0 ? [`Returns ${fields.join(", ")}.`] : [],
  ].join("\n\n");
}

/** The text of docs/tools.md. */
export function toolReference(): string {
  const groups = [...Map.groupBy(CATALOGUE, ({ toolset }) => toolset)];
  const parts = groups.flatMap(([toolset, tools]) => [
    `## ${toolset ? `The ${toolset} toolset` : "With CLIENT_NEEDS_RESOURCE_FALLBACK=true"}`,
    ...tools.map(section),
  ]);
  return `${[INTRODUCTION, ...parts].join("\n\n")}\n`;
}
