/** Programs that run beside a test. */

import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;

export function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** Polls until `check` gives something truthy, and returns that. */
export async function eventually<T>(check: () => T | Promise<T>, describe = () => `${check}`) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Waited in vain for: ${describe()}`);
}

export function background(program: string, args: string[], options: Deno.CommandOptions = {}) {
  const child = new Deno.Command(program, { args, stdout: "piped", stderr: "piped", ...options })
    .spawn();
  const output = { stdout: "", stderr: "" };
  let running = true;
  const ended = Promise.all([
    child.status,
    ...(["stdout", "stderr"] as const).map(async (name) => {
      for await (const text of child[name].pipeThrough(new TextDecoderStream())) {
        output[name] += text;
      }
    }),
  ]).then(([status]) => status).finally(() => running = false);
  const signal = (name: Deno.Signal) => void (running && child.kill(name));
  const stop = (name: Deno.Signal = "SIGTERM") => {
    signal(name);
    return ended;
  };
  return {
    child,
    output,
    ended,
    signal,
    stop,
    /** The first match in what it prints. */
    waitFor(pattern: RegExp) {
      const all = () => output.stdout + output.stderr;
      return eventually(() => {
        const match = pattern.exec(all());
        if (!match && !running) throw new Error(`${program} ended before ${pattern}:\n${all()}`);
        return match!;
      }, () => `${pattern} in:\n${all()}`);
    },
    [Symbol.asyncDispose]: async () => void await stop("SIGKILL"),
  };
}
