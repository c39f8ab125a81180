import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Caller } from "../tools/context.ts";

const TRACE_HEADERS = ["traceparent", "tracestate", "baggage"];

/** A 2026 client states its capabilities with each request, a 2025 client once. */
export function capabilitiesOf(server: Server, { mcpReq }: ServerContext): ClientCapabilities {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  return envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities() ?? {};
}

export function callerOf(server: Server, request: ServerContext): Caller {
  const { signal, notify, _meta } = request.mcpReq;
  const progressToken = _meta?.progressToken;
  const { authInfo, req } = request.http ?? {};
  const traceHeaders = TRACE_HEADERS.map((name) => [name, req?.headers.get(name)]);
  return {
    token: authInfo?.token || undefined,
    id: authInfo?.clientId,
    trace: { ...Object.fromEntries(traceHeaders), ..._meta },
    signal,
    showsApps: "io.modelcontextprotocol/ui" in (capabilitiesOf(server, request).extensions ?? {}),
    onProgress(progress, total) {
      if (progressToken === undefined) return;
      // A client that has gone away needs no progress.
      notify({ method: "notifications/progress", params: { progressToken, progress, total } })
        .catch(() => {});
    },
  };
}
