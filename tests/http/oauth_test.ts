import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { open } from "../support/client.ts";
import { makeToken, startFakeMapbox } from "../support/fake_mapbox.ts";
import { launchHttp, PING, serveInProcess } from "../support/http.ts";
import { serve } from "../support/mapbox/server.ts";

const ISSUED = makeToken("tk", "signed-in");

/** An authorization server with dynamic registration and PKCE, whose user always consents. */
function startIssuer() {
  const seen = { authorize: new URLSearchParams() };
  const routes = {
    "/.well-known/oauth-authorization-server": () =>
      Response.json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      }),
    "/register": (_url, body) => Response.json({ ...JSON.parse(body), client_id: "registered" }),
    "/authorize": ({ searchParams }) => {
      seen.authorize = searchParams;
      return Response.redirect(`${searchParams.get("redirect_uri")}?code=granted`);
    },
    "/token": (_url, body) => {
      const form = new URLSearchParams(body);
      const proof = createHash("sha256").update(form.get("code_verifier")).digest("base64url");
      return form.get("code") === "granted" && proof === seen.authorize.get("code_challenge")
        ? Response.json({ access_token: ISSUED, token_type: "Bearer", expires_in: 3600 })
        : Response.json({ error: "invalid_grant" }, { status: 400 });
    },
  };
  const { origin, close } = serve((request, body) => {
    const url = new URL(request.url);
    return routes[url.pathname]?.(url, body) ?? new Response(null, { status: 404 });
  });
  return { origin, seen, [Symbol.asyncDispose]: close };
}

/** What a host keeps during sign-in, with a `fetch` in place of the browser. */
function browser(redirectUrl: string) {
  const kept = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => void (kept.discovery = state),
    async redirectToAuthorization(url) {
      const response = await fetch(url, { redirect: "manual" });
      await response.body?.cancel();
      kept.code = new URL(response.headers.get("location")).searchParams.get("code");
    },
  };
}

Deno.test("a client that knows only the URL signs in, then calls with its new token", async () => {
  await using api = startFakeMapbox();
  await using issuer = startIssuer();
  const env = { MAPBOX_API_ENDPOINT: api.endpoint };
  await using server = await launchHttp(["--oauth-issuer", issuer.origin], env);
  const authProvider = browser(`${issuer.origin}/callback`);
  const transport = () => new StreamableHTTPClientTransport(new URL(server.url), { authProvider });

  const first = transport();
  await assert.rejects(new Client({ name: "t", version: "1" }).connect(first), UnauthorizedError);
  await first.finishAuth(authProvider.kept.code);
  assert.equal(issuer.seen.authorize.get("resource"), server.url);
  assert.match(issuer.seen.authorize.get("scope"), /tokens:read/);

  await using caller = await open(transport());
  await caller.read("mapbox://categories/fr");
  assert.deepEqual(api.requests.map(({ api, token }) => [api, token]), [
    ["tokens", ISSUED],
    ["search", ISSUED],
  ]);
});

Deno.test("behind a proxy, the challenge and the metadata name the public URL", async () => {
  const [publicUrl, issuer] = ["https://example.com/maps/mcp", "https://id.example.com"];
  await using server = serveInProcess({ publicUrl, issuer });
  const path = "/.well-known/oauth-protected-resource/maps/mcp";
  const { headers } = await server.post(PING);
  assert.ok(headers.get("www-authenticate").endsWith(`metadata="https://example.com${path}"`));
  const metadata = await (await server.fetch(new URL(path, server.url))).json();
  assert.deepEqual([metadata.resource, metadata.authorization_servers], [publicUrl, [issuer]]);
});
