import assert from "node:assert/strict";
import { GENERATED } from "../.ci/generate.ts";

for (const [path, make] of Object.entries(GENERATED)) {
  Deno.test(`${path} is up to date`, async () => {
    const committed = await Deno.readTextFile(new URL(`../${path}`, import.meta.url));
    assert.ok(committed === await make(), `${path} is stale: run "deno task generate"`);
  });
}
