/** One turn's claim on one conversation. */
export interface Lease {
  /** Names the tenant and the conversation. */
  key: string;
  /** Names the turn. */
  holder: string;
  /** How long the claim outlives its last renewal. */
  ms: number;
}

/** Where conversations live: a list of records for each key, and a lock that expires. */
export interface ConversationStore {
  /** Takes the lock, unless another lease on the key is still running. */
  lock(lease: Lease): Promise<boolean>;
  /**
   * Renews the lease and adds the record, if any, in one atomic step. Does neither, and returns
   * false, if the lease no longer holds the lock.
   */
  append(lease: Lease, record?: string): Promise<boolean>;
  /** Frees the lock, if the lease still holds it. */
  unlock(lease: Lease): Promise<void>;
  /** The last `count` records, oldest first. */
  tail(key: string, count: number): Promise<string[]>;
  /** Deletes the records. */
  clear(key: string): Promise<void>;
}
