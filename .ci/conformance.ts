// deno-lint-ignore-file no-console
/**
 * Runs the official conformance suite and Inspector's checks against real servers in the sandbox.
 * Both come through `npx`, which must be that of Node 22 or later.
 */

import { startFakeMapbox, TOKEN } from "../tests/support/fake_mapbox.ts";
import { launchHttp } from "../tests/support/http.ts";
import { cleanEnvironment, ROOT, serverArgs } from "../tests/support/process.ts";

const SUITE = "@modelcontextprotocol/conformance@0.2.0-alpha.12";
const INSPECTOR = "@modelcontextprotocol/inspector@2.19.0";
const BASELINE = `${ROOT}.ci/conformance_baseline.yml`;

/** The others need the suite's own example tools, or features that this server does not offer. */
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "resources-list",
  "prompts-list",
  "dns-rebinding-protection",
  "caching",
  "http-header-validation",
  "sep-2164-resource-not-found",
  "sep-2640-skills-enumeration",
  "sep-2640-skills-manifest",
  "sep-2640-skills-directory",
  "server-stateless",
];

/** Each check's name, and its arguments to `npx`. */
function checksOf(url: string, env: Record<string, string>): [string, string[]][] {
  const variables = Object.entries(env).flatMap((variable) => ["-e", variable.join("=")]);
  const targets = { stdio: [Deno.execPath(), ...serverArgs(), "--", ...variables], HTTP: [url] };
  const methods = [["skills/list", "--verify", "--require-digests"], ["tools/list", "--strict"]];
  const checks = SCENARIOS.map((name): [string, string[]] => [
    name,
    [SUITE, "server", "--url", url, "--scenario", name, "--expected-failures", BASELINE],
  ]);
  for (const [transport, target] of Object.entries(targets)) {
    for (const era of ["legacy", "modern"]) {
      for (const method of methods) {
        checks.push([
          `Inspector ${method.join(" ")} (${transport}, ${era})`,
          [INSPECTOR, "--cli", ...target, "--protocol-era", era, "--method", ...method],
        ]);
      }
    }
  }
  return checks;
}

await using api = startFakeMapbox();
const env = { MAPBOX_API_ENDPOINT: api.endpoint, MAPBOX_ACCESS_TOKEN: TOKEN };
await using server = await launchHttp([], env);

const checks = checksOf(server.url, env);
let failed = 0;
for (const [name, args] of checks) {
  const options = { args: ["--yes", ...args], clearEnv: true, env: cleanEnvironment(env) };
  const { success, stdout, stderr } = await new Deno.Command("npx", options).output();
  console.log(`${name} ... ${success ? "ok" : "FAILED"}`);
  if (success) continue;
  failed++;
  for (const output of [stdout, stderr]) console.log(new TextDecoder().decode(output));
}
console.log(`conformance: ${checks.length - failed} passed, ${failed} failed`);
if (failed > 0) Deno.exitCode = 1;
