import { bundle } from "../../.ci/bundle.ts";
import { permissionFlags } from "../../src/cli/permissions.ts";
import { emptyFolder } from "../package/smoke.ts";
import { type Command, median, ours, peer, report, start } from "./harness.ts";

const RUNS = 11;

async function launch(command: Command) {
  const begun = performance.now();
  using server = await start(command);
  const { tools } = await server.request("tools/list");
  const listed = performance.now() - begun;
  const megabytes = server.megabytes();
  const point = { longitude: 1, latitude: 2 };
  const called = performance.now();
  await server.call("distance_tool", { from: point, to: point });
  return { listed, megabytes, firstCall: performance.now() - called, tools };
}

using folder = emptyFolder();
await bundle(folder.path);
const servers: Record<string, Command> = {
  "The peer": peer(),
  "From source": ours(),
  "The bundle": [
    Deno.execPath(),
    "run",
    "--no-config",
    ...permissionFlags(),
    `${folder.path}/main.js`,
  ],
};
const runs = new Map(Object.keys(servers).map((name) => [name, []]));
// Turn by turn, so that a busy moment costs each server alike.
for (let run = 0; run < RUNS; run++) {
  for (const [name, command] of Object.entries(servers)) runs.get(name).push(await launch(command));
}

const typical = (name: string, figure: string) => median(runs.get(name).map((run) => run[figure]));
report(
  "Start-up",
  ["Server", "To first tool list (ms)", "Times faster", "Memory (MB)", "Share", "First call (ms)"],
  Object.keys(servers).map((name) => [
    name,
    typical(name, "listed"),
    typical("The peer", "listed") / typical(name, "listed"),
    typical(name, "megabytes"),
    typical(name, "megabytes") / typical("The peer", "megabytes"),
    typical(name, "firstCall"),
  ]),
);

const bytes = (value: unknown) => new Blob([JSON.stringify(value)]).size;
report(
  "Catalogue",
  ["Server", "Tools", "Name, description and input schema (bytes)", "In all (bytes)"],
  ["The peer", "From source"].map((name) => {
    const [{ tools }] = runs.get(name);
    const read = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    return [name, tools.length, bytes(read), bytes(tools)];
  }),
);
