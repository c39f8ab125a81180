/** Real MCP clients for tests: in process, or driving `main.ts` as a subprocess. */

import assert from "node:assert/strict";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer, Toolbox, type ToolboxOptions } from "../../src/mod.ts";
import { serverArgs } from "./process.ts";

/** The 1.x SDK, and the 2.x SDK on each protocol generation. */
export const CLIENTS = ["1.x", "2025", "2026"] as const;

export interface ClientOptions {
  client?: (typeof CLIENTS)[number];
  capabilities?: Record<string, unknown>;
}

/** Nothing listens here, so a test that names no fake cannot reach any API. */
const NOWHERE = "http://127.0.0.1:9/";

/** Connects to a server in this process. Give it `endpoint` and `token` to use the fake. */
export function connect(options: ToolboxOptions & ClientOptions & { toolbox?: Toolbox } = {}) {
  const toolbox = options.toolbox ?? new Toolbox({ endpoint: NOWHERE, ...options });
  const [near, far] = InMemoryTransport.createLinkedPair();
  // Messages pass through JSON, as they would on a wire.
  for (const end of [near, far]) {
    const send = end.send.bind(end);
    end.send = (message, extra) => send(JSON.parse(JSON.stringify(message)), extra);
  }
  serveStdio(() => createServer(toolbox), { transport: far });
  return open(near, options, toolbox.settings.maxResultBytes);
}

/** Launches `main.ts` with the permissions of `deno task start`. */
export function launch(args: string[] = [], env = {}, options: ClientOptions = {}) {
  const transport = new StdioClientTransport({
    command: Deno.execPath(),
    args: serverArgs(args),
    env: { MAPBOX_API_ENDPOINT: NOWHERE, ...env },
  });
  return open(transport, options);
}

/** Wraps a client on any transport. The client checks each result against its output schema. */
export async function open(transport, options: ClientOptions = {}, maxBytes = Infinity) {
  const { client: kind = "2026", capabilities = {} } = options;
  const info = { name: "test", version: "1.0.0" };
  const versionNegotiation = kind === "2026" ? { mode: "auto" as const } : undefined;
  const client = kind === "1.x"
    ? new LegacyClient(info, { capabilities }) as unknown as Client
    : new Client(info, { capabilities, versionNegotiation });
  await client.connect(transport);
  const { tools } = await client.listTools();

  const send = async (name: string, args: unknown, request?) => {
    const params = { name, arguments: args as Record<string, unknown> };
    const result = await client.callTool(
      params,
      ...kind === "1.x" ? [undefined, request] : [request],
    );
    const text: string = result.content[0].text;
    const data = JSON.parse(JSON.stringify(result.structuredContent ?? null));
    for (const part of [text, JSON.stringify(data)]) {
      assert.ok(new Blob([part]).size < maxBytes, `${name} went over the result budget`);
    }
    return { result, text, data, ref: data?.ref as string };
  };

  return {
    client,
    tools,
    /** Calls a tool that must succeed. */
    async call(name: string, args: unknown = {}, request?) {
      const answer = await send(name, args, request);
      assert.ok(!answer.result.isError, `${name} failed: ${answer.text}`);
      return answer;
    },
    /** Calls a tool that must fail, and returns the message. */
    async fail(name: string, args: unknown = {}) {
      const { result, text } = await send(name, args);
      assert.ok(result.isError, `${name} should have failed, but said: ${text}`);
      return text;
    },
    /** The JSON behind a ref or another resource. */
    async read(uri: string) {
      return JSON.parse((await client.readResource({ uri })).contents[0].text);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
