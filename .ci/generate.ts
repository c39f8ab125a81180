/** Writes the generated files: all of them, or those whose path contains an argument. */

import { permissionFlags } from "../src/cli/permissions.ts";
import { CATALOGUE } from "../src/tools/catalogue.ts";
import { describeTool } from "../src/tools/schema.ts";
import { mapPage } from "./map_page.ts";
import { skillFiles } from "./skill_files.ts";

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A file that is written by hand, but for the part that `pattern` finds. */
const patched = (path: string, pattern: RegExp, text: string) => async (): Promise<string> =>
  (await Deno.readTextFile(new URL(`../${path}`, import.meta.url))).replace(pattern, () => text);

const SANDBOX = permissionFlags({ os: "linux" }).map((flag) =>
  flag.replace(/=(.*[*[].*)/, "='$1'")
);

/** Each generated file, by its path from the root, and how to make its text. */
export const GENERATED: Record<string, () => string | Promise<string>> = {
  "src/tools/catalogue.generated.json": () => json(CATALOGUE.map(describeTool)),
  "src/mcp/skills.generated.json": () => json(skillFiles()),
  "src/map/page.generated.json": async () => json(await mapPage()),
  "deno.json": patched(
    "deno.json",
    /(?<="start": ").*(?=",)/,
    `deno run ${SANDBOX.join(" ")} main.ts`,
  ),
};

if (import.meta.main) {
  for (const [path, make] of Object.entries(GENERATED)) {
    if (Deno.args.length > 0 && !Deno.args.some((part) => path.includes(part))) continue;
    await Deno.writeTextFile(new URL(`../${path}`, import.meta.url), await make());
  }
}
