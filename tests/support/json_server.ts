// deno-lint-ignore no-explicit-any
export type Json = any;

/**
 * Serves JSON on a free loopback port. `answer` is given a route such as "POST /query". What it
 * throws is a 400, and undefined is a 404.
 */
export function serveJson(answer: (route: string, body: Json, headers: Headers) => unknown) {
  const requests: { route: string; body: Json }[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const route = `${request.method} ${new URL(request.url).pathname}`;
    const body = JSON.parse(await request.text() || "{}");
    requests.push({ route, body });
    try {
      const result = await answer(route, body, request.headers);
      if (result === undefined) return Response.json({ message: "Not found" }, { status: 404 });
      return result instanceof Response ? result : Response.json(result);
    } catch (error) {
      const { message } = error as Error;
      const refusal = { type: "error", message, error: { type: "invalid_request_error", message } };
      return Response.json(refusal, { status: 400 });
    }
  });
  return {
    origin: `http://127.0.0.1:${server.addr.port}`,
    requests,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
