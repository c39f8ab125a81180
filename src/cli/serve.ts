import { setTimeout as sleep } from "node:timers/promises";
import { ConfigError } from "../errors.ts";
import { createHttpHandler } from "../mcp/http/handler.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { HttpConfig } from "./config.ts";
import { warn } from "./output.ts";
import { giveUpHost } from "./permissions.ts";
import { stopRequested } from "./signals.ts";

/** Within the 30 seconds that orchestrators allow before they kill. */
const DRAIN_MS = 25_000;

/** Serves MCP over HTTP until the process is asked to stop, then finishes what is under way. */
export async function serveHttp(toolbox: Toolbox, config: HttpConfig): Promise<void> {
  const { host, port, options } = config;
  const handler = createHttpHandler(toolbox, { ...options, onError: (error) => warn(`${error}`) });
  const stopped = stopRequested();
  const server = listen(config, handler.fetch);
  giveUpHost(`${host}:${port}`);
  warn(`Listening on http://${host}:${server.addr.port}/mcp`);

  await stopped;
  const drained = Promise.all([handler.close(), server.shutdown()]);
  if (!await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })])) {
    warn(`Stopped with calls still running after ${DRAIN_MS / 1000} s.`);
  }
}

function listen({ host, port }: HttpConfig, handle: Deno.ServeHandler) {
  try {
    return Deno.serve({ hostname: host.replace(/^\[|\]$/g, ""), port, onListen() {} }, handle);
  } catch (error) {
    const { message } = error as Error;
    throw new ConfigError(`Cannot listen on ${host}:${port}: ${message}. See --host and --port.`);
  }
}
