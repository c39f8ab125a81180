import { Buffer } from "node:buffer";
import { createClient } from "@redis/client";
import { ConfigError, ToolError } from "../errors.ts";
import { MAX_ENTRIES_PER_OWNER, type Store, STORE_TTL_MS, tooLargeToKeep } from "./store.ts";

/** Raise it when stored values change shape. Replicas pass over values of another format. */
const FORMAT = 1;

/**
 * Both scripts take three keys: the value, its owner's values ordered by last use, and their
 * sizes. Each renews all three, by the store's clock and not by any replica's.
 */
const RENEW = `
  local value, order, sizes = KEYS[1], KEYS[2], KEYS[3]
  local function renew()
    local time = redis.call('TIME')
    redis.call('ZADD', order, time[1] * 1000000 + time[2], value)
    for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ${STORE_TTL_MS}) end
  end`;

/** A full Redis refuses ZADD, unless the script has already written, as GETEX does. */
const GET = `${RENEW}
  local json = redis.call('GETEX', value, 'PX', ${STORE_TTL_MS})
  if json then renew() end
  return json`;

/** An owner who is over their allowance loses their own oldest values, and nobody else's. */
const SET = `${RENEW}
  local json, allowance = ARGV[1], tonumber(ARGV[2])
  redis.call('SET', value, json)
  local total = redis.call('HINCRBY', sizes, 'total', #json - (redis.call('HGET', sizes, value) or 0))
  redis.call('HSET', sizes, value, #json)
  renew()
  while total > allowance or redis.call('ZCARD', order) > ${MAX_ENTRIES_PER_OWNER} do
    local oldest = redis.call('ZRANGE', order, 0, 0)[1]
    if oldest == value then break end
    total = redis.call('HINCRBY', sizes, 'total', 0 - (redis.call('HGET', sizes, oldest) or 0))
    redis.call('ZREM', order, oldest)
    redis.call('HDEL', sizes, oldest)
    redis.call('DEL', oldest)
  end`;

export interface RedisOptions {
  /** The JSON that one caller may keep. */
  maxBytesPerOwner?: number;
  /** How long a command, or the first connection, may take. */
  timeoutMs?: number;
  /** Told when the connection is lost, and when it is back. */
  onWarning?: (message: string) => void;
}

/**
 * Refs in Redis or Valkey, for replicas to share. While it is away, calls fail at once and the
 * client keeps trying to reconnect.
 *
 * @throws {ConfigError} If the first connection fails.
 */
export async function connectRedis(
  url: string,
  { maxBytesPerOwner = 256 * 2 ** 20, timeoutMs = 5_000, onWarning }: RedisOptions = {},
): Promise<Store & Disposable> {
  const { host, pathname, username, password } = new URL(url);
  if (!/^\/?\d*$/.test(pathname) || /%(?![\da-f]{2})/i.test(username + password)) {
    throw new ConfigError("A store's URL is redis://USER:PASSWORD@HOST:PORT/DB, percent-encoded.");
  }
  const name = `Redis at ${host}`;
  let state: "starting" | "up" | "down" = "starting";
  const client = createClient({
    url,
    disableOfflineQueue: true,
    // They would send the client to other hosts, and need permissions that the sandbox gave up.
    maintNotifications: "disabled",
    socket: {
      reconnectStrategy: (tries) => state !== "starting" && Math.min(50 * 2 ** tries, 1_000),
    },
  });
  client.on("error", (error: Error) => {
    if (state !== "up") return;
    state = "down";
    onWarning?.(`Lost ${name} (${error.message}). Reconnecting.`);
  });
  client.on("ready", () => {
    if (state === "down") onWarning?.(`${name} is back.`);
    state = "up";
  });
  const disconnect = (): void => void (client.isOpen && client.destroy());
  await within(timeoutMs, client.connect()).catch((error: Error) => {
    disconnect();
    throw new ConfigError(`Cannot use ${name}: ${error.message}`);
  });

  async function run(script: string, owner: string, key: string, ...args: string[]) {
    const keys = [`value:${key}`, "order", "sizes"].map((name) => `mapbox-mcp:{${owner}}:${name}`);
    try {
      return await within(timeoutMs, client.eval(script, { keys, arguments: args }));
    } catch (error) {
      const why = /^OOM/.test((error as Error).message) ? "is full" : "is unavailable";
      if (state === "up") onWarning?.(`${name} failed: ${(error as Error).message}`);
      throw new ToolError(`The server's store of refs (Redis) ${why}. Try again shortly.`);
    }
  }

  return {
    async get(owner, key) {
      const json = await run(GET, owner, key);
      const stored = typeof json === "string" ? JSON.parse(json) : undefined;
      return stored?.format === FORMAT ? stored.value : undefined;
    },
    async set(owner, key, value) {
      const json = JSON.stringify({ format: FORMAT, value });
      if (Buffer.byteLength(json) > maxBytesPerOwner) throw tooLargeToKeep();
      await run(SET, owner, key, json, String(maxBytesPerOwner));
    },
    [Symbol.dispose]: disconnect,
  };
}

/** The client's own timeout stops counting once a command is sent, so it misses a hung server. */
function within<T>(timeoutMs: number, work: Promise<T>): Promise<T> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`no answer in ${timeoutMs} ms`)), timeoutMs);
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
