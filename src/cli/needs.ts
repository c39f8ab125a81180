import { fileURLToPath } from "node:url";
import { ConfigError } from "../errors.ts";
import { DEFAULT_SETTINGS } from "../settings.ts";
import type { Config } from "./config.ts";
import { hostOf, isGranted, type Needs } from "./permissions.ts";

/** Deno loads a worker's modules as file reads, unless they are embedded or remote. */
const WORKER_CODE = new URL(import.meta.url.endsWith(".ts") ? "../" : "worker.js", import.meta.url);

/** What this run connects to and reads. */
export function needsOf(
  { toolbox, http, store, tracing }: Config,
  command: string | undefined,
): Needs {
  const { endpoint = DEFAULT_SETTINGS.endpoint, token, dataDir } = toolbox;
  const code = WORKER_CODE.protocol === "file:" ? [fileURLToPath(WORKER_CODE)] : [];
  // Someone at a shell may name any file that the launch allows.
  const anywhere = command === "call" && isGranted({ name: "read", path: "/" });
  const servers = [(token || http) && endpoint, store, tracing?.collector?.url];
  return {
    hosts: [
      ...servers.flatMap((url) => url ? hostOf(url) : []),
      ...http ? [`${http.host}:${http.port}`] : [],
    ],
    paths: anywhere ? ["/"] : [...code, ...dataDir ? spellings(dataDir) : []],
  };
}

/** Deno compares paths as written, so a folder behind a link is needed under both names. */
function spellings(path: string): string[] {
  if (!isGranted({ name: "read", path })) return [path];
  try {
    return [path, Deno.realPathSync(path)];
  } catch (error) {
    throw new ConfigError(`Cannot open --data-dir ${path}: ${(error as Error).message}`);
  }
}
