import type { ConversationStore } from "./store.ts";

/** A `Pool` or `Client` of the `pg` package, or anything that queries as they do. */
export interface PostgresClient {
  /** Runs one statement. */
  query(sql: string, values?: unknown[]): Promise<{ rows: Record<string, unknown>[] }>;
}

// Processes that start together would otherwise race to create the tables.
const SCHEMA = `DO $$ BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('agent_records'));
  IF to_regclass('agent_records') IS NULL THEN
    CREATE TABLE agent_locks (
      key text PRIMARY KEY, holder text NOT NULL, expires timestamptz NOT NULL
    );
    CREATE TABLE agent_records (
      key text, position bigint GENERATED ALWAYS AS IDENTITY, record text NOT NULL,
      PRIMARY KEY (key, position)
    );
  END IF;
END $$`;

const EXPIRY = "now() + $3 * interval '1 millisecond'";

/** Keeps conversations in Postgres, creating two tables if need be. It holds no connection. */
export async function postgresStore(client: PostgresClient): Promise<ConversationStore> {
  await client.query(SCHEMA);
  const rows = async (sql: string, ...values: unknown[]): Promise<Record<string, unknown>[]> =>
    (await client.query(sql, values)).rows;

  return {
    async lock({ key, holder, ms }) {
      const sql = `
        INSERT INTO agent_locks VALUES ($1, $2, ${EXPIRY}) ON CONFLICT (key)
        DO UPDATE SET holder = $2, expires = excluded.expires WHERE agent_locks.expires <= now()
        RETURNING key`;
      return (await rows(sql, key, holder, ms)).length > 0;
    },
    async append({ key, holder, ms }, record) {
      const sql = `
        WITH held AS (
          UPDATE agent_locks SET expires = ${EXPIRY} WHERE key = $1 AND holder = $2 RETURNING key
        ), added AS (
          INSERT INTO agent_records (key, record) SELECT key, $4::text FROM held WHERE $4 IS NOT NULL
        )
        SELECT key FROM held`;
      return (await rows(sql, key, holder, ms, record ?? null)).length > 0;
    },
    async unlock({ key, holder }) {
      await rows("DELETE FROM agent_locks WHERE key = $1 AND holder = $2", key, holder);
    },
    async tail(key, count) {
      // Shown the limit, the planner bets on a short conversation, and reads and sorts all of it.
      const sql = `
        SELECT record FROM agent_records WHERE key = $1
        ORDER BY position DESC LIMIT (SELECT $2::int)`;
      return (await rows(sql, key, count)).map(({ record }) => record as string).reverse();
    },
    async clear(key) {
      await rows("DELETE FROM agent_records WHERE key = $1", key);
    },
  };
}
