import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../", import.meta.url));

/** Runs a Deno command, and returns all that it printed. */
export async function deno(args: string[], options: Deno.CommandOptions = {}): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args,
    cwd: ROOT,
    ...options,
  }).output();
  const printed = await new Blob([stdout, stderr]).text();
  if (!success) throw new Error(`deno ${args[0]} failed:\n${printed}`);
  return printed;
}

/**
 * Writes the whole server to a folder: `main.js`, the chunks that it loads on first use, and
 * `worker.js`. As one file it would take a quarter more memory before its first call.
 */
export async function bundle(folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  // The bundler cannot wait for a package that is yet to be downloaded.
  await deno(["install", "--entrypoint", "main.ts"]);
  await Promise.all([
    deno(["bundle", "--minify", "--code-splitting", `--outdir=${folder}`, "main.ts"]),
    deno(["bundle", "--minify", `--output=${folder}/worker.js`, "src/worker/worker.ts"]),
  ]);
}
