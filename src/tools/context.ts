import { Datasets } from "../datasets/datasets.ts";
import { MemoryStore, type Store } from "../datasets/store.ts";
import { Budget } from "../mapbox/budget.ts";
import { Mapbox } from "../mapbox/client.ts";
import { Pacer } from "../mapbox/pacer.ts";
import { fingerprint } from "../mapbox/token.ts";
import type { Settings } from "../settings.ts";
import { Notes } from "../travel/job.ts";
import { Resolver } from "./resolve.ts";
import type { ToolContext } from "./tool.ts";

/** Who is calling, and what their client can do. */
export interface Caller {
  /** The caller's own Mapbox token. Without one, the server's is used. */
  token?: string;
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
  return async ({ token, signal = new AbortController().signal, onProgress, showsApps }) => {
    const owner = await (token === undefined ? serverOwner : fingerprint(token));
    const budget = new Budget(settings, onProgress);
    const mapbox = new Mapbox({
      settings,
      token: token ?? serverToken,
      owner,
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
