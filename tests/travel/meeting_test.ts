import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertNear, doors, forbidden, pairs, range, seconds, setUp, sum } from "./support.ts";

const MODES = ["driving", "cycling", "walking"];

/** Two to five people, by car alone or by mixed modes. */
const GROUPS = range(12).map((group) =>
  doors(2 + group % 4, group * 5).map((location, i) => (
    { location, profile: MODES[group % 3 && (group + i) % 3] }
  ))
);

const tripsTo = (people, at) => people.map((p) => seconds(p.location, at, p.profile));
const SCORES = { longest: (trips) => Math.max(...trips), total: (trips) => sum(trips, Number) };

/** For each group, the score of the tool's first choice over the best score among `rivals`. */
async function ratios(t, args, rivals) {
  const results = [];
  for (const people of GROUPS) {
    const { data: { places } } = await t.call("meeting_point_tool", { people, ...args });
    const score = (at) => SCORES[args.rank_by](tripsTo(people, at));
    const positions = places.map(({ longitude, latitude }) => [longitude, latitude]);
    tripsTo(people, positions[0]).forEach((trip, i) =>
      assertNear(places[0].minutes[i], trip / 60, 0.06)
    );
    assert.ok(pairs(positions).every(([a, b]) => score(a) <= score(b)));
    results.push(score(positions[0]) / Math.min(...rivals.map(({ position }) => score(position))));
  }
  return results;
}

for (const rank_by of ["longest", "total"]) {
  Deno.test(`by ${rank_by} trip, the cafe is nearly always the best of all 151`, async () => {
    await using t = await setUp();
    const found = await ratios(t, { category: "cafe", rank_by }, town.inCategory("cafe"));
    assert.ok(found.filter((ratio) => ratio === 1).length >= 10, `${found}`);
    assert.ok(found.every((ratio) => ratio < 1.1), `${found}`);
  });

  Deno.test(`by ${rank_by} trip, a plain spot is about as good as any address`, async () => {
    await using t = await setUp();
    const found = await ratios(t, { rank_by }, town.addresses);
    assert.ok(found.every((ratio) => ratio < 1.05), `${found}`);
  });
}

Deno.test("two people far apart meet halfway along the road, not the straight line", async () => {
  await using t = await setUp();
  const { station, farTown } = town.landmarks;
  const people = [{ location: station.name, name: "Ana" }, { location: farTown.name }];
  const { data, text } = await t.call("meeting_point_tool", { people });
  const half = seconds(station.position, farTown.position) / 120;
  assertNear(data.places[0].longest_minutes, half, half * 0.02);
  assert.match(text, /Minutes are for Ana \(driving\), Drovers Hotel \(driving\)/);
});

Deno.test("a person whom no road reaches is an error", async () => {
  await using t = await setUp();
  const people = [town.center, town.landmarks.islet.position].map((location) => ({ location }));
  const message = await t.fail("meeting_point_tool", { people, category: "cafe" });
  assert.match(message, /Found no cafe that everyone can reach/);
});

Deno.test("a failure in a later round keeps the best so far", async () => {
  await using t = await setUp();
  t.api.intercept("/category/", forbidden, { after: 1 });
  const { data } = await t.call("meeting_point_tool", { people: GROUPS[3], category: "cafe" });
  assert.deepEqual([data.partial, data.compared, data.places.length], [true, 25, 3]);
});

Deno.test("a small budget ends the search early, and the result says so", async () => {
  await using t = await setUp({ maxMatrixElements: 250 });
  const { data } = await t.call("meeting_point_tool", { people: GROUPS[3], category: "cafe" });
  assert.equal(data.compared, 25);
  assert.match(data.warnings.join(), /a better place may exist/);
});
