import type { ModelMessage, ToolResultPart } from "ai";
import { join } from "../../format.ts";
import type { Approval } from "../results.ts";
import { beginsTurn, type Entry, MAIN_THREAD } from "./entries.ts";

type EntryOf<Type> = Extract<Entry, { type: Type }>;
type CallEntry = Extract<Entry, { call: string }>;

/** A tool call that a model made. */
export interface Call {
  /** Its thread, then its place in its reply. Providers' own ids need not be unique. */
  id: string;
  providerId: string;
  tool: string;
  args: Record<string, unknown>;
  fault?: string;
}

/** The recent entries of a conversation, and what follows from them. */
export class Transcript {
  readonly #entries: Entry[] = [];
  readonly #byCall = new Map<string, CallEntry>();

  constructor(entries: Entry[]) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: Entry): void {
    this.#entries.push(entry);
    if ("call" in entry) this.#byCall.set(`${entry.type} ${entry.call}`, entry);
  }

  find<Type extends CallEntry["type"]>(type: Type, call: string): EntryOf<Type> | undefined {
    return this.#byCall.get(`${type} ${call}`) as EntryOf<Type> | undefined;
  }

  /** The latest turn's entries of one type. */
  current<Type extends Entry["type"]>(type: Type): EntryOf<Type>[] {
    return this.#entries.slice(this.#entries.findLastIndex(beginsTurn))
      .filter((entry): entry is EntryOf<Type> => entry.type === type);
  }

  /** The latest turn's calls, in all threads, that have no result. */
  openCalls(): Call[] {
    return this.current("reply").flatMap(callsOf).filter(({ id }) => !this.find("result", id));
  }

  approvals(): Approval[] {
    return this.current("asked")
      .filter(({ call }) => !this.find("decided", call) && !this.find("result", call))
      .map(({ call, tool, args, reason }) => ({ id: call, tool, args, reason }));
  }

  /** Whether a side effect was begun by this call, or by a specialist working on it. */
  mayHaveActed(id: string): boolean {
    return this.current("started").some(({ call }) => call === id || isBelow(call, id));
  }

  /** Whether a call to this tool has ended nobody knows how, with none approved since. */
  isInDoubt(tool: string): boolean {
    const latest = this.#entries.findLast((entry) =>
      entry.type === "decided"
        ? entry.approved && this.find("asked", entry.call)?.tool === tool
        : entry.type === "result" && entry.tool === tool && entry.status === "unknown"
    );
    return latest?.type === "result";
  }

  /** A thread for a model to read: its last turn, and as many whole turns before it as fit. */
  messages(thread: string, maxMessages: number): ModelMessage[] {
    const all = this.#entries.flatMap((entry): ModelMessage[] => {
      if (!("thread" in entry) || entry.thread !== thread) return [];
      return entry.type === "user" ? [{ role: "user", content: entry.text }] : this.#step(entry);
    });
    const last = all.findLastIndex(({ role }) => role === "user");
    const earliest = Math.min(last, all.length - maxMessages);
    return all.slice(all.findIndex(({ role }, index) => role === "user" && index >= earliest));
  }

  #step(reply: EntryOf<"reply">): ModelMessage[] {
    const results = callsOf(reply).flatMap(({ id, providerId, tool }): ToolResultPart[] => {
      const { status, text: value } = this.find("result", id) ?? {};
      if (value === undefined) return [];
      const output = { type: status === "ok" ? "text" as const : "error-text" as const, value };
      return [{ type: "tool-result", toolCallId: providerId, toolName: tool, output }];
    });
    const message: ModelMessage = { role: "assistant", content: reply.content };
    if (results.length > 0) return [message, { role: "tool", content: results }];
    // Providers refuse a message that says nothing.
    return textOf(reply) || callsOf(reply).length > 0 ? [message] : [];
  }
}

export function callsOf({ thread, id, content, faults }: EntryOf<"reply">): Call[] {
  return content.filter((part) => part.type === "tool-call").map((part, index) => ({
    id: join("/", thread, `${id}.${index}`),
    providerId: part.toolCallId,
    tool: part.toolName,
    args: part.input as Record<string, unknown>,
    fault: faults?.[part.toolCallId],
  }));
}

export function textOf({ content }: Pick<EntryOf<"reply">, "content">): string {
  return content.map((part) => part.type === "text" ? part.text : "").join("");
}

export function isBelow(call: string, thread: string): boolean {
  return thread === MAIN_THREAD || call.startsWith(`${thread}/`);
}
