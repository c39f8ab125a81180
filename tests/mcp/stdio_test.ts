import assert from "node:assert/strict";
import { MAX_MESSAGE_BYTES } from "../../src/mcp/limits.ts";
import { background, eventually } from "../support/background.ts";
import { CLIENTS, launch } from "../support/client.ts";
import { startFakeMapbox, TOKEN } from "../support/fake_mapbox.ts";
import { cleanEnvironment, runCommand, serverArgs } from "../support/process.ts";

const HELLO = {
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  },
};

/** The server, spoken to byte by byte. */
function raw(env = {}) {
  const options = { stdin: "piped", clearEnv: true, env: cleanEnvironment(env) };
  const server = background(Deno.execPath(), serverArgs(), options);
  const writer = server.child.stdin.getWriter();
  const replies = () => server.output.stdout.split("\n").slice(0, -1).map((l) => JSON.parse(l));
  return {
    ...server,
    write: (text) => writer.write(typeof text === "string" ? new TextEncoder().encode(text) : text),
    close: () => writer.close(),
    reply: (id) => eventually(() => replies().find((message) => message.id === id)),
  };
}

for (const client of CLIENTS) {
  Deno.test(`a ${client} client finds a place, routes to it and passes the ref on`, async () => {
    await using api = startFakeMapbox();
    const env = { MAPBOX_API_ENDPOINT: api.endpoint, MAPBOX_ACCESS_TOKEN: TOKEN };
    await using server = await launch([], env, { client });
    const place = await server.call("search_and_geocode_tool", { q: "Clockwork Museum" });
    const route = await server.call("directions_tool", {
      coordinates: ["Grand Station", `${place.ref}#1`],
    });
    const { data } = await server.call("length_tool", { coordinates: route.ref });
    assert.ok(Math.abs(data.length / route.data.routes[0].distance - 1) < 0.01);
    assert.deepEqual(api.refusals, []);
  });
}

Deno.test("the server says nothing unasked, and exits when stdin closes", async () => {
  assert.deepEqual(await runCommand([]), { code: 0, stdout: "", stderr: "" });
});

Deno.test("it exits when stdin closes in the middle of a call", async () => {
  await using api = startFakeMapbox({ latencyMs: 120_000 });
  await using server = raw({ MAPBOX_API_ENDPOINT: api.endpoint, MAPBOX_ACCESS_TOKEN: TOKEN });
  const params = { name: "search_and_geocode_tool", arguments: { q: "Lyon" } };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
  await server.write(`${JSON.stringify(HELLO)}\n${JSON.stringify(call)}\n`);
  await eventually(() => api.requests.length > 0);
  await server.close();
  assert.equal((await server.ended).code, 0);
});

Deno.test("a broken or oversized message is answered, and the next one is served", async () => {
  await using server = raw();
  await server.write(`${JSON.stringify(HELLO)}\r\n\n`);
  assert.equal((await server.reply(0)).result.protocolVersion, "2025-06-18");

  const padding = "x".repeat(MAX_MESSAGE_BYTES);
  await server.write(`{"jsonrpc":"2.0","id":1,"method":\n`);
  await server.write(`{"jsonrpc":"2.0","id":2,"method":"ping","params":{"x":"${padding}"}}\n`);
  await server.write(`{"method":"ping","params":{"id":9,"x":"${padding}"},"id":"last"}\n`);
  assert.equal((await server.reply(1)).error.code, -32700);
  assert.match((await server.reply(2)).error.message, /over the 32 MiB limit/);
  assert.match((await server.reply("last")).error.message, /over the 32 MiB limit/);

  // A character whose bytes arrive apart.
  const bytes = new TextEncoder().encode('{"jsonrpc":"2.0","id":"é","method":"ping"}\n');
  await server.write(bytes.subarray(0, 24));
  await server.write(bytes.subarray(24));
  assert.deepEqual((await server.reply("é")).result, {});
  await server.close();
});
