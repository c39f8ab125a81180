/** The wire formats of Anthropic, OpenAI, Cohere and Amazon Bedrock, answering from a script. */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import { type Json, serveJson } from "./json_server.ts";
import { type Line, type Played, script, type Step } from "./scripted_model.ts";

export const MODEL_KEY = "made-up-model-key";

/** A bag of words, so that texts which share words are alike. */
export function embedding(text: string): number[] {
  const vector = Array(256).fill(0);
  for (const word of text.toLowerCase().match(/\w+/g) ?? []) vector[crc32(word) % 256]++;
  return vector;
}

interface Format {
  lines(body: Json): Line[];
  tools(body: Json): { name: string; schema: Json }[] | undefined;
  whole(reply: Played): object;
  events(reply: Played): Json[];
}

const halves = (json: string) => [json.slice(0, 3), json.slice(3)];

const textIn = (content: Json): string =>
  typeof content === "string" ? content : (content ?? []).map((b: Json) => b.text ?? "").join("");

/** Anthropic and Bedrock put calls and results among a message's blocks, and take turns. */
function fromBlocks({ system, messages }: Json, read: (block: Json) => Json): Line[] {
  const lines = messages.flatMap(({ role, content }: Json, index: number) => {
    assert.equal(role, index % 2 ? "assistant" : "user", "Roles must alternate.");
    assert.ok(content.every(({ text }: Json) => text?.trim() !== ""), "A text block is blank.");
    const blocks = content.map(read);
    const text = textIn(content);
    if (role === "assistant") {
      return {
        role,
        text,
        calls: blocks.flatMap((b: Json) => b.call ?? []),
      };
    }
    const results = blocks.filter((b: Json) => b.id).map((b: Json) => ({ role: "tool", ...b }));
    return text ? [...results, { role, text }] : results;
  });
  return system?.length ? [{ role: "system", text: textIn(system) }, ...lines] : lines;
}

const anthropic: Format = {
  lines: (body) =>
    fromBlocks(
      body,
      ({ type, id, tool_use_id, content }) =>
        type === "tool_use" ? { call: id } : { id: tool_use_id, text: textIn(content) },
    ),
  tools: ({ tools }) => tools?.map(({ name, input_schema: schema }: Json) => ({ name, schema })),
  whole: ({ text, calls }) => ({
    type: "message",
    id: "msg_1",
    role: "assistant",
    model: "claude",
    content: [
      ...text ? [{ type: "text", text }] : [],
      ...calls.map(({ id, name, json }) => ({
        type: "tool_use",
        id,
        name,
        input: JSON.parse(json),
      })),
    ],
    stop_reason: calls.length ? "tool_use" : "end_turn",
    usage: { input_tokens: 10, output_tokens: 3 },
  }),
  events(reply) {
    const { content, stop_reason, ...message }: Json = this.whole(reply);
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap((block: Json, index: number) => {
        const [empty, deltas] = block.type === "text"
          ? [{ text: "" }, reply.words.map((text) => ({ type: "text_delta", text }))]
          : [
            { input: {} },
            halves(JSON.stringify(block.input))
              .map((partial_json) => ({ type: "input_json_delta", partial_json })),
          ];
        return [
          { type: "content_block_start", index, content_block: { ...block, ...empty } },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ];
      }),
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 3 } },
      { type: "message_stop" },
    ];
  },
};

