import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { ROOT } from "./support/process.ts";

/** A folder may import from itself and from later rows. The files of src/ itself come last. */
const LAYERS = [
  ["cli", "agents"],
  ["mcp"],
  ["tools"],
  ["worker"],
  ["travel", "map"],
  ["mapbox", "datasets"],
  ["geo"],
];

const files = readdirSync(`${ROOT}src`, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && path !== "mod.ts")
  .map((path) => {
    // Comments hold examples, with imports of their own.
    const code = readFileSync(`${ROOT}src/${path}`, "utf8").replace(/^\s*(\*|\/[/*]).*$/gm, "");
    const imports = Array.from(
      code.matchAll(/(?:from |import\(?\s*)"([^"\s]+)"/g),
      ([, name]) => name.startsWith(".") ? `./${posix.join(posix.dirname(path), name)}` : name,
    );
    return { path, code, imports };
  });

const folderOf = (path) => posix.dirname(posix.normalize(path)).split("/")[0];
const depthOf = (path) =>
  folderOf(path) === "." ? LAYERS.length : LAYERS.findIndex((row) => row.includes(folderOf(path)));
const pathsWhere = (test) => files.filter(test).map(({ path }) => path);

Deno.test("imports point one way", () => {
  assert.deepEqual(pathsWhere(({ path }) => depthOf(path) < 0), [], "a folder has no layer");
  const wrong = files.flatMap(({ path, imports }) =>
    imports.filter((other) =>
      other.startsWith(".") && folderOf(other) !== folderOf(path) && depthOf(other) <= depthOf(path)
    ).map((other) => `${path} imports ${other}`)
  );
  assert.deepEqual(wrong, []);
});

Deno.test("only mcp/ imports the MCP SDK", () => {
  const users = pathsWhere(({ imports }) =>
    imports.some((name) => name.startsWith("@modelcontextprotocol/server"))
  );
  assert.deepEqual([...new Set(users.map(folderOf))], ["mcp"]);
});

Deno.test("only the Mapbox client calls fetch", () => {
  const callers = pathsWhere(({ code }) => /(await |return |=> )fetch\(/.test(code));
  assert.deepEqual(callers, ["mapbox/client.ts"]);
});

Deno.test("every export of a module is used by another", () => {
  const elsewhere = ["tests", ".ci"].flatMap((folder) =>
    readdirSync(ROOT + folder, { recursive: true }).filter((path) => path.endsWith(".ts"))
      .map((path) => readFileSync(`${ROOT}${folder}/${path}`, "utf8"))
  ).concat(readFileSync(`${ROOT}src/mod.ts`, "utf8"), readFileSync(`${ROOT}main.ts`, "utf8"));
  const words = (code) => new Set(code.match(/\w+/g));
  const users = [...files.map(({ code }) => code), ...elsewhere].map(words);
  const unused = files.flatMap(({ path, code }) =>
    Array.from(code.matchAll(/^export (?:async )?(?:function\*?|const|class) (\w+)/gm))
      .filter(([, name]) => users.filter((used) => used.has(name)).length < 2)
      .map(([, name]) => `${path}: ${name}`)
  );
  assert.deepEqual(unused, []);
});
