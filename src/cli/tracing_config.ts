import { ConfigError } from "../errors.ts";
import { checkUrl, type Environment, isOff, isOn } from "./environment.ts";

export interface Collector {
  url: string;
  protocol: string;
}

/** Where spans go. */
export interface TracingConfig {
  collector?: Collector;
  toConsole: boolean;
}

/** Where the OpenTelemetry API keeps what has been registered. Deno's own exporter does so too. */
export const REGISTRY = Symbol.for("opentelemetry.js.api.1");

/** Undefined when tracing is off, as it is unless a destination is named. */
export function toTracingConfig(environment: Environment): TracingConfig | undefined {
  // Several spellings of several variables turn it on, so only the runtime knows whether it is.
  if (Reflect.get(globalThis, REGISTRY)?.trace) {
    throw new ConfigError(
      "Deno's own tracing is on, and would export each request's URL with the Mapbox token. " +
        "Set OTEL_DENO_TRACING=false. This server exports spans of its own, which hold no token.",
    );
  }
  if (isOn(environment.OTEL_SDK_DISABLED) || isOff(environment.OTEL_TRACING_ENABLED)) return;

  const url = collectorUrl(environment);
  const byDefault = isOn(environment.OTEL_EXPORTER_CONSOLE_ENABLED) ? "console" : url && "otlp";
  const names = (environment.OTEL_TRACES_EXPORTER ?? byDefault ?? "none").toLowerCase()
    .split(/\s*,\s*/);
  if (!names.every((name) => ["otlp", "console", "none"].includes(name))) {
    throw new ConfigError("OTEL_TRACES_EXPORTER takes otlp, console or none.");
  }
  if (names.includes("none")) return;
  const toConsole = names.includes("console");
  if (!names.includes("otlp")) return { toConsole };

  const protocol = environment.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ??
    environment.OTEL_EXPORTER_OTLP_PROTOCOL ?? "http/protobuf";
  if (!["http/protobuf", "http/json"].includes(protocol)) {
    throw new ConfigError(
      "OTEL_EXPORTER_OTLP_PROTOCOL takes http/protobuf or http/json. Use the collector's HTTP " +
        "port, usually 4318.",
    );
  }
  if (environment.OTEL_EXPORTER_OTLP_HEADERS?.startsWith("{")) {
    throw new ConfigError("OTEL_EXPORTER_OTLP_HEADERS takes name=value,name=value, not JSON.");
  }
  return { toConsole, collector: { url: url ?? "http://localhost:4318/v1/traces", protocol } };
}

function collectorUrl(environment: Environment): string | undefined {
  const url = (name: keyof Environment): string | undefined => checkUrl(name, environment[name]);
  return url("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") ??
    url("OTEL_EXPORTER_OTLP_ENDPOINT")?.replace(/\/?$/, "/v1/traces");
}
