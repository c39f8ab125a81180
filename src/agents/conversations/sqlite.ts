// deno-lint-ignore-file require-await
import { DatabaseSync } from "node:sqlite";
import type { ConversationStore } from "./store.ts";

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA secure_delete = ON;
  CREATE TABLE IF NOT EXISTS agent_locks (
    key TEXT PRIMARY KEY, holder TEXT NOT NULL, expires INTEGER NOT NULL
  );
  CREATE TABLE IF NOT EXISTS agent_records (
    position INTEGER PRIMARY KEY, key TEXT NOT NULL, record TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS agent_records_key ON agent_records (key, position);`;

/** Keeps conversations in a SQLite file, which several processes on one machine may share. */
export function sqliteStore(path: string): ConversationStore & Disposable {
  const db = new DatabaseSync(path, { timeout: 5_000 });
  db.exec(SCHEMA);
  const changes = (sql: string, ...values: (string | number)[]): boolean =>
    db.prepare(sql).run(...values).changes > 0;

  return {
    lock: async ({ key, holder, ms }) =>
      changes(
        `INSERT INTO agent_locks VALUES (?, ?, ?) ON CONFLICT (key)
         DO UPDATE SET holder = excluded.holder, expires = excluded.expires WHERE expires <= ?`,
        ...[key, holder, Date.now() + ms, Date.now()],
      ),
    async append({ key, holder, ms }, record) {
      db.exec("BEGIN IMMEDIATE");
      try {
        const held = changes(
          "UPDATE agent_locks SET expires = ? WHERE key = ? AND holder = ?",
          ...[Date.now() + ms, key, holder],
        );
        if (held && record !== undefined) {
          changes("INSERT INTO agent_records (key, record) VALUES (?, ?)", key, record);
        }
        db.exec("COMMIT");
        return held;
      } finally {
        if (db.isTransaction) db.exec("ROLLBACK");
      }
    },
    async unlock({ key, holder }) {
      changes("DELETE FROM agent_locks WHERE key = ? AND holder = ?", key, holder);
    },
    tail: async (key, count) =>
      db.prepare("SELECT record FROM agent_records WHERE key = ? ORDER BY position DESC LIMIT ?")
        .all(key, count).map(({ record }) => record as string).reverse(),
    clear: async (key) => void changes("DELETE FROM agent_records WHERE key = ?", key),
    [Symbol.dispose]: () => db.close(),
  };
}
