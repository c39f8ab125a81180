// deno-lint-ignore-file no-console
import { redact } from "../token.ts";
import { NAME } from "../version.ts";

/** For commands only. While the server runs, stdout belongs to the protocol. */
export function print(text: string): void {
  console.log("%s", text);
}

export function log(line: string): void {
  console.error("%s", redact(line));
}

export function warn(message: string): void {
  log(`${NAME}: ${message}`);
}
