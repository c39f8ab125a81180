import assert from "node:assert/strict";
import { ConfigError, createHttpHandler, Toolbox } from "../../src/mod.ts";
import { PING, serveInProcess } from "../support/http.ts";

const APP = "https://app.example.com";

Deno.test("only loopback's names and the listed ones pass as Host", async () => {
  const publicUrl = "https://mcp.example.com/mcp";
  await using server = serveInProcess({ anonymous: true, allowedHosts: ["Maps:80"], publicUrl });
  for (const host of ["localhost:1", "127.0.0.1", "[::1]:80", "maps:8080", "MCP.example.com"]) {
    assert.equal((await server.post(PING, { host })).status, 200, host);
  }
  for (const host of ["other.example", "localhost.other.example", "a b", ""]) {
    const { status, text } = await server.post(PING, { host });
    assert.equal(status, 403, host);
    assert.match(text, /--allowed-hosts/);
  }
});

Deno.test("a page on an unlisted origin is refused, even one on this machine", async () => {
  await using server = serveInProcess({ anonymous: true, allowedOrigins: [`${APP}/`] });
  for (const origin of ["http://localhost:3000", "null", `${APP}:8443`, `${APP}.other.example`]) {
    const { status, headers } = await server.post(PING, { origin });
    assert.deepEqual([status, headers.get("access-control-allow-origin")], [403, null], origin);
  }
  for (const origin of [APP, "http://localhost"]) {
    assert.equal((await server.post(PING, { origin })).status, 200);
  }
});

Deno.test("a listed origin gets its preflight, and can read the challenge", async () => {
  await using server = serveInProcess({ allowedOrigins: [APP] });
  const asked = "authorization, mcp-protocol-version";
  const preflight = await server.fetch(server.url, {
    method: "OPTIONS",
    headers: { origin: APP, "access-control-request-headers": asked },
  });
  assert.equal(preflight.status, 204);
  assert.equal(preflight.headers.get("access-control-allow-headers"), asked);
  const { status, headers } = await server.post(PING, { origin: APP });
  assert.deepEqual([status, headers.get("access-control-allow-origin")], [401, APP]);
  assert.match(headers.get("access-control-expose-headers"), /www-authenticate/);
});

Deno.test("health needs no bearer and no known host, and nothing else is served", async () => {
  await using server = serveInProcess();
  const get = async (path, headers = {}) =>
    (await server.fetch(new URL(path, server.url), { headers })).status;
  assert.equal(await get("/healthz", { host: "192.0.2.1:8080" }), 200);
  assert.equal(await get("/mcp"), 405);
  assert.equal(await get("/"), 404);
  assert.equal(await get("/.well-known/oauth-protected-resource/mcp"), 404);
});

Deno.test("options that would not do what they seem to are refused", () => {
  for (
    const options of [
      { allowedOrigins: ["*"] },
      { allowedOrigins: ["app.example.com"] },
      { allowedOrigins: ["localhost:3000"] },
      { allowedHosts: ["*.example.com"] },
      { allowedHosts: [APP] },
      { keys: ["short"] },
      { keys: [""] },
    ]
  ) assert.throws(() => createHttpHandler(new Toolbox(), options), ConfigError);
});
