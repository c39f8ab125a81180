/** A request that is turned away before it reaches the MCP server. */
export class Refusal extends Error {
  constructor(readonly status: number, message: string, readonly headers: HeadersInit = {}) {
    super(message);
  }

  toResponse(): Response {
    const error = { code: this.status === 400 ? -32700 : -32000, message: this.message };
    const { status, headers } = this;
    return Response.json({ jsonrpc: "2.0", id: null, error }, { status, headers });
  }
}

export function tryLater(status: 429 | 503, reason: string, seconds = 1): Refusal {
  return new Refusal(status, `${reason} Try again shortly.`, { "retry-after": String(seconds) });
}
