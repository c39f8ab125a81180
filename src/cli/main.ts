import { ConfigError, ToolError } from "../errors.ts";
import { skillsFor } from "../mcp/skills.ts";
import { runStdio } from "../mcp/stdio.ts";
import { didYouMean } from "../suggest.ts";
import { Toolbox } from "../tools/toolbox.ts";
import { VERSION } from "../version.ts";
import { parseCommandLine, toConfig } from "./config.ts";
import { readEnvironment } from "./environment.ts";
import { COMMANDS, help } from "./help.ts";
import { needsOf } from "./needs.ts";
import { print, warn } from "./output.ts";
import { confine } from "./permissions.ts";
import { stopRequested } from "./signals.ts";

/** Runs the command line, and returns the exit code. */
export async function main(args: string[]): Promise<number> {
  try {
    return await run(args);
  } catch (error) {
    if (!(error instanceof ConfigError || error instanceof ToolError)) throw error;
    warn(error.message);
    return 1;
  }
}

async function run(args: string[]): Promise<number> {
  const commandLine = parseCommandLine(args);
  const { flags, words: [command, ...words] } = commandLine;
  if (flags.help || flags.version) {
    print(flags.help ? help() : VERSION);
    return 0;
  }
  if (command && flags.http) throw new ConfigError("--http takes no command. See --help.");
  const begun = new Date();
  const { environment, fromFile } = await readEnvironment(warn);
  const config = toConfig(commandLine, environment);
  const loaded = new Date();
  if (command === "doctor") return await (await import("./doctor.ts")).doctor(config);

  // The SDK reads its variables as it starts, so it goes before they are given up.
  await using _exporter = config.tracing &&
    (await import("./exporter.ts")).startExporting(config.tracing, { begun, loaded, fromFile });
  confine(needsOf(config, command), warn);
  using store = config.store === undefined || command === "config" || command === "tools"
    ? undefined
    : await (await import("../datasets/redis_store.ts")).connectRedis(config.store, {
      onWarning: warn,
    });
  const toolbox = new Toolbox({ ...config.toolbox, store, onWarning: warn });

  switch (command) {
    case undefined:
      // A malformed skill should stop the launch, not the first request.
      await skillsFor(toolbox);
      if (config.http) await (await import("./serve.ts")).serveHttp(toolbox, config.http);
      // A host may end the server with a signal, which would lose the spans not yet sent.
      else await Promise.race([runStdio(toolbox), ...config.tracing ? [stopRequested()] : []]);
      return 0;
    case "tools":
      return (await import("./list_tools.ts")).listTools(toolbox, words, Boolean(flags.json));
    case "config":
      return (await import("./client_config.ts")).printClientConfig(words, flags);
    case "call":
      return await (await import("./call.ts")).call(toolbox, words, flags);
    default: {
      const hint = didYouMean(command, COMMANDS.map(([usage]) => usage.split(" ")[0]!).slice(1));
      throw new ConfigError(`Unknown command ${command}.${hint} See --help.`);
    }
  }
}
