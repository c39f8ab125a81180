import { parseEnv } from "node:util";
import { ConfigError } from "../errors.ts";
import { TRACING_VARIABLES, type Variable, VARIABLES } from "./options.ts";
import { isGranted, requireEnvironment } from "./permissions.ts";

export type Environment = Partial<Record<keyof typeof VARIABLES | `OTEL_${string}`, string>>;

export interface Loaded {
  environment: Environment;
  /** How many variables came from a .env file. Undefined if there is none. */
  fromFile?: number;
}

/** The real environment, with a .env file filling in only what that leaves unset. */
export async function readEnvironment(warn: (message: string) => void): Promise<Loaded> {
  requireEnvironment();
  const mayRead = isGranted({ name: "read", path: ".env" });
  if (!mayRead) warn("Did not look for a .env file: that needs --allow-read=.env.");
  const file = mayRead ? await readDotenv() : undefined;

  const known: Record<string, Variable | undefined> = VARIABLES;
  const tracing = [...TRACING_VARIABLES, ...Object.keys(file ?? {})]
    .filter((name) => /^OTEL_\w+$/.test(name));
  const environment: Record<string, string | undefined> = {};
  let fromFile = 0;
  for (const name of new Set([...Object.keys(known), ...tracing])) {
    environment[name] = Deno.env.get(name)?.trim() || undefined;
    const offered = file?.[name]?.trim();
    if (environment[name] || !offered) continue;
    if (known[name]?.dotenv) {
      environment[name] = offered;
      fromFile++;
    } else warn(`Ignored ${name} in .env: only the real environment may set it.`);
  }
  return { environment, fromFile: file && fromFile };
}

export const isOn = (value = ""): boolean => /^(true|1)$/i.test(value);
export const isOff = (value = ""): boolean => /^(false|0)$/i.test(value);

/** The value is never repeated, since a URL may hold a password. */
export function checkUrl(
  name: string,
  value: string | undefined,
  scheme = "http",
): string | undefined {
  const url = URL.parse(value ?? "");
  const isGood = url?.hostname && [`${scheme}:`, `${scheme}s:`].includes(url.protocol);
  if (value === undefined || isGood) return value;
  throw new ConfigError(`${name} must be a URL that starts with ${scheme}s:// or ${scheme}://.`);
}

async function readDotenv(): Promise<Record<string, string | undefined> | undefined> {
  const bytes = await Deno.readFile(".env").catch(() => undefined);
  if (!bytes) return undefined;
  // Unlike TextDecoder, FileReader follows the byte order marks that Windows editors write.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(new Blob([bytes]));
  });
  return parseEnv(String(reader.result));
}
