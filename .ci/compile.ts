/** Usage: deno task compile [TARGET] [--allow-host HOST:PORT]... [--out FOLDER] */

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { permissionFlags } from "../src/cli/permissions.ts";
import { bundle, deno } from "./bundle.ts";
import { licences } from "./licences.ts";

const TARGETS = new Map([
  ["linux-x64", "x86_64-unknown-linux-gnu"],
  ["linux-arm64", "aarch64-unknown-linux-gnu"],
  ["macos-x64", "x86_64-apple-darwin"],
  ["macos-arm64", "aarch64-apple-darwin"],
  ["windows-x64", "x86_64-pc-windows-msvc"],
]);

const { values, positionals: [wanted = Deno.build.target] } = parseArgs({
  options: {
    "allow-host": { type: "string", multiple: true },
    "out": { type: "string", default: "dist" },
  },
  allowPositionals: true,
});
const [target, triple] = [...TARGETS].find((names) => names.includes(wanted)) ?? [];
if (!target) throw new Error(`Unknown target. Choose from ${[...TARGETS.keys()].join(", ")}.`);

const folder = resolve(values.out);
await bundle(`${folder}/bundle`);
await Deno.writeTextFile(`${folder}/LICENSES.txt`, await licences());
const printed = await deno([
  "compile",
  // The project's configuration would bring along every npm package in its lockfile.
  "--no-config",
  "--no-check",
  ...permissionFlags({ os: target.split("-")[0], hosts: values["allow-host"] }),
  `--target=${triple}`,
  "--include=worker.js",
  `--output=${folder}/mapbox-mcp-${target}`,
  "main.js",
], { cwd: `${folder}/bundle` });
// deno-lint-ignore no-console
console.log(printed);
