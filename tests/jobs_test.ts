import assert from "node:assert/strict";
import { jobFolder, JOBS } from "./support/jobs.ts";
import { setUp } from "./travel/support.ts";

const bytes = (text: string) => new Blob([text]).size;

for (const job of Object.values(JOBS)) {
  Deno.test(`${job.title}: right in 3 calls, 1,000 bytes typed and 12,000 read`, async () => {
    await using folder = await jobFolder();
    await using t = await setUp({ dataDir: folder.path });
    const spent = { calls: 0, typed: 0, read: 0 };
    const answer = await job.run(async (tool, args) => {
      const { data, text } = await t.call(tool, args);
      assert.equal(data?.partial, undefined);
      spent.calls++;
      spent.typed += bytes(tool + JSON.stringify(args));
      // A client shows the model one or the other.
      spent.read += Math.max(bytes(text), bytes(JSON.stringify(data)));
      return data;
    });
    job.check(answer, t.api);
    const { calls, typed, read } = spent;
    assert.ok(calls <= 3 && typed <= 1_000 && read <= 12_000, JSON.stringify(spent));
  });
}

Deno.test("customers keep their ids, and gain their zones", async () => {
  await using folder = await jobFolder();
  await using t = await setUp({ dataDir: folder.path });
  let last;
  await JOBS.zones.run(async (tool, args) => last = (await t.call(tool, args)).data);
  const { features } = await t.read(last.ref);
  assert.deepEqual(
    features.map(({ properties }) => [properties.id, String(properties.zones)]),
    JOBS.zones.truth.flatMap((zone, i) => zone < 0 ? [] : [[`C${i + 1}`, `Zone ${zone + 1}`]]),
  );
});
