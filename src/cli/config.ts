import { parseArgs } from "node:util";
import { ConfigError } from "../errors.ts";
import type { HttpOptions } from "../mcp/http/options.ts";
import { didYouMean } from "../suggest.ts";
import type { ToolboxOptions } from "../tools/toolbox.ts";
import { checkUrl, type Environment, isOn } from "./environment.ts";
import { type Flag, FLAGS, HTTP_FLAGS } from "./options.ts";
import { LOOPBACK } from "./permissions.ts";
import { toTracingConfig, type TracingConfig } from "./tracing_config.ts";

type FlagName = keyof typeof FLAGS;

/** The command line, checked for unknown flags. A switch that is on has an empty list. */
export interface CommandLine {
  words: string[];
  flags: Partial<Record<FlagName, string[]>>;
}

export interface Config {
  toolbox: ToolboxOptions;
  http?: HttpConfig;
  /** The URL of Redis. */
  store?: string;
  tracing?: TracingConfig;
}

export interface HttpConfig {
  /** As a URL spells it, with IPv6 in brackets. */
  host: string;
  port: number;
  options: HttpOptions;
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
  const url = (name: FlagName, scheme?: string): string | undefined =>
    checkUrl(`--${name}`, flags[name]?.at(-1), scheme);

  const stray = Object.keys(flags).find((name) => name in HTTP_FLAGS);
  if (stray && !flags.http) throw new ConfigError(`--${stray} needs --http.`);
  const http = flags.http && toHttpConfig(flags.host?.at(-1), integer("port", 0, 65_535), {
    keys: environment.MAPBOX_MCP_KEYS?.split(/[\s,]+/).filter(Boolean),
    allowedAccounts: list("allowed-accounts"),
    allowedHosts: list("allowed-hosts"),
    allowedOrigins: list("allowed-origins"),
    publicUrl: url("public-url"),
    issuer: url("oauth-issuer"),
  });

  return {
    http,
    store: url("store", "redis") ??
      checkUrl("MAPBOX_MCP_STORE", environment.MAPBOX_MCP_STORE, "redis"),
    tracing: toTracingConfig(environment),
    toolbox: {
      token: environment.MAPBOX_ACCESS_TOKEN,
      publicToken: environment.MAPBOX_PUBLIC_TOKEN,
      endpoint: checkUrl("MAPBOX_API_ENDPOINT", environment.MAPBOX_API_ENDPOINT),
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

function toHttpConfig(address = "127.0.0.1", port = 8080, options: HttpOptions): HttpConfig {
  const bracketed = /^[^[].*:/.test(address) ? `[${address}]` : address;
  const url = URL.parse(`http://${bracketed}`);
  if (!url || url.href !== `http://${url.hostname}/`) {
    throw new ConfigError("--host takes an address such as 127.0.0.1 or 0.0.0.0, with no port.");
  }
  const host = url.hostname;
  const { keys, allowedAccounts, allowedHosts, publicUrl, issuer } = options;
  // Each of these means that others can reach the server, if only through a proxy.
  const isShared = keys ?? allowedAccounts ?? allowedHosts ?? publicUrl ?? issuer;
  const anonymous = LOOPBACK.includes(host) && !isShared;
  return {
    host,
    port,
    options: { ...options, anonymous, allowedHosts: [host, ...allowedHosts ?? []] },
  };
}
