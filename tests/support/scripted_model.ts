/** A language model that follows a script, and refuses the histories that real ones refuse. */

import { MockLanguageModelV4 } from "ai/test";
import assert from "node:assert/strict";

/** A message, whatever the provider's format. */
export type Line =
  | { role: "system" | "user"; text: string }
  | { role: "assistant"; text: string; calls: string[] }
  | { role: "tool"; text: string; id: string };

export interface Prompt {
  lines: Line[];
  tools: string[];
  /** The last message's text. */
  last: string;
  /** The results of the calls that were just made. */
  results: string[];
}

export interface Reply {
  text?: string;
  /** Arguments that are a string are sent as they are. */
  calls?: [tool: string, args: object | string][];
  finish?: "length" | "content-filter" | "error";
}

export type Step = string | Reply | ((prompt: Prompt) => string | Reply | Promise<string | Reply>);

export const call = (tool: string, args: object | string = {}): Reply => ({
  calls: [[tool, args]],
});

export const together = (...replies: Reply[]): Reply => ({
  calls: replies.flatMap(({ calls = [] }) => calls),
});

export const refIn = (text: string) => /mapbox:\/\/ref\/[\w-]+/.exec(text)![0];

export function assertWellFormed(lines: Line[]) {
  assert.equal(lines.find(({ role }) => role !== "system")?.role, "user", "A user must begin.");
  let open: string[] = [];
  for (const line of lines) {
    if (line.role === "tool") {
      assert.equal(line.id, open.shift(), "A result must follow its call.");
      continue;
    }
    assert.deepEqual(open, [], "Every call needs its result.");
    if (line.role === "assistant") open = [...line.calls];
    assert.ok(line.text || open.length > 0, "A message must say something.");
  }
  assert.deepEqual(open, [], "Every call needs its result.");
}

/** Plays the steps in order. A last step that is a function answers everything after it too. */
export function script(steps: Step[]) {
  const prompts: Prompt[] = [];
  async function next(lines: Line[], tools: string[]) {
    assertWellFormed(lines);
    const results = lines.slice(lines.findLastIndex(({ role }) => role !== "tool") + 1);
    const prompt = { lines, tools, last: lines.at(-1)!.text, results: results.map((r) => r.text) };
    const step = steps[prompts.push(prompt) - 1] ??
      steps.slice(-1).find((s) => s instanceof Function);
    assert.ok(step !== undefined, "The script has run out.");
    const reply = typeof step === "function" ? await step(prompt) : step;
    const { text = "", calls = [], finish }: Reply = typeof reply === "string"
      ? { text: reply }
      : reply;
    // Ids repeat from one reply to the next, as some providers' do.
    const numbered = calls.map(([name, args], index) => ({
      id: `call_${index}`,
      name,
      json: typeof args === "string" ? args : JSON.stringify(args),
    }));
    return { text, words: text.match(/\S+\s*/g) ?? [], calls: numbered, finish };
  }
  return { prompts, next };
}

export type Played = Awaited<ReturnType<ReturnType<typeof script>["next"]>>;

type Request = Parameters<MockLanguageModelV4["doGenerate"]>[0];

function toLines({ role, content }: Request["prompt"][number]): Line[] {
  if (role === "system") return [{ role, text: content }];
  const text = content.map((part) => part.type === "text" ? part.text : "").join("");
  if (role === "user") return [{ role, text }];
  if (role === "assistant") {
    return [{
      role,
      text,
      calls: content.flatMap((p) => p.type === "tool-call" ? p.toolCallId : []),
    }];
  }
  return content.filter((part) => part.type === "tool-result").map(({ toolCallId, output }) => ({
    role,
    id: toolCallId,
    text: `${"value" in output && output.value}`,
  }));
}

export function scriptedModel(...steps: Step[]) {
  const { prompts, next } = script(steps);
  async function answer({ prompt, tools = [] }: Request) {
    const played = await next(prompt.flatMap(toLines), tools.map(({ name }) => name));
    const unified = played.finish ?? (played.calls.length > 0 ? "tool-calls" : "stop");
    return {
      ...played,
      calls: played.calls.map(({ id, name, json }) => (
        { type: "tool-call", toolCallId: id, toolName: name, input: json } as const
      )),
      ending: {
        finishReason: { unified, raw: unified },
        usage: {
          inputTokens: { total: 10, noCache: 10, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 3, text: 3, reasoning: 0 },
        },
      } as const,
    };
  }
  const model = new MockLanguageModelV4({
    async doGenerate(request) {
      const { text, calls, ending } = await answer(request);
      return { content: [{ type: "text", text }, ...calls], warnings: [], ...ending };
    },
    async doStream(request) {
      const { words, calls, ending } = await answer(request);
      const parts = [
        { type: "text-start", id: "0" },
        ...words.map((delta) => ({ type: "text-delta", id: "0", delta } as const)),
        { type: "text-end", id: "0" },
        ...calls,
        { type: "finish", ...ending },
      ] as const;
      return { stream: ReadableStream.from(parts) };
    },
  });
  return Object.assign(model, { prompts });
}
