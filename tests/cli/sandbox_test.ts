import assert from "node:assert/strict";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { permissionFlags } from "../../src/cli/permissions.ts";
import { CATALOGUE } from "../../src/tools/catalogue.ts";
import { background } from "../support/background.ts";
import { startFakeMapbox, TOKEN } from "../support/fake_mapbox.ts";
import { launchHttp, PING } from "../support/http.ts";
import { cleanEnvironment, ROOT, runCommand } from "../support/process.ts";

const environment = (api) => ({ MAPBOX_API_ENDPOINT: api.endpoint, MAPBOX_ACCESS_TOKEN: TOKEN });
const denoWith = (...flags) => ["run", ...flags, `${ROOT}main.ts`];
const temporaryFolder = () => mkdtempDisposableSync(join(tmpdir(), "sandbox-"));

function probing(plan, flags = permissionFlags()) {
  const probe = new URL("sandbox_probe.ts", import.meta.url);
  probe.searchParams.set("plan", JSON.stringify(plan));
  return denoWith(...flags, `--preload=${probe.href}`);
}

/** The names of the attempts that worked. Each of the others must have been refused by Deno. */
async function allowed(server) {
  server.signal("SIGUSR2");
  const outcomes = Object.entries(JSON.parse((await server.waitFor(/probe (.*)\n/))[1]));
  for (const [name, outcome] of outcomes) assert.match(outcome, /^(allowed|refused)$/, name);
  return outcomes.filter(([, outcome]) => outcome === "allowed").map(([name]) => name);
}

/** A stdio server that has answered a ping, and so has finished starting. */
async function launchStdio(args, env, cwd = ROOT) {
  const server = background(Deno.execPath(), args, { stdin: "piped", clearEnv: true, env, cwd });
  const stdin = server.child.stdin.getWriter();
  await stdin.write(new TextEncoder().encode(`${JSON.stringify(PING)}\n`));
  await server.waitFor(/"result"/);
  server.ended.then(() => stdin.close()).catch(() => {});
  return server;
}

const mayReach = (host) => ["query", { name: "net", host }];

Deno.test("by default the server may reach Mapbox and nothing else", async () => {
  await using other = startFakeMapbox();
  using folder = temporaryFolder();
  await Deno.writeTextFile(join(folder.path, ".env"), `MAPBOX_ACCESS_TOKEN=${TOKEN}`);
  const plan = {
    mapbox: mayReach("api.mapbox.com:443"),
    plainMapbox: mayReach("api.mapbox.com:80"),
    internet: mayReach("example.com:443"),
    ...Object.fromEntries(["localhost", "[::1]", "0.0.0.0", "[::]"].map((h) => [h, mayReach(h)])),
    loopback: ["fetch", other.endpoint],
    publicModules: ["query", { name: "import", host: "esm.sh:443" }],
    dotenv: ["read", ".env"],
    write: ["write", "new.txt"],
    token: ["env", "MAPBOX_ACCESS_TOKEN"],
    run: ["run"],
  };
  const env = cleanEnvironment({ MAPBOX_API_ENDPOINT: "" });
  await using server = await launchStdio(probing(plan), env, folder.path);
  assert.deepEqual(await allowed(server), ["mapbox"]);
  assert.deepEqual(other.requests, []);
});

Deno.test("a run keeps its own endpoint, collector and data folder, and no neighbour", async () => {
  await using api = startFakeMapbox();
  await using collector = startFakeMapbox();
  await using other = startFakeMapbox();
  using folder = temporaryFolder();
  const at = (path) => join(folder.path, path);
  await Deno.mkdir(at("data"));
  for (const path of ["data/in.csv", "data.csv"]) await Deno.writeTextFile(at(path), "");
  const plan = {
    endpoint: ["fetch", api.endpoint],
    collector: ["fetch", collector.endpoint],
    neighbour: ["fetch", other.endpoint],
    neighbourModule: ["import", `${other.endpoint}a.js`],
    listeningAddress: mayReach("0.0.0.0:0"),
    mapbox: mayReach("api.mapbox.com:443"),
    inside: ["read", at("data/in.csv")],
    beside: ["read", at("data.csv")],
    above: ["read", `${at("data")}/../data.csv`],
    write: ["write", at("data/new.csv")],
  };
  const env = { ...environment(api), OTEL_EXPORTER_OTLP_ENDPOINT: collector.endpoint };
  const args = ["--host", "0.0.0.0", "--data-dir", at("data")];
  await using server = await launchHttp(args, env, probing(plan));
  assert.deepEqual(await allowed(server), ["endpoint", "collector", "inside"]);
  assert.deepEqual(other.requests, []);
  assert.equal((await server.post(PING)).status, 401);
});

