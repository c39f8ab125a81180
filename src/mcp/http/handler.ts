import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import type { Toolbox } from "../../tools/toolbox.ts";
import { NAME, VERSION } from "../../version.ts";
import { createServer } from "../server.ts";
import { serveTools } from "../tools.ts";
import { Authenticator, METADATA_PATH } from "./auth.ts";
import { readBody } from "./body.ts";
import { Load } from "./load.ts";
import type { HttpOptions } from "./options.ts";
import { Origins } from "./origins.ts";
import { Refusal, tryLater } from "./refusal.ts";

/** MCP over HTTP, for any server that speaks `Request` and `Response`. */
export interface HttpHandler {
  /** Answers `/mcp`, `/healthz` and the OAuth metadata. */
  fetch(request: Request): Promise<Response>;
  /** Turns new requests away, and resolves when those under way have been answered. */
  close(): Promise<void>;
}

/**
 * Serves a toolbox over Streamable HTTP, on both protocol generations and with no sessions.
 * Callers present their own Mapbox token or one of your keys.
 *
 * @example Serve callers who hold a key
 * ```ts
 * import { createHttpHandler, Toolbox } from "@waypost/mapbox-mcp";
 * import assert from "node:assert/strict";
 *
 * const key = crypto.randomUUID();
 * const handler = createHttpHandler(new Toolbox(), { keys: [key] });
 * // To listen: Deno.serve({ hostname: "127.0.0.1" }, handler.fetch);
 *
 * const listTools = (authorization: Record<string, string>) =>
 *   handler.fetch(new Request("http://localhost/mcp", {
 *     method: "POST",
 *     headers: {
 *       "content-type": "application/json",
 *       accept: "application/json, text/event-stream",
 *       ...authorization,
 *     },
 *     body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
 *   }));
 *
 * assert.equal((await listTools({})).status, 401);
 * const response = await listTools({ authorization: `Bearer ${key}` });
 * assert.match(await response.text(), /distance_tool/);
 * await handler.close();
 * ```
 *
 * @throws {ConfigError} For a short key, or a malformed host or origin.
 */
export function createHttpHandler(toolbox: Toolbox, options: HttpOptions = {}): HttpHandler {
  const origins = new Origins(options);
  const authenticator = new Authenticator(toolbox.settings, options);
  const load = new Load();
  const mcp = createMcpHandler(() => createServer(toolbox));
  // Each request gets a new server, and a tool call need not pay for prompts, skills and resources.
  const toolsOnly = createMcpHandler(() => {
    const server = new McpServer({ name: NAME, version: VERSION });
    serveTools(server.server, toolbox);
    return server;
  });
  const underWay = new Set<Promise<void>>();
  let closing = false;

  async function route(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    if (closing) throw tryLater(503, "The server is shutting down.");
    // Probes come by address, so this goes before the Host check.
    if (pathname === "/healthz") return new Response("ok\n");
    origins.check(request);
    if (request.method === "OPTIONS") return new Response(null, { status: 204 });
    if (pathname.startsWith(METADATA_PATH)) return authenticator.metadata(request);
    if (!/^\/mcp\/?$/.test(pathname)) throw new Refusal(404, "MCP is served at /mcp.");
    if (request.method !== "POST") throw new Refusal(405, "Use POST.", { allow: "POST" });
    return await exchange(request);
  }

  async function exchange(request: Request): Promise<Response> {
    const { promise: answered, resolve: finish } = Promise.withResolvers<void>();
    underWay.add(answered);
    answered.then(() => underWay.delete(answered));
    try {
      const { id, token } = await authenticator.identify(request);
      const share = load.admit(id);
      answered.then(share.release);
      const parsedBody = await readBody(request, share);
      const { method } = Object(parsedBody);
      // A subscription has no end to wait for.
      if (method === "subscriptions/listen") underWay.delete(answered);
      const authInfo = { token, clientId: id, scopes: [] };
      const handler = method === "tools/call" ? toolsOnly : mcp;
      return whenSent(await handler.fetch(request, { authInfo, parsedBody }), finish);
    } catch (error) {
      finish();
      throw error;
    }
  }

  return {
    async fetch(request) {
      const response = await route(request).catch((error) => {
        if (error instanceof Refusal) return error.toResponse();
        options.onError?.(error);
        return new Refusal(500, "The server failed unexpectedly.").toResponse();
      });
      return origins.share(request, response);
    },
    async close() {
      closing = true;
      await Promise.all(underWay);
      await Promise.all([mcp.close(), toolsOnly.close()]);
    },
  };
}

/** An event stream is returned while its call is still running, so the call ends when it does. */
function whenSent(response: Response, finish: () => void): Response {
  if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream")) {
    finish();
    return response;
  }
  // A TransformStream would be shorter, but is slow to make.
  const reader = response.body.getReader();
  reader.closed.then(finish, finish);
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}
