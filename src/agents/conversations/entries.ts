import type { AssistantContent } from "ai";
import type { CallStatus, StopReason } from "../results.ts";
import type { ConversationStore } from "./store.ts";

/** Stored with each record. Raise it with any change that older code would misread. */
const VERSION = 1;

/**
 * The user's own thread. A specialist's sub-conversation is a thread named by the id of the call
 * that began it, so that one lock, one read and one deletion cover a conversation and all below it.
 */
export const MAIN_THREAD = "";

export interface Reply {
  content: Exclude<AssistantContent, string>;
  /** Why the reply ends the turn, if it is not simply an answer. */
  stop?: StopReason;
  /** What is wrong with any malformed tool call, by the provider's id for it. */
  faults?: Record<string, string>;
}

export interface Outcome {
  status: CallStatus;
  text: string;
  ref?: string;
}

/** What happened in a conversation, each written before anything that depends on it is done. */
export type Entry =
  | { type: "user"; thread: string; text: string }
  | { type: "reply"; thread: string; id: string } & Reply
  | { type: "asked"; call: string; tool: string; args: Record<string, unknown>; reason: string }
  | { type: "decided"; call: string; approved: boolean }
  | { type: "started"; call: string }
  | { type: "result"; call: string; tool: string } & Outcome;

export function encode(entry: Entry): string {
  return JSON.stringify({ v: VERSION, ...entry });
}

function decode(record: string): Entry {
  const { v: version, ...entry } = JSON.parse(record);
  if (version === VERSION) return entry;
  throw new Error(`The conversation is stored in format ${version}; this kit reads ${VERSION}.`);
}

export function beginsTurn(entry: Entry): boolean {
  return entry.type === "user" && entry.thread === MAIN_THREAD;
}

/** Reads no further back than the turns that `maxMessages` can hold, and the whole last turn. */
export async function readRecent(
  store: ConversationStore,
  key: string,
  maxMessages: number,
): Promise<Entry[]> {
  for (let count = 2 * maxMessages;; count *= 2) {
    const entries = (await store.tail(key, count)).map(decode);
    const start = entries.findIndex(beginsTurn);
    const messages = entries.filter((entry) => "thread" in entry && entry.thread === MAIN_THREAD);
    if (entries.length < count) return entries;
    if (start >= 0 && messages.length >= maxMessages) return entries.slice(start);
  }
}
