import assert from "node:assert/strict";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { CLIENTS, connect, launch } from "../support/client.ts";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";

const capabilities = { elicitation: { form: {} } };
const SPRINGFIELD = ["search_and_geocode_tool", { q: "Springfield" }] as const;
const pick = (index) => () => ({ action: "accept", content: { selectedIndex: String(index) } });

/** Has the client answer every question with `reply`, and returns the list of those asked. */
function answering(server, reply, kind = "2026") {
  const asked = [];
  const method = kind === "1.x" ? ElicitRequestSchema : "elicitation/create";
  server.client.setRequestHandler(method, ({ params }) => {
    asked.push(params);
    return reply();
  });
  return asked;
}

const on = (api, options = {}) =>
  connect({ endpoint: api.endpoint, token: TOKEN, capabilities, ...options });
const size = async (server, ref) => (await server.read(ref)).features.length;

for (const client of CLIENTS) {
  Deno.test(`a ${client} user picks a Springfield, with no second request`, async () => {
    await using api = startFakeMapbox();
    await using server = await on(api, { client });
    const asked = answering(server, pick(1), client);
    const { text, ref } = await server.call(...SPRINGFIELD);

    const labels = asked[0].requestedSchema.properties.selectedIndex.enumNames;
    assert.equal(new Set(labels).size, 3);
    assert.deepEqual(labels.map((label) => text.includes(label.split(", ")[1])), [
      false,
      true,
      false,
    ]);
    assert.equal(await size(server, ref), 1);
    assert.equal(api.requests.length, 1);
  });

  Deno.test(`a ${client} user picks among alternative routes`, async () => {
    await using api = startFakeMapbox();
    await using server = await on(api, { client });
    const coordinates = [town.center, town.landmarks.overTollBridge.position];
    const replies = [() => ({ action: "decline" }), pick(1)];
    answering(server, () => replies.shift()(), client);
    const all = await server.call("directions_tool", { coordinates, alternatives: true });
    const one = await server.call("directions_tool", { coordinates, alternatives: true });

    assert.ok(all.data.routes.length > 1);
    assert.deepEqual(one.data.routes.map((route) => route.distance), [all.data.routes[1].distance]);
    assert.equal(await size(server, one.ref), 1);
    assert.equal(api.requests.length, 2);
  });

  Deno.test(`anything but a choice from a ${client} client gives all results`, async () => {
    await using api = startFakeMapbox();
    await using server = await on(api, { client });
    const replies = [
      () => ({ action: "decline" }),
      () => ({ action: "cancel" }),
      () => ({ action: "accept" }),
      () => ({ action: "accept", content: {} }),
      pick(99),
      pick("none"),
      // In 2026 the client answers by calling again, so its own failure never reaches the server.
      ...client === "2026" ? [] : [() => Promise.reject(new Error("The form broke"))],
    ];
    for (const reply of replies) {
      const asked = answering(server, reply, client);
      assert.equal(await size(server, (await server.call(...SPRINGFIELD)).ref), 3);
      assert.equal(asked.length, 1);
    }
    assert.equal(api.requests.length, replies.length);
  });

  Deno.test(`a ${client} client that cannot show a form gets all results`, async () => {
    await using api = startFakeMapbox();
    for (const capabilities of [{}, { elicitation: { url: {} } }]) {
      await using server = await on(api, { client, capabilities });
      assert.equal(await size(server, (await server.call(...SPRINGFIELD)).ref), 3);
    }
  });
}

Deno.test("nobody is asked where there is no real doubt, or in bulk work", async () => {
  await using api = startFakeMapbox();
  await using server = await on(api);
  const asked = answering(server, pick(0));
  const many = await server.call("search_and_geocode_tool", { q: "cafe" });
  assert.ok(await size(server, many.ref) > 1);
  await server.call("search_and_geocode_tool", { q: "Springfield", proximity: town.center });
  await server.call("directions_tool", { coordinates: ["Grand Station", "Clockwork Museum"] });
  await server.call("batch_geocode_tool", { addresses: ["Springfield", "Springfield"] });
  assert.deepEqual(asked, []);
});

Deno.test("--disable-elicitation turns asking off", async () => {
  await using api = startFakeMapbox();
  const env = { MAPBOX_API_ENDPOINT: api.endpoint, MAPBOX_ACCESS_TOKEN: TOKEN };
  for (const [flags, questions] of [[[], 1], [["--disable-elicitation"], 0]]) {
    await using server = await launch(flags, env, { capabilities });
    const asked = answering(server, pick(0));
    await server.call(...SPRINGFIELD);
    assert.equal(asked.length, questions);
  }
});
