import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../errors.ts";
import { type Api, APIS, type Rate } from "./apis.ts";

/** Requests arrive less evenly than they leave, so each window is stretched a little. */
const MARGIN_MS = 50;
const LONGEST_WAIT_MS = 70_000;

interface Lane {
  rate: Rate;
  /** When each recent or waiting request leaves, in order. */
  slots: number[];
}

/** Keeps each token under each API's rate limit, by delaying requests. */
export class Pacer {
  readonly #lanes = new Map<string, Lane>();
  #nextSweep = 0;

  /** Resolves when `weight` more requests may leave. */
  async wait(owner: string, api: Api, weight: number, signal: AbortSignal): Promise<void> {
    const now = Date.now();
    const lane = this.#lane(owner, api, now);
    const windowMs = lane.rate.seconds * 1000 + MARGIN_MS;
    const { slots } = lane;
    while (slots[0] !== undefined && slots[0] <= now - windowMs) slots.shift();

    const blocker = slots.at(Math.min(-1, weight - lane.rate.requests - 1));
    const slot = Math.max(now, slots.at(-1) ?? 0, blocker === undefined ? 0 : blocker + windowMs);
    if (slot - now > LONGEST_WAIT_MS) {
      throw new ToolError(
        `Too many ${api} requests are waiting for Mapbox's rate limit. ` +
          `Try again after ${new Date(slot).toISOString()}.`,
      );
    }
    slots.push(...Array<number>(weight).fill(slot));
    if (slot === now) return;
    try {
      await sleep(slot - now, undefined, { signal });
    } catch {
      slots.splice(slots.indexOf(slot), weight);
      throw signal.reason;
    }
  }

  /** Adopts the limit that a response states, since accounts differ. */
  learn(owner: string, api: Api, headers: Headers): void {
    const requests = Number(headers.get("x-rate-limit-limit"));
    const seconds = Number(headers.get("x-rate-limit-interval"));
    if (requests >= 1 && seconds > 0 && seconds <= 60) {
      this.#lane(owner, api, Date.now()).rate = { requests, seconds };
    }
  }

  #lane(owner: string, api: Api, now: number): Lane {
    if (now > this.#nextSweep) {
      this.#nextSweep = now + LONGEST_WAIT_MS;
      for (const [key, { slots }] of this.#lanes) {
        if ((slots.at(-1) ?? 0) < now - LONGEST_WAIT_MS) this.#lanes.delete(key);
      }
    }
    return this.#lanes.getOrInsertComputed(
      `${api} ${owner}`,
      () => ({ rate: APIS[api], slots: [] }),
    );
  }
}
