import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import manifest from "../../deno.json" with { type: "json" };
import { parseCommandLine, toConfig } from "../../src/cli/config.ts";
import { FLAGS, VARIABLES } from "../../src/cli/options.ts";
import { Toolbox } from "../../src/mod.ts";
import { launch } from "../support/client.ts";
import { makeToken, startFakeMapbox, TOKEN } from "../support/fake_mapbox.ts";
import { runCommand } from "../support/process.ts";

function configured(line: string, environment = {}) {
  const warnings = [];
  const { toolbox: options } = toConfig(parseCommandLine(line.match(/\S+/g) ?? []), environment);
  const toolbox = new Toolbox({ ...options, onWarning: (text) => warnings.push(text) });
  return { names: toolbox.list().map(({ name }) => name), settings: toolbox.settings, warnings };
}

Deno.test("--help names every flag and variable, and --version is the bare number", async () => {
  const [help, version] = await Promise.all([runCommand(["-h"]), runCommand(["--version"])]);
  for (
    const name of [...Object.keys(FLAGS).map((flag) => `--${flag}`), ...Object.keys(VARIABLES)]
  ) {
    assert.ok(help.stdout.includes(name), name);
  }
  assert.deepEqual([help.code, version.code, version.stdout], [0, 0, `${manifest.version}\n`]);
});

Deno.test("a mistake is an error on stderr that suggests the nearest name", async () => {
  const [flag, command] = await Promise.all([runCommand(["--toolset=x"]), runCommand(["docter"])]);
  assert.deepEqual([flag.code, flag.stdout, command.code], [1, "", 1]);
  assert.match(flag.stderr, /Unknown flag --toolset\. Did you mean --toolsets\?/);
  assert.match(command.stderr, /Did you mean doctor\?/);

  for (
    const [line, message] of [
      ["--disable-tools matrix_tol", /Did you mean matrix_tool\?/],
      ["--toolsets geometri", /Did you mean geometry\?/],
      ["--enable-tools", /needs a value/],
      ["--data-dir --disable-skills", /needs a value/],
      ["--disable-skills=false", /takes no value/],
      ["--max-requests 1e3", /whole number/],
      ["--max-result-bytes 10", /from 2000/],
      ["--port 80", /needs --http/],
      ["--constructor", /Unknown flag/],
    ]
  ) assert.throws(() => configured(line), message, line);
  assert.throws(() => configured("", { MAPBOX_API_ENDPOINT: "api.mapbox.com" }), /must be a URL/);
});

Deno.test("tools are chosen by name and by toolset, and enabling wins", () => {
  const all = configured("").names;
  assert.equal(all.length, 36);
  assert.deepEqual(configured("--toolsets maps").names, [
    "render_map_tool",
    "static_map_image_tool",
  ]);
  assert.equal(configured("--toolsets geometry --toolsets=data").names.length, 17 + 3);
  assert.equal(configured("--toolsets maps --enable-tools area_tool").names.length, 3);
  assert.deepEqual(
    configured("--disable-tools area_tool,matrix_tool").names,
    all.filter((name) => name !== "area_tool" && name !== "matrix_tool"),
  );
  assert.deepEqual(configured("--enable-tools area_tool --disable-tools area_tool").names, [
    "area_tool",
  ]);
  assert.deepEqual(configured("", { CLIENT_NEEDS_RESOURCE_FALLBACK: "true" }).names, [
    ...all,
    "resource_reader_tool",
    "category_list_tool",
  ]);
});

Deno.test("an unknown tool to enable is only a warning", () => {
  const { names, warnings } = configured("--enable-tools version_tool,area_tool");
  assert.deepEqual(names, ["area_tool"]);
  assert.match(warnings.join(), /Unknown tool to enable: version_tool/);
});

Deno.test("flags become settings", () => {
  const { settings } = configured(
    "--max-result-bytes 5000 --max-requests 7 --max-matrix-elements 0 --disable-mcp-ui",
  );
  assert.partialDeepStrictEqual(settings, {
    maxResultBytes: 5000,
    maxRequests: 7,
    maxMatrixElements: 0,
    ui: false,
    skills: true,
  });
});

Deno.test("tools lists the tools, or shows one", async () => {
  const [list, one] = await Promise.all([
    runCommand(["tools", "--enable-tools", " area_tool , matrix_tool "]),
    runCommand(["tools", "area_tool"]),
  ]);
  assert.match(list.stdout, /^routing\n {2}matrix_tool .*\ngeometry\n {2}area_tool .*\n$/);
  assert.deepEqual(JSON.parse(one.stdout).inputSchema.required, ["geometry"]);
});

Deno.test("with no token the offline tools work, and the others say how to get one", async () => {
  await using server = await launch();
  await server.call("distance_tool", { from: [0, 0], to: [1, 1] });
  const text = await server.fail("search_and_geocode_tool", { q: "Lyon" });
  assert.match(text, /account\.mapbox\.com.*MAPBOX_ACCESS_TOKEN/);
});

Deno.test("a .env loads however it was saved, and never overrides the environment", async () => {
  await using api = startFakeMapbox();
  const tokenUsed = async (account: string, encode, env = {}) => {
    using folder = mkdtempDisposableSync(`${tmpdir()}/dotenv-`);
    const text = `MAPBOX_ACCESS_TOKEN = "${makeToken("sk", account)}" \r\n\r\n# Note\r\n`;
    writeFileSync(`${folder.path}/.env`, encode(text));
    await runCommand(["call", "search_and_geocode_tool", JSON.stringify({ q: account })], {
      cwd: folder.path,
      env: { MAPBOX_API_ENDPOINT: api.endpoint, ...env },
    });
    return api.requests.find(({ params }) => params.q === account)?.token;
  };
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  const used = await Promise.all([
    tokenUsed("bom", (text) => `\uFEFF${text}`),
    tokenUsed("powershell", utf16),
    tokenUsed("bigendian", (text) => utf16(text).swap16()),
    tokenUsed("shell", (text) => `export ${text}`),
    tokenUsed("overridden", String, { MAPBOX_ACCESS_TOKEN: TOKEN }),
  ]);
  const own = ["bom", "powershell", "bigendian", "shell"].map((name) => makeToken("sk", name));
  assert.deepEqual(used, [...own, TOKEN]);
});
