import { parseArgs } from "node:util";
import { ConfigError } from "../errors.ts";
import { didYouMean } from "../suggest.ts";
import type { ToolboxOptions } from "../tools/toolbox.ts";
import type { Environment } from "./environment.ts";
import { type Flag, FLAGS } from "./options.ts";

type FlagName = keyof typeof FLAGS;

/** The command line, checked for unknown flags. A switch that is on has an empty list. */
export interface CommandLine {
  words: string[];
  flags: Partial<Record<FlagName, string[]>>;
}

export interface Config {
  toolbox: ToolboxOptions;
}

export function parseCommandLine(args: string[]): CommandLine {
  const known = new Map<string, Flag>(Object.entries(FLAGS));
  const options = Object.fromEntries(
    known.entries().map(([name, { value, short }]) =>
      [name, { type: value ? "string" : "boolean", ...short && { short } }] as const
    ),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const flags: CommandLine["flags"] = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const flag = known.get(token.name);
    if (!flag) {
      const hint = didYouMean(`--${token.name}`, known.keys().map((name) => `--${name}`));
      throw new ConfigError(`Unknown flag ${token.rawName}.${hint} See --help.`);
    }
    if (flag.value && (token.value === undefined || token.value.startsWith("--"))) {
      throw new ConfigError(`${token.rawName} needs a value: ${token.rawName} ${flag.value}.`);
    }
    if (!flag.value && token.value !== undefined) {
      throw new ConfigError(`${token.rawName} takes no value.`);
    }
    (flags[token.name as FlagName] ??= []).push(...token.value === undefined ? [] : [token.value]);
  }
  return { words: positionals, flags };
}

export function toConfig({ flags }: CommandLine, environment: Environment): Config {
  const list = (name: FlagName): string[] | undefined =>
    flags[name]?.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean);
  const integer = (name: FlagName, least: number, most = Infinity): number | undefined => {
    const text = flags[name]?.at(-1);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new ConfigError(`--${name} takes a whole number ${range}, not "${text}".`);
  };
  const isOn = (value: string | undefined): boolean => /^(true|1)$/i.test(value ?? "");

  return {
    toolbox: {
      token: environment.MAPBOX_ACCESS_TOKEN,
      publicToken: environment.MAPBOX_PUBLIC_TOKEN,
      endpoint: checkEndpoint(environment.MAPBOX_API_ENDPOINT),
      toolsets: list("toolsets"),
      enableTools: list("enable-tools"),
      disableTools: list("disable-tools"),
      resourceFallback: isOn(environment.CLIENT_NEEDS_RESOURCE_FALLBACK),
      dataDir: flags["data-dir"]?.at(-1),
      maxResultBytes: integer("max-result-bytes", 2_000, 4_000_000),
      maxRequests: integer("max-requests", 1),
      maxMatrixElements: integer("max-matrix-elements", 0),
      ui: !flags["disable-mcp-ui"],
      skills: !flags["disable-skills"] && !isOn(environment.DISABLE_SKILLS),
      elicitation: !flags["disable-elicitation"],
    },
  };
}

function checkEndpoint(endpoint: string | undefined): string | undefined {
  if (endpoint === undefined || /^https?:$/.test(URL.parse(endpoint)?.protocol ?? "")) {
    return endpoint;
  }
  throw new ConfigError("MAPBOX_API_ENDPOINT must be a URL that starts with https:// or http://.");
}
