import assert from "node:assert/strict";
import { serverArgs } from "../support/process.ts";
import { needsShared, SHARED } from "../support/shared.ts";

Deno.test("every reference case passes, through stdio", needsShared, async () => {
  const checker = [`${SHARED}check-geometry.mjs`, `${SHARED}geometry-cases.json`];
  const args = ["run", "--allow-all", ...checker, "--", Deno.execPath(), ...serverArgs()];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  assert.match(new TextDecoder().decode(stdout), /^\d+ passed, 0 failed\n$/);
});
