import { postgresStore, redisStore, sqliteStore } from "../../src/agents/mod.ts";

/** Connects, as a user would, to a Postgres URL, a Redis URL or a SQLite file. */
export async function openStore(address: string) {
  if (address.startsWith("postgres:")) {
    const { Pool } = await import("pg");
    const pool = new Pool({ connectionString: address });
    return { ...await postgresStore(pool), [Symbol.asyncDispose]: () => pool.end() };
  }
  if (address.startsWith("redis:")) {
    const { createClient } = await import("redis");
    const client = await createClient({ url: address }).connect();
    return { ...redisStore(client), [Symbol.asyncDispose]: () => client.close() };
  }
  return sqliteStore(address);
}
