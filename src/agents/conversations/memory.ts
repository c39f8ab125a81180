// deno-lint-ignore-file require-await
import type { ConversationStore } from "./store.ts";

/** Keeps conversations until the process ends. The default. */
export function memoryStore(): ConversationStore {
  const records = new Map<string, string[]>();
  const locks = new Map<string, { holder: string; expires: number }>();
  return {
    async lock({ key, holder, ms }) {
      if ((locks.get(key)?.expires ?? 0) > Date.now()) return false;
      locks.set(key, { holder, expires: Date.now() + ms });
      return true;
    },
    async append({ key, holder, ms }, record) {
      if (locks.get(key)?.holder !== holder) return false;
      locks.set(key, { holder, expires: Date.now() + ms });
      if (record !== undefined) records.getOrInsert(key, []).push(record);
      return true;
    },
    async unlock({ key, holder }) {
      if (locks.get(key)?.holder === holder) locks.delete(key);
    },
    tail: async (key, count) => records.get(key)?.slice(-count) ?? [],
    clear: async (key) => void records.delete(key),
  };
}