/** The Responses API, which here has forgotten every earlier response. */
const openai: Format = {
  lines({ input }) {
    const lines: Json[] = [];
    for (const { type, role, content, call_id, output } of input) {
      assert.notEqual(type, "item_reference", "Item not found.");
      if (type === "function_call_output") lines.push({ role: "tool", id: call_id, text: output });
      else if (type !== "function_call") {
        lines.push({ role: role.replace("developer", "system"), text: textIn(content), calls: [] });
      } else if (lines.at(-1).role === "assistant") lines.at(-1).calls.push(call_id);
      else lines.push({ role: "assistant", text: "", calls: [call_id] });
    }
    return lines;
  },
  tools: ({ tools }) => tools?.map(({ name, parameters: schema }: Json) => ({ name, schema })),
  whole({ text, calls }) {
    const content = [{ type: "output_text", text, annotations: [] }];
    const items = [
      ...text ? [{ type: "message", role: "assistant", content }] : [],
      ...calls.map(({ id, name, json }) => (
        { type: "function_call", call_id: id, name, arguments: json }
      )),
    ];
    return {
      id: "resp_1",
      created_at: 1,
      model: "gpt",
      status: "completed",
      output: items.map((item) => ({ ...item, id: crypto.randomUUID(), status: "completed" })),
      usage: { input_tokens: 10, output_tokens: 3, total_tokens: 13 },
    };
  },
  events(reply) {
    const response: Json = this.whole(reply);
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...response.output.flatMap((item: Json, output_index: number) => {
        const [kind, empty, deltas] = item.type === "message"
          ? ["output_text", { content: [] }, reply.words]
          : ["function_call_arguments", { arguments: "" }, halves(item.arguments)];
        const type = `response.${kind}.delta`;
        return [
          { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
          ...deltas.map((delta) => ({ type, item_id: item.id, output_index, delta })),
          { type: "response.output_item.done", output_index, item },
        ];
      }),
      { type: "response.completed", response },
    ];
  },
};

const cohere: Format = {
  lines: ({ messages }) =>
    messages.map(({ role, content, tool_calls = [], tool_call_id: id }: Json) => (
      { role, text: textIn(content), id, calls: tool_calls.map(({ id }: Json) => id) }
    )),
  tools: ({ tools }) =>
    tools?.map(({ function: { name, parameters: schema } }: Json) => ({ name, schema })),
  whole({ text, calls }) {
    const tokens = { input_tokens: 10, output_tokens: 3 };
    const tool_calls = calls.map(({ id, name, json }) => (
      { id, type: "function", function: { name, arguments: json } }
    ));
    const said = calls.length
      ? { tool_plan: text, tool_calls }
      : { content: [{ type: "text", text }] };
    return {
      id: "chat_1",
      message: { role: "assistant", ...said },
      finish_reason: calls.length ? "TOOL_CALL" : "COMPLETE",
      usage: { billed_units: tokens, tokens },
    };
  },
  events(reply) {
    const { id, message: { tool_calls }, finish_reason, usage }: Json = this.whole(reply);
    const event = (type: string, message: object, index = 0) => ({
      type,
      index,
      delta: { message },
    });
    const calling = tool_calls?.flatMap((call: Json, index: number) => [
      event("tool-call-start", {
        tool_calls: { ...call, function: { ...call.function, arguments: "" } },
      }, index),
      ...halves(call.function.arguments).map((part) =>
        event("tool-call-delta", { tool_calls: { function: { arguments: part } } }, index)
      ),
      { type: "tool-call-end", index },
    ]);
    return [
      { type: "message-start", id, delta: { message: { role: "assistant" } } },
      ...calling
        ? [...reply.words.map((tool_plan) => event("tool-plan-delta", { tool_plan })), ...calling]
        : [
          event("content-start", { content: { type: "text", text: "" } }),
          ...reply.words.map((text) => event("content-delta", { content: { text } })),
          { type: "content-end", index: 0 },
        ],
      { type: "message-end", delta: { finish_reason, usage } },
    ];
  },
};

