import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { bundle, deno } from "../../.ci/bundle.ts";
import { permissionFlags } from "../../src/cli/permissions.ts";
import { emptyFolder, smoke } from "./smoke.ts";

const BINARY = Deno.env.get("BINARY");

Deno.test("a compiled binary passes the smoke test", { ignore: !BINARY }, () => smoke([BINARY]));

Deno.test("the bundle passes the smoke test, with an empty cache and no way to fill it", async () => {
  using folder = emptyFolder();
  await bundle(`${folder.path}/bundle`);
  const flags = ["--no-config", "--no-remote", "--no-npm", ...permissionFlags()];
  await smoke([Deno.execPath(), "run", ...flags, `${folder.path}/bundle/main.js`], {
    DENO_DIR: `${folder.path}/cache`,
  });
});

Deno.test("a binary embeds the bundle and nothing else", async () => {
  using folder = emptyFolder();
  // With Deno standing in for its runtime, nothing is downloaded and the output cannot be run.
  const printed = await deno(["task", "compile", `--out=${folder.path}`], {
    env: { DENORT_BIN: Deno.execPath() },
  });
  const listed = stripVTControlCharacters(printed).matchAll(/── (\S+)/g);
  const embedded = Array.from(listed, ([, name]) => name).sort();
  const imported = new Set(["main.js", "worker.js"]);
  for (const name of imported) {
    const code = readFileSync(`${folder.path}/bundle/${name}`, "utf8");
    for (const [, chunk] of code.matchAll(/"\.\/([\w.-]+-[A-Z\d]{8}\.js)"/g)) imported.add(chunk);
  }
  assert.deepEqual(embedded, [...imported].sort());

  const licences = readFileSync(`${folder.path}/LICENSES.txt`, "utf8");
  const packages = Array.from(licences.matchAll(/^(\S+) \d\S+ \((.*)\)$/gm));
  const names = packages.map(([, name]) => name);
  assert.ok(names.includes("zod") && !names.includes("ai"));
  for (const [line] of packages) assert.match(line, /\((MIT|ISC|Apache-2.0|BS[DL]-.*)\)/);
});
