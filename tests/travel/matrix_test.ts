import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { doors, forbidden, range, seconds, setUp } from "./support.ts";

const rowsOf = async (t, ref) => (await t.read(ref)).features.map((row) => row.properties);

for (const [profile, size, requests] of [["driving", 50, 12], ["driving-traffic", 20, 10]]) {
  Deno.test(`${size} points by ${profile} take ${requests} requests, each cell once`, async () => {
    await using t = await setUp();
    const coordinates = doors(size);
    const { data, ref } = await t.call("matrix_tool", { coordinates, profile });
    assert.deepEqual(data.usage, { requests, matrix_elements: size * size });
    assert.deepEqual([t.api.billed.matrix, t.api.billed.matrixElements], [requests, size * size]);
    const rows = await rowsOf(t, ref);
    assert.equal(rows.length, size * size);
    for (const { source_index: from, destination_index: to, duration, distance } of rows) {
      const truth = town.travel(coordinates[from], coordinates[to], profile);
      assert.deepEqual({ duration, distance }, truth);
    }
  });
}

Deno.test("a large matrix shows its first rows and columns, and pages behind its ref", async () => {
  await using t = await setUp();
  const coordinates = doors(50);
  const { data, ref, text } = await t.call("matrix_tool", { coordinates });
  assert.ok(data.durations.length < 50);
  assert.equal(data.durations[3][5], seconds(coordinates[3], coordinates[5]));
  assert.match(text, new RegExp(`first \\d+ of 50 .*All are in ${ref}`));
  const page = await t.call("read_data_tool", { ref, offset: 2499 });
  assert.equal(page.data.rows.length, 1);
});

Deno.test("rows and columns carry the caller's names, in the order asked for", async () => {
  await using t = await setUp();
  const { station, museum, townHall } = town.landmarks;
  const { data, text } = await t.call("matrix_tool", {
    coordinates: [station.name, museum.name, townHall.name],
    sources: "2;0",
    destinations: "1-2",
  });
  assert.deepEqual(data.sources.map(({ label }) => label), [townHall.name, station.name]);
  assert.deepEqual(data.durations, [
    [seconds(townHall.position, museum.position), 0],
    [seconds(station.position, museum.position), seconds(station.position, townHall.position)],
  ]);
  assert.match(text, /^To: Clockwork Museum \| Alderford Town Hall\n/);
  assert.match(text, /\nGrand Station: [\d.]+ \| [\d.]+\n/);
});

Deno.test("one pair is answered, although the API takes no 1x1 request", async () => {
  await using t = await setUp();
  const coordinates = doors(3);
  const { data } = await t.call("matrix_tool", { coordinates, sources: "2", destinations: "0" });
  assert.deepEqual(data.durations, [[seconds(coordinates[2], coordinates[0])]]);
});

Deno.test("approaches follow their points into each tile", async () => {
  await using t = await setUp();
  const coordinates = doors(30);
  const approaches = range(30).map((i) => i === 28 ? "curb" : "").join(";");
  await t.call("matrix_tool", { coordinates, approaches });
  for (const { path, params } of t.api.requests) {
    const named = decodeURIComponent(path.split("/").at(-1)).split(";");
    assert.equal(
      params.approaches?.split(";").indexOf("curb") ?? -1,
      named.indexOf(`${coordinates[28]}`),
    );
  }
});

Deno.test("pairs with no route are null, and counted in a warning", async () => {
  await using t = await setUp();
  const coordinates = [...doors(2), town.landmarks.islet.position];
  const { data } = await t.call("matrix_tool", { coordinates });
  assert.deepEqual(data.durations[2], [null, null, 0]);
  assert.match(data.warnings[0], /4 of 9 pairs have no route/);
  assert.match(await t.fail("matrix_tool", { coordinates: coordinates.slice(1) }), /No route/);
});

Deno.test("after a failure the tiles paid for are returned, and the rest are marked", async () => {
  await using t = await setUp();
  t.api.intercept("directions-matrix", forbidden, { after: 3 });
  const { data, ref } = await t.call("matrix_tool", { coordinates: doors(30) });
  assert.equal(data.partial, true);
  assert.deepEqual(data.usage, { requests: 3, matrix_elements: t.api.billed.matrixElements });
  const { true: missing, false: fetched } = Object.groupBy(
    await rowsOf(t, ref),
    (row) => row.fetched === false,
  );
  assert.ok(missing.every(({ duration }) => duration === null));
  assert.ok(fetched.length >= t.api.billed.matrixElements);
  assert.ok(fetched.every(({ duration }) => duration !== null));
});

Deno.test("bad indexes and lists are refused before any request", async () => {
  await using t = await setUp();
  const fail = (args) => t.fail("matrix_tool", { coordinates: doors(3), ...args });
  assert.match(await fail({ sources: "0;3" }), /sources: "3" is not an index from 0 to 2/);
  assert.match(await fail({ destinations: "2-1" }), /destinations: "2-1"/);
  assert.match(await fail({ bearings: "45,90" }), /bearings: give 3 entries/);
  assert.match(await fail({ coordinates: doors(1) }), /at least 2/);
  assert.equal(t.api.requests.length, 0);
});

Deno.test("an open range of indexes runs to the last point", async () => {
  await using t = await setUp();
  const args = { coordinates: doors(5), sources: "0", destinations: "2-" };
  const { ref } = await t.call("matrix_tool", args);
  assert.deepEqual((await rowsOf(t, ref)).map((row) => row.destination_index), [2, 3, 4]);
});
