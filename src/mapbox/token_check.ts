import * as z from "zod";
import type { Settings } from "../settings.ts";
import { Budget } from "./budget.ts";
import { Mapbox } from "./client.ts";
import { MapboxError } from "./failures.ts";
import { Pacer } from "./pacer.ts";
import { tokenClaims } from "../token.ts";

/** What Mapbox says of a token. `reason` completes the sentence "The token ...". */
export type Verdict =
  | { valid: true; account: string; kind: string; scopes?: string[]; expiresAt?: number }
  | { valid: false; reason: string };

const MAX_TOKEN_LENGTH = 4_096;
const TIMEOUT_MS = 10_000;

const REASONS: Record<string, string> = {
  TokenMalformed: "is not a Mapbox access token",
  TokenInvalid: "is not one that Mapbox issued",
  TokenExpired: "has expired",
  TokenRevoked: "has been revoked",
};

const answer = z.object({
  code: z.enum(["TokenValid", ...Object.keys(REASONS)]),
  token: z.object({
    user: z.string().optional(),
    scopes: z.array(z.string()).optional(),
    expires: z.string().nullish(),
  }).nullish(),
});

/**
 * Asks Mapbox whether a token is good. The request is not billed.
 *
 * @throws {ToolError} If Mapbox gives no verdict.
 */
export async function checkToken(token: string, settings: Settings): Promise<Verdict> {
  const claims = token.length <= MAX_TOKEN_LENGTH && tokenClaims(token);
  if (!claims) return { valid: false, reason: REASONS.TokenMalformed! };
  const mapbox = new Mapbox({
    settings: { ...settings, requestTimeoutMs: Math.min(settings.requestTimeoutMs, TIMEOUT_MS) },
    token,
    owner: "",
    // Its own pacer, so that a made-up token leaves nothing behind.
    pacer: new Pacer(),
    budget: new Budget(settings),
    signal: new AbortController().signal,
  });
  try {
    // A bad token gets HTTP 200 too, so only the code counts.
    const request = { api: "Tokens", path: "tokens/v2", cost: { requests: 0 } } as const;
    const { code, token: about } = await mapbox.json(request, answer);
    if (code !== "TokenValid") return { valid: false, reason: REASONS[code]! };
    return {
      valid: true,
      account: about?.user ?? claims.account,
      kind: claims.kind,
      scopes: about?.scopes,
      expiresAt: Date.parse(about?.expires ?? "") || undefined,
    };
  } catch (error) {
    if (!(error instanceof MapboxError && [401, 403].includes(error.status))) throw error;
    return { valid: false, reason: "is refused by Mapbox, and may be restricted to certain URLs" };
  }
}
