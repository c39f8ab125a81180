/** The commands that get a new user going: `doctor`, `config` and the demo. */

import assert from "node:assert/strict";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { open } from "../support/client.ts";
import { makeToken, startFakeMapbox, TOKEN } from "../support/fake_mapbox.ts";
import { cleanEnvironment, ROOT, runCommand, serverArgs } from "../support/process.ts";

Deno.test("doctor passes a good set-up, and names the mend for each fault", async () => {
  await using api = startFakeMapbox();
  const doctor = async (token, env = {}, deno = serverArgs()) => {
    const { code, stdout } = await runCommand(["doctor"], {
      env: { MAPBOX_API_ENDPOINT: api.endpoint, MAPBOX_ACCESS_TOKEN: token, ...env },
      deno,
    });
    assert.ok(!token || !stdout.includes(token));
    return `${stdout}exit ${code}`;
  };
  const noNetwork = serverArgs().filter((flag) => !flag.startsWith("--allow-net"));
  const cases = [
    [doctor(TOKEN), /^ok +Permissions.*\nok +Endpoint.*\nok +Token.*\nok +Live maps.*\nexit 0/],
    [doctor(makeToken("sk", "a", "noscope")), /note +Live maps.*MAPBOX_PUBLIC_TOKEN.*\nexit 0/],
    [doctor(""), /FAIL +Token .*is not set.*account\.mapbox\.com.*\nexit 1/],
    [doctor(TOKEN.slice(0, 20)), /FAIL +Token .*not a whole/],
    [doctor(makeToken("sk", "a", "invalid")), /FAIL +Token .*not one that Mapbox issued/],
    [doctor(TOKEN, { MAPBOX_API_ENDPOINT: `${api.endpoint}typo/` }), /FAIL +Endpoint .*PROXY/],
    [doctor(TOKEN, {}, noNetwork), /FAIL +Permissions .*--allow-net=127\.0\.0\.1:\d+/],
  ];
  const printed = await Promise.all(cases.map(([running]) => running));
  cases.forEach(([, expected], index) => assert.match(printed[index], expected));
  assert.ok(api.requests.every(({ path }) => path.includes("tokens/v2")), "nothing is billed");
});

Deno.test("config prints, for each client, a launch that works and no token", async () => {
  const fromLines = (text) => {
    const value = (key) => JSON.parse(text.match(new RegExp(`(?:${key})(?::| =) (.*)`))[1]);
    return { command: value("cmd|command"), args: value("args") };
  };
  const fromJson = (key) => (text) => JSON.parse(text)[key].mapbox;
  const readers = {
    "claude-desktop": fromJson("mcpServers"),
    "Claude Code": fromJson("mcpServers"),
    "vs-code": fromJson("servers"),
    cursor: fromJson("mcpServers"),
    goose: fromLines,
    codex: fromLines,
  };
  const launches = await Promise.all(
    Object.entries(readers).map(async ([name, read]) => {
      const words = ["config", ...name.split(" "), "--toolsets", "data", "--data-dir", "docs"];
      const { stdout } = await runCommand(words, { env: { MAPBOX_ACCESS_TOKEN: TOKEN } });
      assert.ok(stdout.includes("MAPBOX_ACCESS_TOKEN") && !stdout.includes(TOKEN));
      const { command, args } = read(stdout);
      return { command, args };
    }),
  );
  for (const launch of launches) assert.deepEqual(launch, launches[0]);
  assert.ok(launches[0].args.includes(`--data-dir=${ROOT}docs`));

  const elsewhere = { ...launches[0], cwd: "/", env: cleanEnvironment() };
  await using server = await open(new StdioClientTransport(elsewhere));
  assert.equal(server.tools.length, 3);

  assert.match((await runCommand(["config", "cursr"])).stderr, /Did you mean cursor\?/);
});

Deno.test("the demo runs with a token and without one", async () => {
  await using api = startFakeMapbox();
  const demo = (args, env = {}) => runCommand(args, { deno: ["task", "demo"], env });
  const [offline, live] = await Promise.all([
    demo([]),
    demo(["Grand Station", "Clockwork Museum"], {
      MAPBOX_API_ENDPOINT: api.endpoint,
      MAPBOX_ACCESS_TOKEN: TOKEN,
    }),
  ]);
  assert.deepEqual([offline.code, live.code], [0, 0], offline.stdout + live.stdout);
  assert.match(offline.stdout.split("> read_data_tool")[1], /Paris[^]*Lille[^]*Brussels/);
  assert.doesNotMatch(offline.stdout.split("> read_data_tool")[1], /London|Lyon/);
  assert.match(live.stdout, /"route":"mapbox:\/\/ref\/\w+"[^]*3 places along/);
});

Deno.test("config only prints, and opens no store", async () => {
  const { code, stdout } = await runCommand(["config", "cursor", "--store", "redis://127.0.0.1:9"]);
  assert.equal(code, 0);
  assert.match(stdout, /--store=redis:\/\/127\.0\.0\.1:9/);
});
