import assert from "node:assert/strict";
import manifest from "../../deno.json" with { type: "json" };
import { CLIENTS, connect } from "../support/client.ts";
import { assertIncludes, assertWarns, testInTown } from "./in_town.ts";

const FALLBACKS = ["resource_reader_tool", "category_list_tool"];
const withFallbacks = { resourceFallback: true };

for (const client of CLIENTS) {
  testInTown(`a ${client} client lists and reads each resource`, async (mcp) => {
    const { resources } = await mcp.client.listResources();
    const { resourceTemplates } = await mcp.client.listResourceTemplates();
    assert.partialDeepStrictEqual(
      new Set([...resources.map((r) => r.uri), ...resourceTemplates.map((t) => t.uriTemplate)]),
      new Set([
        "mapbox://categories",
        "mapbox://categories/{language}",
        "mapbox://version",
        "mapbox://ref/{id}",
      ]),
    );
    assert.equal((await mcp.read("mapbox://version")).version, manifest.version);
    assert.partialDeepStrictEqual(
      await mcp.read("mapbox://categories"),
      { listItems: ["airport", "cafe", "zoo"], version: "25:fake" },
    );

    const { ref } = await mcp.call("buffer_tool", { geometry: [0, 0], distance: 1 });
    const { contents: [{ mimeType, text }] } = await mcp.client.readResource({ uri: ref });
    assert.equal(mimeType, "application/geo+json");
    assert.equal(JSON.parse(text).features[0].geometry.type, "Polygon");
    await assert.rejects(mcp.read("mapbox://nothing"));
  }, { client });
}

testInTown("the categories are fetched once for each language", async (mcp, api) => {
  for (let round = 0; round < 2; round++) {
    assert.match((await mcp.read("mapbox://categories")).attribution, /Mapbox/);
    assert.equal((await mcp.read("mapbox://categories/pt-BR")).names.gas_station, "gas station");
  }
  assert.deepEqual(api.requests.map(({ params }) => params), [{}, { language: "pt-BR" }]);
});

Deno.test("with no token, the categories are those of this release", async () => {
  await using mcp = await connect(withFallbacks);
  const { listItems } = await mcp.read("mapbox://categories");
  assert.equal(listItems.length, 482);
  assert.deepEqual((await mcp.call("category_list_tool")).data.listItems, listItems);
});

Deno.test("the two fallback tools are offered only when asked for", async () => {
  for (const [options, expected] of [[{}, []], [withFallbacks, FALLBACKS]]) {
    await using mcp = await connect(options);
    assert.deepEqual(mcp.tools.map((t) => t.name).filter((n) => FALLBACKS.includes(n)), expected);
  }
});

testInTown("category_list_tool pages through the ids", async (mcp, api) => {
  const { data, text } = await mcp.call("category_list_tool", {
    limit: 2,
    offset: 1,
    language: "de",
  });
  assert.deepEqual(data.listItems, ["bakery", "bank"]);
  assertIncludes(text, `2 of ${data.total}: bakery, bank`);
  assert.equal(api.requests[0].params.language, "de");
}, withFallbacks);

testInTown("resource_reader_tool reads what resources/read does", async (mcp) => {
  for (const uri of ["mapbox://version", "mapbox://categories", "mapbox://categories/fr"]) {
    const { data, text } = await mcp.call("resource_reader_tool", { uri });
    assert.partialDeepStrictEqual(data, { uri, mimeType: "application/json", text });
    assert.deepEqual(JSON.parse(text), await mcp.read(uri));
  }
  for (const uri of ["mapbox://nothing", "mapbox://categories/../x", "notes.txt"]) {
    assert.match(await mcp.fail("resource_reader_tool", { uri }), /There is no resource/);
  }
}, withFallbacks);

Deno.test("a large ref is read in pages that join up exactly", async () => {
  await using mcp = await connect({ ...withFallbacks, maxResultBytes: 2000 });
  const properties = { name: '😀"東'.repeat(1500) };
  const geometry = { type: "Point", coordinates: [0, 0] };
  const text = JSON.stringify({ type: "Feature", geometry, properties });
  const { ref: uri } = await mcp.call("load_data_tool", { text });
  let joined = "";
  for (let offset = 0; offset !== undefined;) {
    const page = await mcp.call("resource_reader_tool", { uri, offset });
    assert.ok(page.data.text.isWellFormed());
    joined += page.data.text;
    offset = page.data.next_offset;
    if (offset) assertWarns(page, new RegExp(`call again with offset ${offset}`));
  }
  assert.deepEqual(JSON.parse(joined), await mcp.read(uri));
});
