import { fileURLToPath } from "node:url";
import { permissionFlags } from "../../src/cli/permissions.ts";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** The arguments to `deno` that `deno task start` uses, runnable from any folder. */
export function serverArgs(args: string[] = []): string[] {
  return ["run", ...permissionFlags(), `${ROOT}main.ts`, ...args];
}

/** This process's environment without its Mapbox and tracing settings, plus `env`. */
export function cleanEnvironment(env: object = {}): Record<string, string> {
  const inherited = Object.entries(Deno.env.toObject())
    .filter(([name]) => !/^(MAPBOX|OTEL)_/.test(name));
  return { ...Object.fromEntries(inherited), MAPBOX_API_ENDPOINT: "http://127.0.0.1:9/", ...env };
}

/** Runs the command to its end. `deno` replaces the arguments that `deno task start` uses. */
export async function runCommand(
  args: string[],
  { env = {}, cwd = ROOT, stdin = "", deno = serverArgs() }: {
    env?: object;
    cwd?: string;
    stdin?: string;
    deno?: string[];
  } = {},
) {
  const child = new Deno.Command(Deno.execPath(), {
    args: [...deno, ...args],
    clearEnv: true,
    env: cleanEnvironment(env),
    cwd,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const [{ code, stdout, stderr }] = await Promise.all([
    child.output(),
    new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {}),
  ]);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}
