/** Made-up tokens, and the Tokens API. */
import { Buffer } from "node:buffer";
import * as is from "./checks.ts";
import { check, type Endpoint, failure } from "./checks.ts";

const PUBLIC_SCOPES = ["styles:tiles", "styles:read", "fonts:read", "datasets:read", "vision:read"];

/**
 * Any signature is good, except that `invalid` is refused everywhere and `noscope` may not list
 * tokens. With the default signature, a `pk` is the account's default public token.
 */
export function makeToken(kind: "pk" | "sk" | "tk", account: string, signature?: string): string {
  const payload = Buffer.from(JSON.stringify({ u: account, a: "made-up" })).toString("base64url");
  return [kind, payload, signature ?? `signed-${kind}-for-tests`].join(".");
}

/** Undefined for a malformed token. */
export function readToken(token: string) {
  const [, usage, payload = "", signature] = /^([pst]k)\.([\w-]+)\.([\w-]+)$/.exec(token) ?? [];
  const user = /"u":\s*"([^"]+)"/.exec(Buffer.from(payload, "base64url").toString())?.[1];
  if (!user) return undefined;
  const mayList = usage !== "pk" && signature !== "noscope";
  const scopes = mayList ? [...PUBLIC_SCOPES, "tokens:read"] : PUBLIC_SCOPES;
  return { usage, user, scopes, valid: signature !== "invalid" };
}

export const tokenCheck: Endpoint = {
  api: "tokens",
  path: /^\/tokens\/v2\/?$/,
  answer({ params, token }) {
    check(params, {});
    const claims = readToken(token);
    if (!claims) return { code: "TokenMalformed" };
    const { valid, ...rest } = claims;
    return { code: valid ? "TokenValid" : "TokenInvalid", token: { ...rest, authorization: "a1" } };
  },
};

export const tokenList: Endpoint = {
  api: "tokens",
  path: /^\/tokens\/v2\/([^/]+)$/,
  answer({ parts, params, token }) {
    check(params, {
      default: is.boolean,
      usage: is.oneOf("pk", "sk"),
      limit: is.integer(1, 100),
      sortby: is.oneOf("created", "modified"),
      start: is.text,
    });
    const { user, scopes } = readToken(token)!;
    if (decodeURIComponent(parts[0]!) !== user) return failure(403, "Forbidden");
    if (!scopes.includes("tokens:read")) return failure(404, "Not Found");
    const listed = (id: string, isDefault: boolean, token: string) => (
      { id, note: id, usage: "pk", default: isDefault, scopes: PUBLIC_SCOPES, token }
    );
    return [
      { id: "server", note: "server", usage: "sk", default: false, scopes },
      {
        ...listed("website", false, makeToken("pk", user, "restricted")),
        allowedUrls: ["https://example.com"],
      },
      listed("default", true, makeToken("pk", user)),
    ].filter((entry) =>
      (!params.default || params.default === String(entry.default)) &&
      (!params.usage || params.usage === entry.usage)
    ).slice(0, Number(params.limit ?? 100));
  },
};