/** The Converse API. */
const bedrock: Format = {
  lines: (body) =>
    fromBlocks(
      body,
      ({ toolUse, toolResult }) =>
        toolUse
          ? { call: toolUse.toolUseId }
          : { id: toolResult?.toolUseId, text: textIn(toolResult?.content) },
    ),
  tools: ({ toolConfig }) =>
    toolConfig?.tools.map(({ toolSpec }: Json) => (
      { name: toolSpec.name, schema: toolSpec.inputSchema.json }
    )),
  whole({ text, calls }) {
    const uses = calls.map(({ id, name, json }) => (
      { toolUse: { toolUseId: id, name, input: JSON.parse(json) } }
    ));
    return {
      output: { message: { role: "assistant", content: text ? [{ text }, ...uses] : uses } },
      stopReason: calls.length ? "tool_use" : "end_turn",
      usage: { inputTokens: 10, outputTokens: 3, totalTokens: 13 },
      metrics: { latencyMs: 1 },
    };
  },
  events(reply) {
    const { output, stopReason, usage, metrics }: Json = this.whole(reply);
    return [
      { type: "messageStart", role: "assistant" },
      ...output.message.content.flatMap(({ toolUse }: Json, contentBlockIndex: number) => {
        const { input, ...use } = toolUse ?? {};
        const deltas = toolUse
          ? halves(JSON.stringify(input)).map((input) => ({ toolUse: { input } }))
          : reply.words.map((text) => ({ text }));
        return [
          ...toolUse ? [{ type: "contentBlockStart", start: { toolUse: use } }] : [],
          ...deltas.map((delta) => ({ type: "contentBlockDelta", delta })),
          { type: "contentBlockStop" },
        ].map((event) => ({ ...event, contentBlockIndex }));
      }),
      { type: "messageStop", stopReason },
      { type: "metadata", usage, metrics },
    ];
  },
};

function serverSent(events: Json[]) {
  const text = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return new Response(text.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** AWS's binary framing: two lengths, a checksum, string headers, the payload and a checksum. */
function awsEventStream(events: Json[]) {
  const uint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const summed = (...parts: Buffer[]) =>
    Buffer.concat([...parts, uint32(crc32(Buffer.concat(parts)))]);
  const frames = events.map(({ type, ...event }) => {
    const fields = {
      ":event-type": type,
      ":content-type": "application/json",
      ":message-type": "event",
    };
    const headers = Buffer.from(
      Object.entries(fields).map(([name, value]) =>
        String.fromCharCode(name.length) + name + String.fromCharCode(7, 0, value.length) + value
      ).join(""),
    );
    const payload = Buffer.from(JSON.stringify(event));
    const prelude = summed(uint32(16 + headers.length + payload.length), uint32(headers.length));
    return summed(prelude, headers, payload);
  });
  const headers = { "content-type": "application/vnd.amazon.eventstream" };
  return new Response(Buffer.concat(frames), { headers });
}

/** Serves all four from one origin. Bedrock's base URL is the origin, and the others' add a version. */
export function startFakeModels(...steps: Step[]) {
  const { prompts, next } = script(steps);
  async function chat(format: Format, body: Json, stream = body.stream && serverSent) {
    const tools = format.tools(body) ?? [];
    for (const { name, schema } of tools) {
      assert.match(name, /^[\w-]{1,64}$/);
      assert.ok(schema.type === "object" && !schema.anyOf && !schema.oneOf, `${name}'s schema`);
    }
    const reply = await next(format.lines(body), tools.map(({ name }) => name));
    return stream ? stream(format.events(reply)) : format.whole(reply);
  }

  const server = serveJson((route, body, headers) => {
    const key = headers.get("x-api-key") ?? headers.get("authorization");
    assert.ok(key?.includes(MODEL_KEY), "The key is wrong.");
    switch (route.replace(/\/model\/[^/]+/, "/model")) {
      case "POST /v1/messages":
        return chat(anthropic, body);
      case "POST /v1/responses":
        return chat(openai, body);
      case "POST /v2/chat":
        return chat(cohere, body);
      case "POST /model/converse":
        return chat(bedrock, body);
      case "POST /model/converse-stream":
        return chat(bedrock, body, awsEventStream);
      case "POST /v1/embeddings":
        return {
          data: body.input.map((text: string, index: number) => ({
            index,
            embedding: embedding(text),
          })),
          usage: { prompt_tokens: 1, total_tokens: 1 },
        };
      case "POST /v2/embed":
        return {
          embeddings: { float: body.texts.map(embedding) },
          meta: { billed_units: { input_tokens: 1 } },
        };
      case "POST /model/invoke":
        return body.texts
          ? { embeddings: body.texts.map(embedding) }
          : { embedding: embedding(body.inputText), inputTextTokenCount: 1 };
    }
  });
  return { ...server, prompts };
}
