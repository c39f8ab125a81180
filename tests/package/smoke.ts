/** One pass over everything that packaging can break, for any way of launching the server. */

import assert from "node:assert/strict";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Toolbox } from "../../src/mod.ts";
import { background } from "../support/background.ts";
import { open } from "../support/client.ts";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";
import { cleanEnvironment } from "../support/process.ts";

export const emptyFolder = () => mkdtempDisposableSync(`${tmpdir()}/mapbox-mcp-`);

/** Far too many vertices to be handled outside the worker. */
const CIRCLE = Array.from({ length: 20_000 }, (_, index) => {
  const angle = index / 20_000 * 2 * Math.PI;
  return [0.1 * Math.cos(angle), 0.1 * Math.sin(angle)];
});

export async function smoke([command, ...args]: string[], extra = {}) {
  using folder = emptyFolder();
  await using api = startFakeMapbox();
  const cwd = folder.path;
  const env = cleanEnvironment({
    MAPBOX_API_ENDPOINT: api.endpoint,
    MAPBOX_ACCESS_TOKEN: TOKEN,
    ...extra,
  });

  await using stdio = await open(new StdioClientTransport({ command, args, env, cwd }));
  await exercise(stdio);

  const traced = { env: { ...env, OTEL_TRACES_EXPORTER: "console" }, clearEnv: true, cwd };
  await using server = background(command, [...args, "--http", "--port=0"], traced);
  const [url] = await server.waitFor(/http:\S+\/mcp/);
  await using http = await open(new StreamableHTTPClientTransport(new URL(url)));
  await exercise(http);
  await server.waitFor(/tool\.buffer_tool/);
  assert.deepEqual(api.refusals, []);
}

async function exercise(server) {
  assert.equal(server.tools.length, new Toolbox().list().length);

  const { station, museum } = town.landmarks;
  const route = await server.call("directions_tool", { coordinates: [station.name, museum.name] });
  const { data: { length } } = await server.call("length_tool", { coordinates: route.ref });
  assert.ok(Math.abs(length / route.data.routes[0].distance - 1) < 0.01);

  const grown = await server.call("buffer_tool", { geometry: [CIRCLE], distance: 5 });
  const { data } = await server.call("area_tool", { geometry: grown.ref, units: "kilometers" });
  assert.ok(Math.abs(data.area / (Math.PI * (11.1195 + 5) ** 2) - 1) < 0.01);

  const table = await server.call("load_data_tool", { text: "name;lat;lng\nA;45,5;-95,1" });
  assert.deepEqual((await server.read(table.ref)).features[0].geometry.coordinates, [-95.1, 45.5]);

  const uri = server.tools.find(({ name }) => name === "render_map_tool")._meta.ui.resourceUri;
  assert.match((await server.client.readResource({ uri })).contents[0].text, /mapbox-gl/);

  const reader = new SkillsClient(server.client);
  const { skills } = await reader.list();
  assert.equal(skills.length, 5);
  assert.match((await reader.read(skills[0], skills[0].uri)).text, /^---\nname: mapbox-/);
}
