/** Writes the generated files: all of them, or those whose path contains an argument. */

import { CATALOGUE } from "../src/tools/catalogue.ts";
import { describeTool } from "../src/tools/schema.ts";

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Each generated file, by its path from the root, and how to make its text. */
export const GENERATED: Record<string, () => string | Promise<string>> = {
  "src/tools/catalogue.generated.json": () => json(CATALOGUE.map(describeTool)),
};

if (import.meta.main) {
  for (const [path, make] of Object.entries(GENERATED)) {
    if (Deno.args.length > 0 && !Deno.args.some((part) => path.includes(part))) continue;
    await Deno.writeTextFile(new URL(`../${path}`, import.meta.url), await make());
  }
}
