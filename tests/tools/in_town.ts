/** What the tests of the online tools share: a client, the fake Mapbox, and a few assertions. */

import assert from "node:assert/strict";
import { connect } from "../support/client.ts";
import { type FakeMapbox, startFakeMapbox, TOKEN } from "../support/fake_mapbox.ts";

export type Mcp = Awaited<ReturnType<typeof connect>>;

/** A test against the fake town. It fails if the fake refuses any request as malformed. */
export function testInTown(
  name: string,
  run: (mcp: Mcp, api: FakeMapbox) => Promise<void>,
  { ignore = false, ...options }: Parameters<typeof connect>[0] & { ignore?: boolean } = {},
) {
  Deno.test(name, { ignore }, async () => {
    await using api = startFakeMapbox();
    await using mcp = await connect({ endpoint: api.endpoint, token: TOKEN, ...options });
    await run(mcp, api);
    assert.deepEqual(api.refusals.map(({ path, refusal }) => `${path}: ${refusal}`), []);
  });
}

/** A position in the form that `@mapbox/mcp-server` takes. */
export const lonLat = ([longitude, latitude]: readonly number[]) => ({ longitude, latitude });

export const namesIn = ({ features }) => features.map(({ properties }) => properties.name);

export function assertNear(actual: number, expected: number, tolerance: number) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected} ±${tolerance}`);
}

export function assertIncludes(text: string, ...parts: unknown[]) {
  for (const part of parts) assert.ok(text.includes(String(part)), `No "${part}" in:\n${text}`);
}

/** Both halves of a result carry the warning. */
export function assertWarns({ text, data }, pattern: RegExp) {
  assert.match(text, pattern);
  assert.match(data.warnings?.join("\n") ?? "", pattern);
}
