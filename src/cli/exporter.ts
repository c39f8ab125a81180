/** The OpenTelemetry SDK, which reads its own settings from the OTEL_ variables. */

import { context, propagation, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  CompositePropagator,
  ExportResultCode,
  getStringFromEnv,
  hrTimeToMilliseconds,
  hrTimeToTimeStamp,
  setGlobalErrorHandler,
  W3CBaggagePropagator,
  W3CTraceContextPropagator,
} from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import {
  BasicTracerProvider,
  BatchSpanProcessor,
  type ReadableSpan,
  SimpleSpanProcessor,
  type SpanExporter,
} from "@opentelemetry/sdk-trace-base";
import { ConfigError } from "../errors.ts";
import { NAME, VERSION } from "../version.ts";
import { log, warn } from "./output.ts";
import { hostOf, requireAccess } from "./permissions.ts";
import { type Collector, REGISTRY, type TracingConfig } from "./tracing_config.ts";

/** The loading of configuration, which is over before a tracer can exist. */
interface ConfigLoad {
  begun: Date;
  loaded: Date;
  fromFile?: number;
}

/** Registers a tracer. Disposing of the result sends the spans that are still waiting. */
export function startExporting(
  { collector, toConsole }: TracingConfig,
  { begun, loaded, fromFile }: ConfigLoad,
): AsyncDisposable {
  const service = {
    "service.name": NAME,
    "service.version": VERSION,
    "service.instance.id": crypto.randomUUID(),
  };
  const provider = new BasicTracerProvider({
    resource: defaultResource().merge(resourceFromAttributes(service))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [
      ...toConsole ? [new SimpleSpanProcessor(stderrExporter)] : [],
      ...collector ? [new BatchSpanProcessor(otlpExporter(collector))] : [],
    ],
  });
  // With OTEL_DENO, Deno has made the registry under a version that admits nobody else.
  Reflect.deleteProperty(globalThis, REGISTRY);
  trace.setGlobalTracerProvider(provider);
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  const propagators = [new W3CTraceContextPropagator(), new W3CBaggagePropagator()];
  propagation.setGlobalPropagator(new CompositePropagator({ propagators }));

  trace.getTracer(NAME, VERSION).startSpan("config.load_env", { startTime: begun }).setAttributes({
    "operation.type": "config_load",
    "config.file.exists": fromFile !== undefined,
    "config.vars.loaded": fromFile ?? 0,
  }).end(loaded);

  const report = (error: unknown): void => warn(`Could not export spans: ${error}`);
  setGlobalErrorHandler(report);
  return { [Symbol.asyncDispose]: () => provider.shutdown().catch(report) };
}

function otlpExporter({ url, protocol }: Collector): SpanExporter {
  requireAccess({ hosts: [hostOf(url)], paths: [] });
  const httpAgentOptions = {
    keepAlive: true,
    // Null means Deno's authorities. Left undefined, it makes node:https need a bare --allow-sys.
    ca: readPem("CERTIFICATE") ?? null as never,
    cert: readPem("CLIENT_CERTIFICATE"),
    key: readPem("CLIENT_KEY"),
  };
  const Exporter = protocol === "http/json" ? JsonExporter : ProtobufExporter;
  return new Exporter({ url, httpAgentOptions });
}

function readPem(name: string): string | undefined {
  const path = getStringFromEnv(`OTEL_EXPORTER_OTLP_TRACES_${name}`) ??
    getStringFromEnv(`OTEL_EXPORTER_OTLP_${name}`);
  try {
    return path && Deno.readTextFileSync(path);
  } catch (error) {
    throw new ConfigError(`Cannot read OTEL_EXPORTER_OTLP_${name}'s file (${Object(error).name}).`);
  }
}

/** The SDK's console exporter writes to stdout, which belongs to the protocol. */
const stderrExporter: SpanExporter = {
  export(spans, done) {
    for (const span of spans) log(JSON.stringify(describe(span)));
    done({ code: ExportResultCode.SUCCESS });
  },
  shutdown: () => Promise.resolve(),
};

function describe(span: ReadableSpan): object {
  const { traceId, spanId } = span.spanContext();
  return {
    name: span.name,
    traceId,
    spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    start: hrTimeToTimeStamp(span.startTime),
    durationMs: hrTimeToMilliseconds(span.duration),
    attributes: span.attributes,
  };
}
