import { type Attributes, type Span, SpanStatusCode, trace } from "@opentelemetry/api";

/** Runs `work` in a span named as OpenTelemetry's GenAI conventions ask. It holds no content. */
export function inSpan<T>(
  operation: "invoke_agent" | "execute_tool",
  subject: string,
  details: Attributes,
  work: (span: Span) => Promise<T>,
): Promise<T> {
  const attributes = { "gen_ai.operation.name": operation, ...details };
  const tracer = trace.getTracer("mapbox-mcp/agents");
  return tracer.startActiveSpan(`${operation} ${subject}`, { attributes }, async (span) => {
    try {
      return await work(span);
    } catch (error) {
      markFailed(span, error instanceof Error ? error.name : "_OTHER");
      throw error;
    } finally {
      span.end();
    }
  });
}

export function markFailed(span: Span, type: string): void {
  span.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR });
}
