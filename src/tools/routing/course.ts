import type { Feature, Line } from "../../geo/types.ts";
import type { ToolContext } from "../tool.ts";

/** One line to follow, from an argument that may hold several, such as a ride with a gap. */
export async function readCourse(
  value: unknown,
  name: string,
  { resolve, notes }: ToolContext,
): Promise<{ line: Line; properties: Feature["properties"] }> {
  const shaped = await resolve.lines(value, name);
  const lines = shaped.flatMap(({ parts }) => parts);
  if (lines.length > 1) {
    notes.warn(`${name}: its ${lines.length} lines were joined in order, by straight stretches.`);
  }
  return { line: lines.flat(), properties: shaped[0]!.feature.properties };
}
