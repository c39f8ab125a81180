/**
 * A failure that the caller can act on. Its message goes to the model as it is, so it says what
 * was wrong and what to do next. Any other error is a fault in this server.
 */
export class ToolError extends Error {
  override name = "ToolError";
}

/** A setting that the operator must mend before the server can start. */
export class ConfigError extends Error {
  override name = "ConfigError";
}
