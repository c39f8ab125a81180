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
