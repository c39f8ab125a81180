import type { ConversationStore, Lease } from "./store.ts";

/** A connected client of the `redis` package, or anything that sends commands as it does. */
export interface RedisClient {
  /** Sends one command, given as its words. */
  sendCommand(words: string[]): Promise<unknown>;
}

const APPEND = `
  redis.call("PEXPIRE", KEYS[1], ARGV[2])
  if ARGV[3] then redis.call("RPUSH", KEYS[2], ARGV[3]) end`;

/** Keeps conversations in Redis, under keys that begin with `prefix`. */
export function redisStore(client: RedisClient, prefix = "agent:"): ConversationStore {
  const send = (...words: (string | number)[]): Promise<unknown> =>
    client.sendCommand(words.map(String));
  const lockOf = (key: string): string => `${prefix}{${key}}:lock`;
  const listOf = (key: string): string => `${prefix}{${key}}:records`;

  async function ifHeld({ key, holder, ms }: Lease, lua: string, ...args: string[]) {
    const script = `if redis.call("GET", KEYS[1]) ~= ARGV[1] then return 0 end ${lua} return 1`;
    return await send("EVAL", script, 2, lockOf(key), listOf(key), holder, ms, ...args) === 1;
  }

  return {
    lock: async ({ key, holder, ms }) =>
      await send("SET", lockOf(key), holder, "NX", "PX", ms) !== null,
    append: (lease, record) => ifHeld(lease, APPEND, ...record === undefined ? [] : [record]),
    unlock: async (lease) => void await ifHeld(lease, `redis.call("DEL", KEYS[1])`),
    tail: async (key, count) => await send("LRANGE", listOf(key), -count, -1) as string[],
    clear: async (key) => void await send("DEL", listOf(key)),
  };
}
