/**
 * A loopback HTTP server. Unlike `Deno.serve`, it can reset a connection, and it notices a client
 * leaving without printing a notice.
 */
import { createServer } from "node:http";
import { Duplex } from "node:stream";
import { text } from "node:stream/consumers";

/** The request's signal aborts if its socket closes early. `Response.error()` drops the socket. */
export function serve(handle: (request: Request, body: string) => Promise<Response>) {
  // Deno's listener knows its port at once, where Node's has to be awaited.
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const origin = `http://127.0.0.1:${listener.addr.port}`;
  const sockets = new Set<Duplex>();

  const server = createServer({ maxHeaderSize: 2 ** 22 }, async (incoming, outgoing) => {
    const left = new AbortController();
    const onClose = () => outgoing.writableEnded || left.abort();
    outgoing.on("close", onClose);
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = new Request(origin + incoming.url, {
      method: incoming.method,
      headers: incoming.headers as Record<string, string>,
      body: body || undefined,
      signal: left.signal,
    });
    const response = await handle(request, body);
    const drop = () => outgoing.off("close", onClose).destroy();
    if (response.type === "error") return drop();
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    try {
      for await (const chunk of response.body ?? []) outgoing.write(chunk);
      outgoing.end();
    } catch {
      drop();
    }
  });

  const accepting = (async () => {
    for await (const connection of listener) {
      connection.setNoDelay(true);
      const socket = Duplex.fromWeb(connection as unknown as Parameters<typeof Duplex.fromWeb>[0]);
      sockets.add(socket.on("close", () => sockets.delete(socket)));
      server.emit("connection", socket);
    }
  })();

  async function close() {
    listener.close();
    await accepting;
    for (const socket of sockets) socket.destroy();
  }

  return { origin, close };
}
