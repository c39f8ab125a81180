/** Writes the generated files: all of them, or those whose path contains an argument. */

import manifest from "../deno.json" with { type: "json" };
import { help } from "../src/cli/help.ts";
import { permissionFlags } from "../src/cli/permissions.ts";
import { CATALOGUE } from "../src/tools/catalogue.ts";
import { describeTool } from "../src/tools/schema.ts";
import { mapPage } from "./map_page.ts";
import { skillFiles } from "./skill_files.ts";
import { toolReference } from "./tool_reference.ts";

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A file that is written by hand, but for the parts that the patterns find. */
const patched = (path: string, ...parts: [RegExp, string][]) => (): string =>
  parts.reduce((text, [pattern, part]) => {
    if (text.search(pattern) < 0) throw new Error(`${path} has no match for ${pattern}`);
    return text.replace(pattern, () => part);
  }, Deno.readTextFileSync(new URL(`../${path}`, import.meta.url)));

const task = (name: string): RegExp => new RegExp(`(?<="${name}": ").*(?=",)`);

const block = (name: string, language: string, text: string): [RegExp, string] => [
  new RegExp(`(?<=<!-- ${name} -->)[^]*(?=<!-- /${name} -->)`),
  `\n\n\`\`\`${language}\n${text}\n\`\`\`\n\n`,
];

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
  "docs/tools.md": toolReference,
  "docs/configuration.md": patched("docs/configuration.md", block("help", "text", help())),
  "docs/security.md": patched("docs/security.md", block("permissions", "text", SANDBOX.join("\n"))),
  "docs/install.md": patched(
    "docs/install.md",
    block("jsr", "sh", ["deno run", ...SANDBOX, `jsr:${manifest.name}/cli`].join(" \\\n  ")),
  ),
};

if (import.meta.main) {
  for (const [path, make] of Object.entries(GENERATED)) {
    if (Deno.args.length > 0 && !Deno.args.some((part) => path.includes(part))) continue;
    await Deno.writeTextFile(new URL(`../${path}`, import.meta.url), await make());
  }
}
