import { Buffer } from "node:buffer";
import { once } from "node:events";
import process from "node:process";
import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Toolbox } from "../tools/toolbox.ts";
import { MAX_MESSAGE_BYTES, TOO_LARGE } from "./limits.ts";
import { createServer } from "./server.ts";

const NEWLINE = 0x0a;
const READ_BYTES = 256 * 1024;
/** Clients put a message's id first or last, so this much of each end is enough to find it. */
const EDGE_BYTES = 256;

/** Serves MCP on stdin and stdout, and resolves when stdin closes. */
export async function runStdio(toolbox: Toolbox): Promise<void> {
  const transport = new LineTransport();
  const connection = serveStdio(() => createServer(toolbox), { transport });
  await transport.ended;
  await connection.close();
}

/**
 * One JSON message per line. The SDK's own transport hangs up without a word on a message that is
 * too large, and copies its whole buffer for each chunk read; this one answers, and copies once.
 */
class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  ended: Promise<unknown> = Promise.resolve();
  #chunks: Uint8Array[] = [];
  #size = 0;

  start(): Promise<void> {
    // A client that stops reading has gone away, just like one that closes stdin.
    this.ended = Promise.race([this.#readLines(), once(process.stdout, "error")]);
    return Promise.resolve();
  }

  send(message: object): Promise<void> {
    return new Promise((sent) =>
      process.stdout.write(`${JSON.stringify(message)}\n`, () => sent())
    );
  }

  close(): Promise<void> {
    this.onclose?.();
    return Promise.resolve();
  }

  async #readLines(): Promise<void> {
    const buffer = new Uint8Array(READ_BYTES);
    for (let length; (length = await Deno.stdin.read(buffer)) !== null;) {
      let rest = buffer.slice(0, length);
      for (let end; (end = rest.indexOf(NEWLINE)) >= 0; rest = rest.subarray(end + 1)) {
        this.#append(rest.subarray(0, end));
        this.#deliver();
      }
      this.#append(rest);
    }
  }

  #append(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size <= MAX_MESSAGE_BYTES) return;
    const all = Buffer.concat(this.#chunks);
    this.#chunks = [all.subarray(0, EDGE_BYTES), all.subarray(-EDGE_BYTES)];
  }

  #deliver(): void {
    const line = Buffer.concat(this.#chunks).toString().trim();
    const tooLarge = this.#size > MAX_MESSAGE_BYTES;
    [this.#chunks, this.#size] = [[], 0];
    if (tooLarge) return this.#refuse(line, INVALID_REQUEST, TOO_LARGE);
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(JSON.parse(line));
    } catch {
      if (line) this.#refuse(line, PARSE_ERROR, "The line is not a JSON-RPC message.");
      return;
    }
    this.onmessage?.(message);
  }

  #refuse(line: string, code: number, message: string): void {
    const id = String.raw`"id"\s*:\s*(-?\d{1,15}|"[^"\\\p{Cc}]*")`;
    const found = new RegExp(String.raw`^\{[^{]*${id}`, "u").exec(line.slice(0, EDGE_BYTES)) ??
      new RegExp(String.raw`${id}[^}]*\}$`, "u").exec(line.slice(-EDGE_BYTES));
    const value = found?.[1]?.startsWith('"') ? found[1].slice(1, -1) : found && Number(found[1]);
    this.send({ jsonrpc: "2.0", id: value ?? undefined, error: { code, message } });
  }
}
