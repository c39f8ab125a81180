/** The few MCP Apps messages that the page needs. The full library is several times its size. */

export interface Result {
  content: { type: string; text?: string; data?: string; mimeType?: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
  _meta?: Record<string, unknown>;
}

export interface HostContext {
  theme?: "light" | "dark";
  styles?: { variables?: Record<string, string> };
  displayMode?: string;
  availableDisplayModes?: string[];
  containerDimensions?: { height?: number; maxHeight?: number };
}

const pending = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
const listeners = new Map<string, (params: never) => unknown>();
let lastId = 0;

function post(message: object): void {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

addEventListener("message", ({ source, data }: MessageEvent) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result, error } = data;
  if (method === undefined) {
    if (error) pending.get(id)?.reject(new Error(error.message));
    else pending.get(id)?.resolve(result);
    pending.delete(id);
  } else if (id === undefined) {
    listeners.get(method)?.(params as never);
  } else {
    const isKnown = method === "ping" || method === "ui/resource-teardown";
    post(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: "Unknown method" } });
  }
});

export function request<T>(method: string, params: object): Promise<T> {
  post({ id: ++lastId, method, params });
  return new Promise((resolve, reject) => pending.set(lastId, { resolve, reject }));
}

export function notify(name: string, params: object = {}): void {
  post({ method: `ui/notifications/${name}`, params });
}

export function on<T>(name: string, listener: (params: T) => unknown): void {
  listeners.set(`ui/notifications/${name}`, listener);
}

/** Calls a tool on the server. A failed call throws its message. */
export async function callTool(name: string, args: unknown): Promise<Result> {
  const result = await request<Result>("tools/call", { name, arguments: args });
  if (result.isError) throw new Error(result.content[0]?.text);
  return result;
}
