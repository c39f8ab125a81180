import { ConfigError, ToolError } from "../errors.ts";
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
  const config = toConfig(commandLine, await readEnvironment(warn));
  confine(needsOf(config, command), warn);
  const toolbox = new Toolbox({ ...config.toolbox, onWarning: warn });

  switch (command) {
    case undefined:
      await runStdio(toolbox);
      return 0;
    case "tools":
      return (await import("./list_tools.ts")).listTools(toolbox, words, Boolean(flags.json));
    case "call":
      return await (await import("./call.ts")).call(toolbox, words, Boolean(flags.json));
    default: {
      const hint = didYouMean(command, COMMANDS.map(([usage]) => usage.split(" ")[0]!).slice(1));
      throw new ConfigError(`Unknown command ${command}.${hint} See --help.`);
    }
  }
}
