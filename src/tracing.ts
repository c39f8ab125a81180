/**
 * Spans for tool calls and Mapbox requests. They say what ran and how it went, and never what was
 * asked: no arguments, results or error messages. With no tracer registered they cost nothing.
 */

import {
  type Context,
  context,
  propagation,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { clip } from "./format.ts";
import { maskToken, redact } from "./token.ts";
import { NAME, VERSION } from "./version.ts";

/** Each attribute, and its key in a request's `_meta`. Baggage may also give it. */
const CONTEXT_IDS = {
  "session.id": "sessionId",
  "user.id": "userId",
  "account.id": "accountId",
  "chat.session.id": "chatSessionId",
  "prompt.id": "promptId",
};

/** What Mapbox's support asks for, to find a request in its CDN's logs. */
const CDN_HEADERS = ["x-amz-cf-id", "x-amz-cf-pop", "x-cache", "etag"];

/** The fixed words of the API's paths. Any other segment is a place, a query or an id. */
const PATH_WORDS = new Set(
  `search searchbox details geocode places directions directions-matrix isochrone matching
   optimized-trips styles tokens forward reverse batch category list retrieve static tilequery
   mapbox driving driving-traffic walking cycling v1 v2 v4 v5 v6`.split(/\s+/),
);

function inSpan<T>(
  name: string,
  kind: SpanKind,
  parent: Context,
  work: (span: Span) => Promise<T>,
) {
  return trace.getTracer(NAME, VERSION).startActiveSpan(name, { kind }, parent, async (span) => {
    try {
      return await work(span);
    } catch (error) {
      fail(span, Object(error).name === "AbortError" ? "aborted" : "failed");
      throw error;
    } finally {
      span.end();
    }
  });
}

function fail(span: Span, type: string): void {
  span.setStatus({ code: SpanStatusCode.ERROR }).setAttribute("error.type", type);
}

export function traceTool<Outcome extends { result: { isError?: true } }>(
  name: string,
  args: unknown,
  carrier: Record<string, unknown> | undefined,
  run: () => Promise<Outcome>,
): Promise<Outcome> {
  const texts = Object.fromEntries(
    Object.entries(carrier ?? {}).filter(([, value]) => typeof value === "string"),
  ) as Record<string, string>;
  const parent = propagation.extract(context.active(), texts);
  return inSpan(`tool.${name}`, SpanKind.SERVER, parent, async (span) => {
    if (!span.isRecording()) return await run();
    span.setAttributes({
      "operation.type": "tool_execution",
      "tool.name": name,
      "tool.input.size": jsonBytes(args ?? {}),
      "tool.success": false,
    });
    for (const [attribute, key] of Object.entries(CONTEXT_IDS)) {
      const id = texts[key] ?? propagation.getBaggage(parent)?.getEntry(attribute)?.value;
      if (id) span.setAttribute(attribute, clip(redact(id.slice(0, 4_096)), 128));
    }
    const outcome = await run();
    const { result } = outcome;
    span.setAttributes({ "tool.success": !result.isError, "tool.output.size": jsonBytes(result) });
    if (result.isError) fail(span, "tool_error");
    return outcome;
  });
}

export function traceRequest<Reply extends { status: number; headers: Headers }>(
  url: URL,
  method: string,
  send: () => Promise<Reply>,
): Promise<Reply> {
  return inSpan(method, SpanKind.CLIENT, context.active(), async (span) => {
    if (!span.isRecording()) return await send();
    const path = url.pathname.replace(/[^/]+/g, (word) => PATH_WORDS.has(word) ? word : "REDACTED");
    const token = maskToken(url.searchParams.get("access_token") ?? "");
    span.updateName(`${method} ${path}`).setAttributes({
      "http.request.method": method,
      "server.address": url.hostname,
      "url.full": `${url.origin}${path}?access_token=${token}`,
    });
    const reply = await send();
    span.setAttribute("http.response.status_code", reply.status);
    for (const header of CDN_HEADERS) {
      const value = reply.headers.get(header);
      if (value) span.setAttribute(`http.response.header.${header.replaceAll("-", "_")}`, value);
    }
    if (reply.status >= 300) fail(span, String(reply.status));
    return reply;
  });
}

function jsonBytes(value: unknown): number | undefined {
  try {
    return new TextEncoder().encode(JSON.stringify(value)).length;
  } catch {
    // Nested too deeply to write out. The tool will say so.
    return undefined;
  }
}
