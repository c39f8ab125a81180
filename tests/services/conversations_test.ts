import assert from "node:assert/strict";
import { Client } from "pg";
import { postgresStore } from "../../src/agents/mod.ts";
import { openStore } from "../agents/open_store.ts";
import { checkKill, checkStore } from "../agents/store_contract.ts";
import { startPostgres } from "../support/postgres_server.ts";
import { startRedis } from "../support/redis_server.ts";

for (const [name, start] of Object.entries({ Postgres: startPostgres, Redis: startRedis })) {
  Deno.test(`the ${name} conversation store keeps the contract`, async (t) => {
    await using server = await start();
    // Together, as when several processes start on an empty database.
    const [first, second] = await Promise.all([openStore(server.url), openStore(server.url)]);
    await using one = first, two = second;
    await checkStore(t, one, two);
    await checkKill(t, server.url);
  });
}

Deno.test("Postgres reads only the end of a long conversation, with statistics or without", async () => {
  await using server = await startPostgres();
  await using cleanup = new AsyncDisposableStack();
  const client = cleanup.adopt(new Client(server.url), (client) => client.end());
  await client.connect();
  await postgresStore(client);
  await client.query(`
    INSERT INTO agent_records (key, record)
    SELECT CASE WHEN n % 10 = 0 THEN 'long' ELSE n::text END, '{}' FROM generate_series(1, 10000) n`);

  let plan = "";
  const store = await postgresStore({
    async query(sql, values) {
      if (!values) return { rows: [] };
      plan = JSON.stringify((await client.query(`EXPLAIN ANALYZE ${sql}`, values)).rows);
      return await client.query(sql, values);
    },
  });
  for (const upkeep of ["", "ANALYZE"]) {
    await client.query(upkeep);
    await store.tail("long", 120);
    const read = Array.from(plan.matchAll(/rows=([\d.]+) loops/g), ([, rows]) => Number(rows));
    assert.equal(Math.max(...read), 120, plan);
  }
});