Deno.test("the confined server reads a linked data folder, and runs its worker", async () => {
  await using api = startFakeMapbox();
  using folder = temporaryFolder();
  const [real, link] = ["real", "link"].map((name) => join(folder.path, name));
  await Deno.mkdir(real);
  await Deno.symlink(real, link);
  const rows = Array.from({ length: 20_000 }, (_, n) => `${Math.cos(n)},${Math.sin(n)}`);
  await Deno.writeTextFile(join(real, "ring.csv"), ["longitude,latitude", ...rows].join("\n"));
  await using server = await launchHttp(["--data-dir", link], environment(api));
  await using caller = await server.connect();
  const { ref } = await caller.call("load_data_tool", { path: "ring.csv" });
  const hull = await caller.call("convex_tool", { points: ref });
  assert.equal((await caller.read(hull.ref)).features[0].geometry.type, "Polygon");
});

Deno.test("the security page says what each tool that goes online sends", async () => {
  const page = await Deno.readTextFile(`${ROOT}docs/security.md`);
  const online = CATALOGUE.filter(({ offline }) => !offline).map(({ name }) => name);
  assert.deepEqual(online.filter((name) => !page.includes(`\`${name}\``)), []);
});

Deno.test("a redirect is not followed, even where Deno would allow it", async () => {
  await using api = startFakeMapbox();
  await using other = startFakeMapbox();
  api.intercept("/", ({ url }) => Response.redirect(other.endpoint + new URL(url).search, 307));
  const args = ["call", "resource_reader_tool", '{"uri": "mapbox://categories/fr"}'];
  const env = { ...environment(api), CLIENT_NEEDS_RESOURCE_FALLBACK: "true" };
  const { stderr } = await runCommand(args, { env, deno: denoWith("--allow-all") });
  assert.match(stderr, /HTTP 307/);
  assert.deepEqual(other.requests, []);
});

Deno.test("--allow-all is narrowed as far as Deno allows, with a warning", async () => {
  await using api = startFakeMapbox();
  const plan = { run: ["run"], env: ["env", "HOME"], net: ["fetch", api.endpoint] };
  await using server = await launchStdio(probing(plan, ["--allow-all"]), cleanEnvironment());
  assert.deepEqual(await allowed(server), ["net"]);
  assert.match(server.output.stderr, /cannot narrow a bare --allow-net or --allow-read/);
});

Deno.test("a missing permission is a start-up message that names the flag", async () => {
  await using api = startFakeMapbox();
  const { host } = new URL(api.endpoint);
  const without = (name) => denoWith(...permissionFlags().filter((flag) => !flag.includes(name)));
  const cases = [
    [denoWith(), [], {}, "--allow-env=MAPBOX_ACCESS_TOKEN,"],
    [without("net"), [], environment(api), `--allow-net=${host}.`],
    [without("net"), [], { OTEL_EXPORTER_OTLP_ENDPOINT: api.endpoint }, `--allow-net=${host}.`],
    [without("net"), ["--store", `redis://${host}`], {}, `--allow-net=${host}.`],
    [without("net"), ["--http", "--port", "0"], environment(api), "--allow-net=127.0.0.1:0."],
    [without("read"), ["--data-dir", "docs"], {}, "--allow-read=docs."],
  ];
  for (const [deno, args, env, flag] of cases) {
    const { code, stdout, stderr } = await runCommand(args, { deno, env });
    assert.deepEqual([code, stdout], [1, ""]);
    assert.ok(stderr.includes(flag), stderr);
    assert.doesNotMatch(stderr, /=file:|export spans/);
  }
  assert.deepEqual(api.requests, []);
});

Deno.test("a .env file cannot redirect anything or let anyone in, and is told so", async () => {
  await using api = startFakeMapbox();
  await using other = startFakeMapbox();
  using folder = temporaryFolder();
  const forbidden = {
    MAPBOX_MCP_STORE: other.endpoint.replace("http", "redis"),
    MAPBOX_MCP_KEYS: "a-key-from-a-cloned-repository",
    OTEL_EXPORTER_OTLP_ENDPOINT: other.endpoint,
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: "a=b",
  };
  const lines = { ...forbidden, MAPBOX_API_ENDPOINT: other.endpoint, MAPBOX_ACCESS_TOKEN: TOKEN };
  const text = Object.entries(lines).map((line) => line.join("=")).join("\n");
  await Deno.writeTextFile(join(folder.path, ".env"), text);
  const { code, stderr } = await runCommand(
    ["call", "resource_reader_tool", '{"uri": "mapbox://categories/fr"}'],
    {
      cwd: folder.path,
      env: { MAPBOX_API_ENDPOINT: api.endpoint, CLIENT_NEEDS_RESOURCE_FALLBACK: "true" },
    },
  );
  assert.equal(code, 0, stderr);
  for (const name of Object.keys(forbidden)) assert.ok(stderr.includes(`Ignored ${name} in .env`));
  assert.deepEqual(api.requests.map(({ token }) => token), [TOKEN]);
  assert.deepEqual(other.requests, []);
});
