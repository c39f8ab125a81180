import assert from "node:assert/strict";
import { runCommand } from "../support/process.ts";

/** The files that a module can load, dynamically or not, and every npm package below them. */
async function graphOf(entry: string) {
  const { stdout } = await runCommand([entry], { deno: ["info", "--json"] });
  const { modules, npmPackages } = JSON.parse(stdout);
  const loaded = new Set<string>(
    modules.map((m: Record<string, string>) => m.npmPackage ?? m.specifier),
  );
  for (const id of loaded) {
    for (const below of npmPackages[id]?.dependencies ?? []) loaded.add(below);
  }
  return [...loaded];
}

const KIT = /\/src\/agents\/|^ai@|^@ai-sdk\/|^node:sqlite/;
const USERS_CHOICE =
  /^(pg|redis)@|^@(qdrant|pinecone-database|huggingface)\/|^@ai-sdk\/(anthropic|openai|cohere|amazon)/;

Deno.test("the server loads nothing of the kit or of its dependencies", async () => {
  for (const entry of ["main.ts", "src/mod.ts"]) {
    const graph = await graphOf(entry);
    assert.ok(graph.some((id) => id.startsWith("zod@")));
    assert.deepEqual(graph.filter((id) => KIT.test(id) || USERS_CHOICE.test(id)), []);
  }
});

Deno.test("the kit forces no provider, database or vector client on its users", async () => {
  const graph = await graphOf("src/agents/mod.ts");
  assert.ok(graph.some((id) => id.startsWith("@ai-sdk/provider@")));
  assert.deepEqual(graph.filter((id) => USERS_CHOICE.test(id)), []);
});
