/** TLS from inside the sandbox, where Node's modules cannot read what they usually do. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "../support/background.ts";
import { startReceiver } from "../support/otlp_receiver.ts";
import { runCommand } from "../support/process.ts";
import { startRedis } from "../support/redis_server.ts";

const CALL = ["call", "buffer_tool", '{"geometry": [0, 0], "distance": 1}'];

/** The paths of a new authority, and of its certificate for 127.0.0.1. */
function makeCertificates() {
  const folder = mkdtempDisposableSync(join(tmpdir(), "tls-"));
  const issue = (name: string, options = "") => {
    const args = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${name} -keyout ${name}.key ` +
      `-out ${name}.pem ${options}`;
    execFileSync("openssl", args.trim().split(" "), { cwd: folder.path, stdio: "pipe" });
  };
  issue("ca");
  issue(
    "server",
    "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
  );
  const [ca, cert, key] = ["ca.pem", "server.pem", "server.key"].map((f) => join(folder.path, f));
  return { ca, cert, key, [Symbol.dispose]: () => folder.remove() };
}

Deno.test("spans reach an HTTPS collector, if its certificate is trusted", async () => {
  using files = makeCertificates();
  const [cert, key] = [files.cert, files.key].map((path) => Deno.readTextFileSync(path));
  await using receiver = startReceiver({ cert, key });
  const cases = [
    [{ DENO_CERT: files.ca }, 1, /^$/],
    [{ OTEL_EXPORTER_OTLP_CERTIFICATE: files.ca }, 1, /^$/],
    [{ OTEL_EXPORTER_OTLP_CERTIFICATE: `${files.ca}.missing` }, 0, /Cannot read OTEL_/],
    [{}, 0, /Could not export spans: .*certificate/],
  ];
  for (const [trust, exports, said] of cases) {
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url, ...trust };
    assert.match((await runCommand(CALL, { env })).stderr, said);
    assert.equal(receiver.exports.splice(0).length, exports);
  }
});

Deno.test("refs reach a rediss:// store, if its certificate is trusted", async () => {
  using files = makeCertificates();
  const port = freePort();
  const tls = { port, "cert-file": files.cert, "key-file": files.key, "auth-clients": "no" };
  const args = Object.entries(tls).flatMap(([name, value]) => [`--tls-${name}`, `${value}`]);
  await using _redis = await startRedis({ args });
  const call = [...CALL, "--store", `rediss://127.0.0.1:${port}`];
  assert.match((await runCommand(call, { env: { DENO_CERT: files.ca } })).stdout, /mapbox:\/\/ref/);
  assert.match((await runCommand(call)).stderr, /Cannot use Redis .*certificate/);
});
