import assert from "node:assert/strict";
import { connect } from "../support/client.ts";
import { type FakeMapboxOptions, startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";

export { pairs, range, seeded, sum } from "../support/mapbox/plane.ts";

/** The client adopts the rate that a response states, so these keep it from waiting. */
const GENEROUS = { search: [1e6, 1], matrix: [1e6, 1], directions: [1e6, 1] };

/** A client on its own fake. On disposal it checks that no request was malformed. */
export async function setUp(settings = {}, fake: FakeMapboxOptions = {}) {
  const api = startFakeMapbox({ rateLimits: GENEROUS, ...fake } as FakeMapboxOptions);
  const client = await connect({ endpoint: api.endpoint, token: TOKEN, ...settings });
  return {
    ...client,
    api,
    async [Symbol.asyncDispose]() {
      await client[Symbol.asyncDispose]();
      await api[Symbol.asyncDispose]();
      assert.deepEqual(api.refusals.map(({ refusal }) => refusal), []);
    },
  };
}

/** A failure that is not retried. */
export const forbidden = () => Response.json({ message: "Forbidden" }, { status: 403 });

/** The positions of so many of the town's addresses. */
export const doors = (count: number, first = 0) =>
  town.addresses.slice(first, first + count).map(({ position }) => position);

export const seconds = (from, to, profile?) => town.travel(from, to, profile)?.duration ?? Infinity;

export function assertNear(actual: number, expected: number, tolerance: number) {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${actual} is not within ${tolerance} of ${expected}`,
  );
}
