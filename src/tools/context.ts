import { Datasets } from "../datasets/datasets.ts";
import { MemoryStore, type Store } from "../datasets/store.ts";
import { Budget } from "../mapbox/budget.ts";
import { Mapbox } from "../mapbox/client.ts";
import { Pacer } from "../mapbox/pacer.ts";
import { fingerprint } from "../token.ts";
import type { Settings } from "../settings.ts";
import { Notes } from "../travel/job.ts";
import { Resolver } from "./resolve.ts";
import type { ToolContext } from "./tool.ts";

/** Who is calling, and what their client can do. */
export interface Caller {
  /** The caller's own Mapbox token. Without one, the server's is used. */
  token?: string;
  /** Keeps the refs of callers who use the server's token apart. */
  id?: string;
  /** W3C trace context, and `sessionId` and the like, for the call's span. */
  trace?: Record<string, unknown>;
  /** Ends the call's requests and computations. */
  signal?: AbortSignal;
  /** Told how many of the call's planned requests are done. */
  onProgress?: (done: number, total: number) => void;
  /** The client can show a live map. */
  showsApps?: boolean;
}

/** Holds what calls share, and returns the function that makes each call's context. */
export function contextFactory(
  settings: Settings,
  serverToken: string | undefined,
  store: Store = new MemoryStore(),
): (caller: Caller) => Promise<ToolContext> {
  const pacer = new Pacer();
  const serverOwner = fingerprint(serverToken ?? "");
  return async ({ token, id, signal = new AbortController().signal, onProgress, showsApps }) => {
    // Mapbox limits the rate of a token, however many callers share it.
    const payer = await (token === undefined ? serverOwner : fingerprint(token));
    const owner = token === undefined && id ? `${payer}:${id}` : payer;
    const budget = new Budget(settings, onProgress);
    const mapbox = new Mapbox({
      settings,
      token: token ?? serverToken,
      owner: payer,
      pacer,
      budget,
      signal,
    });
    const job = { mapbox, notes: new Notes(), signal };
    const datasets = new Datasets(store, owner);
    return {
      ...job,
      owner,
      datasets,
      resolve: new Resolver(job, datasets),
      settings,
      showsApps: settings.ui && showsApps === true,
    };
  };
}
