/** The server over HTTP, in this process or as a subprocess, and real clients for it. */

import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  createHttpHandler,
  type HttpOptions,
  Toolbox,
  type ToolboxOptions,
} from "../../src/mod.ts";
import { background } from "./background.ts";
import { type ClientOptions, open } from "./client.ts";
import { makeToken, startFakeMapbox, TOKEN } from "./fake_mapbox.ts";
import { cleanEnvironment, serverArgs } from "./process.ts";

export const KEY = "an-operators-key-0123456789";

/** Two callers whose tokens name the same account. */
export const [ALICE, BOB] = ["alice", "bob"].map((name) => makeToken("sk", "shared", name));

export const bearer = (token?: string) => token ? { authorization: `Bearer ${token}` } : {};

export const toolCall = (name: string, args: unknown = {}) => (
  { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }
);

export const PING = { jsonrpc: "2.0", id: 1, method: "ping" };

export const MCP_HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};

/** The parameters and headers that a 2026 client adds, if it can answer questions. */
function modern(name: string) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  return [{ _meta }, {
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": name,
  }];
}

/** Ways to call the endpoint at `url`. */
function callers(url: string, fetch: typeof globalThis.fetch) {
  /** Posts one message, or a body given as it is, and leaves the response unread. */
  const send = (message: unknown, headers = {}, init = {}) => {
    const isRaw = typeof message === "string" || message instanceof ReadableStream;
    const body = isRaw ? message : JSON.stringify(message);
    return fetch(url, { method: "POST", headers: { ...MCP_HEADERS, ...headers }, body, ...init });
  };
  return {
    url,
    fetch,
    send,
    async post(message: unknown, headers = {}) {
      const response = await send(message, headers);
      return { status: response.status, headers: response.headers, text: await response.text() };
    },
    /** One round of a tool call, with no client in between. Returns its result. */
    async callTool(token: string, params: { name: string }, client: "2025" | "2026" = "2026") {
      const [meta, headers] = client === "2026" ? modern(params.name) : [];
      const message = { ...toolCall(params.name), params: { ...params, ...meta } };
      const text = await (await send(message, { ...bearer(token), ...headers })).text();
      const { result, error } = JSON.parse(/^data: (.*)/m.exec(text)?.[1] ?? text);
      return result ?? Promise.reject(new Error(error.message));
    },
    connect(token?: string, options: ClientOptions = {}, headers = {}) {
      const Transport = options.client === "1.x" ? LegacyTransport : StreamableHTTPClientTransport;
      const requestInit = { headers: { ...bearer(token), ...headers } };
      return open(new Transport(new URL(url), { fetch, requestInit }), options);
    },
  };
}

/** A handler with no socket, over a fake Mapbox of its own. */
export function serveInProcess(options: HttpOptions & ToolboxOptions = {}) {
  const api = startFakeMapbox();
  const toolbox = new Toolbox({ endpoint: api.endpoint, token: TOKEN, ...options });
  const handler = createHttpHandler(toolbox, options);
  return {
    ...callers("http://localhost/mcp", (url, init) => handler.fetch(new Request(url, init))),
    api,
    handler,
    [Symbol.asyncDispose]: () => api[Symbol.asyncDispose](),
  };
}

/** Launches `main.ts --http` on a free port, with the permissions of `deno task start`. */
export async function launchHttp(args: string[], env: object, deno = serverArgs()) {
  const server = background(Deno.execPath(), [...deno, "--http", "--port", "0", ...args], {
    clearEnv: true,
    env: cleanEnvironment(env),
  });
  const [, port] = await server.waitFor(/Listening on \S+:(\d+)/);
  return { ...server, ...callers(`http://127.0.0.1:${port}/mcp`, fetch) };
}
