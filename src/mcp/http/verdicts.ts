import { ToolError } from "../../errors.ts";
import { checkToken, type Verdict } from "../../mapbox/token_check.ts";
import type { Settings } from "../../settings.ts";
import { tryLater } from "./refusal.ts";

const REMEMBER_MS = 60_000;
const MAX_REMEMBERED = 10_000;
const MAX_PENDING = 256;

type Memory = Map<string, { verdict: Verdict; until: number }>;

/** Mapbox's recent verdicts on tokens, by fingerprint. */
export class Verdicts {
  // Apart, so that a flood of made-up tokens cannot push the good ones out.
  readonly #good: Memory = new Map();
  readonly #bad: Memory = new Map();
  readonly #pending = new Map<string, Promise<Verdict>>();

  constructor(private readonly settings: Settings) {}

  async on(token: string, id: string): Promise<Verdict> {
    const known = this.#good.get(id) ?? this.#bad.get(id);
    if (known && known.until > Date.now()) return known.verdict;
    if (this.#pending.size >= MAX_PENDING && !this.#pending.has(id)) {
      throw tryLater(503, "Too many new tokens are being checked.");
    }
    return await this.#pending.getOrInsertComputed(
      id,
      () => this.#ask(token, id).finally(() => this.#pending.delete(id)),
    );
  }

  async #ask(token: string, id: string): Promise<Verdict> {
    const verdict = await checkToken(token, this.settings).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      throw tryLater(503, "Mapbox is not answering, so the token could not be checked.", 5);
    });
    this.#good.delete(id);
    this.#bad.delete(id);
    const memory = verdict.valid ? this.#good : this.#bad;
    if (memory.size >= MAX_REMEMBERED) memory.delete(memory.keys().next().value!);
    const expiresAt = verdict.valid && verdict.expiresAt || Infinity;
    memory.set(id, { verdict, until: Math.min(Date.now() + REMEMBER_MS, expiresAt) });
    return verdict;
  }
}
