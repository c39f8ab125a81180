/** The server outside its checkout. These tests download npm packages into an empty cache. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { deno, ROOT } from "../../.ci/bundle.ts";
import { permissionFlags } from "../../src/cli/permissions.ts";
import { startRegistry } from "./registry.ts";
import { emptyFolder, smoke } from "./smoke.ts";

Deno.test("the JSR package holds only what it needs, and runs from a registry", async () => {
  using published = emptyFolder();
  using home = emptyFolder();
  await using registry = startRegistry(published.path);
  await deno(["publish", "--allow-dirty", "--token=made-up"], { env: { JSR_URL: registry.url } });

  const needed = /^(src\/.*\.(ts|json)|main\.ts|deno\.json|LICENSE|README\.md|CHANGELOG\.md)$/;
  const isNeeded = (path) => needed.test(path) && !path.startsWith("src/map/page/");
  assert.deepEqual(registry.files().filter((path) => !isNeeded(path)), []);

  const env = { JSR_URL: registry.url, DENO_DIR: `${home.path}/cache` };
  const entry = "jsr:@waypost/mapbox-mcp/cli";
  await smoke([Deno.execPath(), "run", "--quiet", ...permissionFlags(), entry], env);
  const downloaded = readdirSync(`${env.DENO_DIR}/npm`).flatMap((host) =>
    readdirSync(`${env.DENO_DIR}/npm/${host}`)
  );
  assert.ok(downloaded.includes("zod"));
  assert.deepEqual(downloaded.filter((name) => ["ai", "@ai-sdk", "pg"].includes(name)), []);

  // Once installed, it needs the registry no more.
  const offline = { ...env, DENO_DIR: `${home.path}/offline` };
  const install = ["install", "--global", `--root=${home.path}`, "--name=mapbox-mcp"];
  await deno([...install, ...permissionFlags(), entry], { cwd: home.path, env: offline });
  await registry[Symbol.asyncDispose]();
  await smoke([`${home.path}/bin/mapbox-mcp`], offline);
});

Deno.test("a clone installs as a command", async () => {
  using home = emptyFolder();
  execFileSync("git", ["clone", "--quiet", pathToFileURL(ROOT).href, `${home.path}/clone`]);
  const env = { DENO_INSTALL_ROOT: home.path };
  await deno(["task", "install"], { cwd: `${home.path}/clone`, env });
  await smoke([`${home.path}/bin/mapbox-mcp`]);
});

Deno.test("the tarball from deno pack runs as a dependency", async () => {
  using home = emptyFolder();
  const app = `${home.path}/app`;
  mkdirSync(app);
  writeFileSync(`${app}/package.json`, "{}");
  await deno(["pack", "--allow-dirty", `--output=${home.path}/package.tgz`]);
  execFileSync("npm", ["install", "--silent", "../package.tgz"], { cwd: app });
  const entry = `${app}/node_modules/@waypost/mapbox-mcp/main.js`;
  await smoke([Deno.execPath(), "run", ...permissionFlags(), entry]);
});
