import type { Mapbox } from "../mapbox/client.ts";

/** What a result has to say besides its answer, gathered while the tool runs. */
export class Notes {
  /** Whatever makes the answer less than what was asked. */
  readonly warnings: Set<string> = new Set();
  /** What each place name was taken to mean. */
  readonly resolved: string[] = [];
  /** Whether a failure midway left part of the work undone. */
  partial = false;

  /** Adds a warning, once. */
  warn(message: string): void {
    this.warnings.add(message);
  }
}

/** What an answer that takes many requests works with. */
export interface Job {
  /** The caller's connection to Mapbox, with this call's budget. */
  mapbox: Mapbox;
  /** Takes warnings for the result. */
  notes: Notes;
  /** Aborts when the caller cancels. */
  signal: AbortSignal;
}
