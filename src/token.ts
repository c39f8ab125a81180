const TOKEN_SHAPE = /^([pst]k)\.([\w-]+)=*\.[\w-]+$/;
const TOKENS_IN_TEXT = /[pst]k\.eyJ[\w=-]+\.[\w-]+/g;

export const HOW_TO_GET_A_TOKEN =
  "Create one at https://account.mapbox.com/access-tokens/ and set MAPBOX_ACCESS_TOKEN in the " +
  "server's environment. The offline geometry tools work without one.";

/** What a token says of itself. Only Mapbox can check that, so it must never grant access. */
export function tokenClaims(token: string): { kind: string; account: string } | undefined {
  const [, kind, payload = ""] = TOKEN_SHAPE.exec(token) ?? [];
  try {
    const bytes = Uint8Array.fromBase64(payload, { alphabet: "base64url" });
    const { u: account } = JSON.parse(new TextDecoder().decode(bytes));
    return kind && typeof account === "string" ? { kind, account } : undefined;
  } catch {
    return undefined;
  }
}

/** The only form in which a token may be shown. */
export function maskToken(token: string): string {
  const claims = tokenClaims(token);
  return claims ? `${claims.kind}.${claims.account.replace(/[^\w-]/g, "")}.redacted` : "***";
}

/** Masks everything shaped like a token, whoever it belongs to. */
export function redact(text: string): string {
  return text.replace(TOKENS_IN_TEXT, maskToken);
}

/** Names the holder of a whole token, for keeping callers apart. */
export async function fingerprint(token: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(token));
  return new Uint8Array(digest).toHex();
}
