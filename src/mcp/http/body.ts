import { Buffer } from "node:buffer";
import { MAX_MESSAGE_BYTES, TOO_LARGE } from "../limits.ts";
import { MESSAGE_WEIGHT, type Share } from "./load.ts";
import { Refusal } from "./refusal.ts";

/** The request's JSON. Each byte counts against the caller's share before it is kept. */
export async function readBody(request: Request, share: Share): Promise<unknown> {
  const allow = (bytes: number): void => {
    if (bytes > MAX_MESSAGE_BYTES) throw new Refusal(413, TOO_LARGE);
    share.growTo(bytes);
  };
  // HTTP holds a body to its stated length, unless it is also chunked.
  const { headers } = request;
  const stated = !headers.has("transfer-encoding") && Number(headers.get("content-length"));
  if (stated) allow(stated);
  const message = await (stated ? request.json() : readCounted(request, allow)).catch((error) => {
    throw error instanceof Refusal ? error : new Refusal(400, "The body is not JSON.");
  });
  if (Array.isArray(message)) share.growTo(message.length * MESSAGE_WEIGHT);
  return message;
}

async function readCounted({ body }: Request, allow: (bytes: number) => void): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    allow(size += chunk.length);
    chunks.push(chunk);
  }
  return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
}
