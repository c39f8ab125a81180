import { Pinecone } from "@pinecone-database/pinecone";
import { QdrantClient } from "@qdrant/js-client-rest";
import assert from "node:assert/strict";
import {
  memoryIndex,
  pineconeIndex,
  qdrantIndex,
  type SearchDocument,
  type SearchOptions,
  SemanticSearch,
  transformersEmbedding,
  type VectorIndex,
} from "../../src/agents/mod.ts";
import { town } from "../support/fake_mapbox.ts";
import { embedding } from "../support/fake_models.ts";
import { startFakePinecone, startFakeQdrant } from "../support/fake_vectors.ts";

const model = transformersEmbedding((texts) =>
  Promise.resolve({ tolist: () => texts.map(embedding) })
);

const HOMES: SearchDocument[] = [
  {
    id: "cottage",
    text: "quiet garden",
    metadata: { kind: "house", beds: 2, pets: true, has: ["garden", "shed"] },
    position: town.at(300, 400),
  },
  {
    id: "Zoë's villa 🏡",
    text: "quiet garden and pool",
    metadata: { kind: "house", beds: 5, pets: false, has: ["pool"] },
    position: town.at(3000, 0),
  },
  { id: "loft", text: "quiet loft above the market", metadata: { kind: "flat", beds: 0 } },
];
const [COTTAGE, VILLA, LOFT] = HOMES.map(({ id }) => id);

async function checkIndex(t: Deno.TestContext, index: VectorIndex) {
  const search = new SemanticSearch({ model, index });
  const find = async (options: SearchOptions = {}) =>
    (await search.search("quiet garden", options)).map(({ id }) => id);

  await t.step("an empty index finds nothing and removes nothing", async () => {
    await search.remove(["cottage"]);
    assert.deepEqual(await find(), []);
  });

  await t.step("documents come back whole, best first", async () => {
    await Promise.all(HOMES.map((home) => search.add([home])));
    const hits = await search.search("quiet garden");
    assert.deepEqual(hits.map(({ score: _score, ...home }) => home), HOMES);
    assert.deepEqual(hits.map(({ score }) => score.toFixed(2)), ["1.00", "0.71", "0.32"]);
    assert.deepEqual(await find({ limit: 1 }), [COTTAGE]);
  });

  await t.step("filters on metadata", async () => {
    const cases: [SearchOptions["where"], unknown[]][] = [
      [{ kind: "flat" }, [LOFT]],
      [{ kind: ["flat", "barn"] }, [LOFT]],
      [{ kind: [] }, []],
      [{ has: "shed" }, [COTTAGE]],
      [{ pets: false }, [VILLA]],
      [{ beds: 0 }, [LOFT]],
      [{ beds: { max: 0 } }, [LOFT]],
      [{ beds: { min: 2, max: 5 }, pets: true }, [COTTAGE]],
      [{ beds: {}, kind: undefined }, [COTTAGE, VILLA, LOFT]],
    ];
    for (const [where, ids] of cases) assert.deepEqual(await find({ where }), ids);
  });

  await t.step("filters on distance, however many better matches lie just outside", async () => {
    const corners = Array.from({ length: 30 }, (_, n) => (
      { id: `corner ${n}`, text: "quiet garden", position: town.at(560 + n, 0) }
    ));
    await search.add([...corners, { ...HOMES[0]!, text: "noisy garden" }], { tenant: "crowded" });
    const near = { position: town.center, meters: 550 };
    const hits = await search.search("quiet garden", { near, limit: 2, tenant: "crowded" });
    assert.deepEqual(hits.map(({ id, meters }) => [id, Math.round(meters!)]), [[COTTAGE, 500]]);
  });

  await t.step("tenants stay apart, and an id replaces or removes only their own", async () => {
    const other = { tenant: "Société B" };
    await search.add([{ id: "loft", text: "old" }, HOMES[1]!], other);
    await search.add([{ id: "loft", text: "new" }], other);
    await search.remove([VILLA!, "cottage"], other);
    assert.deepEqual((await search.search("any", other)).map(({ text }) => text), ["new"]);
    assert.deepEqual(await find(), [COTTAGE, VILLA, LOFT]);
  });
}

Deno.test("the memory index keeps the contract", (t) => checkIndex(t, memoryIndex()));

Deno.test("Qdrant's client keeps the contract", async (t) => {
  await using api = startFakeQdrant();
  const client = new QdrantClient({ url: api.origin, checkCompatibility: false });
  await checkIndex(t, qdrantIndex(client, "places"));
});

Deno.test("Pinecone's client keeps the contract, across the antimeridian too", async (t) => {
  await using api = startFakePinecone();
  const index = pineconeIndex(new Pinecone({ apiKey: "made-up" }).index({ host: api.origin }));
  await checkIndex(t, index);

  const search = new SemanticSearch({ model, index });
  await search.add([{ id: "taveuni", text: "reef", position: [179.999, -16.8] }]);
  const near = { position: [-179.999, -16.8] as [number, number], meters: 300 };
  assert.deepEqual((await search.search("reef", { near })).map(({ id }) => id), ["taveuni"]);
});

Deno.test("malformed documents and questions are refused, and nothing is stored", async () => {
  const search = new SemanticSearch({ model });
  for (const fault of [{ position: [37, -122] }, { text: "" }, { metadata: { "a.b": 1 } }]) {
    const documents = [HOMES[0], { ...HOMES[1], ...fault }] as SearchDocument[];
    await assert.rejects(search.add(documents), new RegExp(Object.keys(fault)[0]!));
  }
  await assert.rejects(search.search("a", { limit: 1001 }), /limit/);
  await assert.rejects(search.search("a", { tenant: "" }), /tenant/);
  await assert.rejects(search.search("a", { where: { beds: { $gt: 1 } as object } }), /beds/);
  assert.deepEqual(await search.search("quiet"), []);
});
