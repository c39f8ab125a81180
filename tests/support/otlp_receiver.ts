/** A collector's OTLP/HTTP endpoint, on a free loopback port. */

/** Keeps every export as it arrived. `spans` reads those sent as JSON. */
export function startReceiver(tls?: { cert: string; key: string }) {
  const exports: { path: string; headers: Headers; body: Uint8Array }[] = [];
  const options = { hostname: "127.0.0.1", port: 0, onListen() {}, ...tls };
  const server = Deno.serve(options, async (request) => {
    const { url, headers } = request;
    exports.push({ path: new URL(url).pathname, headers, body: await request.bytes() });
    return new Response();
  });
  const texts = () => exports.map(({ body }) => new TextDecoder().decode(body));
  const flatten = (attributes) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  return {
    url: `${tls ? "https" : "http"}://127.0.0.1:${server.addr.port}`,
    exports,
    /** All that arrived. Strings can be found in it whatever the encoding. */
    text: () => texts().join(""),
    spans: () =>
      texts().flatMap((text) => JSON.parse(text).resourceSpans).flatMap((batch) =>
        batch.scopeSpans.flatMap(({ spans }) => spans).map((span) => ({
          ...span,
          attributes: flatten(span.attributes),
          resource: flatten(batch.resource.attributes),
        }))
      ),
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
