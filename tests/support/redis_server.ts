import { background, freePort } from "./background.ts";

/** Starts the `redis-server` on PATH, on a free loopback port and with nothing saved to disk. */
export async function startRedis({ password = "", args = [] as string[] } = {}) {
  const port = freePort();
  const launch = async () => {
    const options = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", ""];
    const child = background("redis-server", [...options, "--requirepass", password, ...args]);
    await child.waitFor(/Ready to accept connections/);
    return child;
  };
  let server = await launch();
  return {
    port,
    url: `redis://${password && `:${encodeURIComponent(password)}@`}127.0.0.1:${port}`,
    stop: () => server.stop(),
    /** Starts it again, empty, on the same port. */
    async start() {
      server = await launch();
    },
    signal: (name: Deno.Signal) => server.signal(name),
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}
