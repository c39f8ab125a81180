/** Writes the generated files: all of them, or those whose path contains an argument. */

import manifest from "../deno.json" with { type: "json" };
import { permissionFlags } from "../src/cli/permissions.ts";
import { CATALOGUE } from "../src/tools/catalogue.ts";
import { describeTool } from "../src/tools/schema.ts";
import { mapPage } from "./map_page.ts";
import { skillFiles } from "./skill_files.ts";

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A file that is written by hand, but for the parts that the patterns find. */
const patched = (path: string, ...parts: [RegExp, string][]) => (): string =>
  parts.reduce((text, [pattern, part]) => {
    if (text.search(pattern) < 0) throw new Error(`${path} has no match for ${pattern}`);
    return text.replace(pattern, () => part);
  }, Deno.readTextFileSync(new URL(`../${path}`, import.meta.url)));

const task = (name: string): RegExp => new RegExp(`(?<="${name}": ").*(?=",)`);

const SEMVER: [RegExp, string] = [/\d+\.\d+\.\d+[\w.-]*(?=")/g, manifest.version];

const SANDBOX = permissionFlags({ os: "linux" }).map((flag) =>
  flag.replace(/=(.*[*[].*)/, "='$1'")
);

/** Each generated file, by its path from the root, and how to make its text. */
export const GENERATED: Record<string, () => string | Promise<string>> = {
  "src/tools/catalogue.generated.json": () => json(CATALOGUE.map(describeTool)),
  "src/mcp/skills.generated.json": () => json(skillFiles()),
  "src/map/page.generated.json": async () => json(await mapPage()),
  "src/version.ts": patched("src/version.ts", SEMVER),
  ".github/server.json": patched(".github/server.json", SEMVER),
  "deno.json": patched(
    "deno.json",
    [task("start"), `deno run ${SANDBOX.join(" ")} main.ts`],
    [task("install"), `deno install -gf -n mapbox-mcp -c deno.json ${SANDBOX.join(" ")} main.ts`],
  ),
};

if (import.meta.main) {
  for (const [path, make] of Object.entries(GENERATED)) {
    if (Deno.args.length > 0 && !Deno.args.some((part) => path.includes(part))) continue;
    await Deno.writeTextFile(new URL(`../${path}`, import.meta.url), await make());
  }
}
