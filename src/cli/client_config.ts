import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ConfigError } from "../errors.ts";
import { didYouMean } from "../suggest.ts";
import type { CommandLine } from "./config.ts";
import { print, warn } from "./output.ts";
import { permissionFlags } from "./permissions.ts";

interface Launch {
  command: string;
  args: string[];
}

/** A JSON string or list of strings is also valid YAML and TOML. */
const inline = JSON.stringify;
const json = (value: unknown): string => JSON.stringify(value, null, 2);
const withToken = (launch: Launch, MAPBOX_ACCESS_TOKEN: string) => ({
  mapbox: { type: "stdio", ...launch, env: { MAPBOX_ACCESS_TOKEN } },
});

/** None holds the real token: these files get shared and committed. */
export const CLIENTS: Record<string, { advice: string; text(launch: Launch): string }> = {
  "claude-desktop": {
    advice: "claude_desktop_config.json (Settings > Developer), and fill in your token",
    text: (launch) => json({ mcpServers: withToken(launch, "YOUR_TOKEN") }),
  },
  "claude-code": {
    advice: "your project's .mcp.json, and export MAPBOX_ACCESS_TOKEN",
    text: (launch) => json({ mcpServers: withToken(launch, "${MAPBOX_ACCESS_TOKEN}") }),
  },
  "vscode": {
    advice: ".vscode/mcp.json. VS Code will ask for your token",
    text: (launch) =>
      json({
        inputs: [{
          type: "promptString",
          id: "mapbox",
          description: "Mapbox token",
          password: true,
        }],
        servers: withToken(launch, "${input:mapbox}"),
      }),
  },
  "cursor": {
    advice: "~/.cursor/mcp.json, and export MAPBOX_ACCESS_TOKEN",
    text: (launch) => json({ mcpServers: withToken(launch, "${env:MAPBOX_ACCESS_TOKEN}") }),
  },
  "goose": {
    advice: "~/.config/goose/config.yaml, and export MAPBOX_ACCESS_TOKEN",
    text: ({ command, args }) =>
      `extensions:
  mapbox:
    name: mapbox
    type: stdio
    enabled: true
    cmd: ${inline(command)}
    args: ${inline(args)}
    env_keys: [MAPBOX_ACCESS_TOKEN]`,
  },
  "codex": {
    advice: "~/.codex/config.toml, and export MAPBOX_ACCESS_TOKEN",
    text: ({ command, args }) =>
      `[mcp_servers.mapbox]
command = ${inline(command)}
args = ${inline(args)}
env_vars = ["MAPBOX_ACCESS_TOKEN"]`,
  },
};

/** Prints what a client needs in order to launch this very program, with the flags given. */
export function printClientConfig(words: string[], flags: CommandLine["flags"]): number {
  const name = words.join("-").toLowerCase().replace("vs-code", "vscode");
  const names = Object.keys(CLIENTS);
  if (!names.includes(name)) {
    throw new ConfigError(`config takes one of ${names.join(", ")}.${didYouMean(name, names)}`);
  }
  // A client starts the server in a folder of its own choosing.
  const own = Object.entries({
    ...flags,
    "data-dir": flags["data-dir"]?.map((dir) => resolve(dir)),
  })
    .flatMap(([flag, values]) =>
      values?.length === 0 ? `--${flag}` : values?.map((value) => `--${flag}=${value}`) ?? []
    );
  const entry = Deno.mainModule.replace(/^file:.*/, (url) => fileURLToPath(url));
  const run = Deno.build.standalone ? [] : ["run", ...permissionFlags(), entry];
  warn(`Add this to ${CLIENTS[name]!.advice}.`);
  print(CLIENTS[name]!.text({ command: Deno.execPath(), args: [...run, ...own] }));
  return 0;
}
