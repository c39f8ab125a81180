/** Whatever a model is told about, in a skill, the instructions or a description, must exist. */

import assert from "node:assert/strict";
import { FLAGS } from "../../src/cli/options.ts";
import { CATEGORY_IDS } from "../../src/mapbox/categories.ts";
import { SKILL_FILES, Toolbox } from "../../src/mod.ts";
import { connect } from "../support/client.ts";

const tools = new Toolbox().list();
const COMMON_FIELDS = ["ref", "resolved", "warnings", "partial", "usage"];

/** Every word of the catalogue: names of tools, arguments, values and result fields. */
const vocabulary = new Set([
  ...JSON.stringify(tools, (key, value) => key === "description" ? undefined : value).match(/\w+/g),
  ...COMMON_FIELDS,
  ...CATEGORY_IDS,
]);

/** Open objects, whose keys the schemas leave out. */
const INSIDE_RESULTS = ["along_km", "detour_minutes"];
const baseMapOptions = JSON.stringify(tools.find(({ name }) => name === "render_map_tool"));

Deno.test("every name in a skill is a tool, argument, value, field or flag", () => {
  for (const [path, text] of Object.entries(SKILL_FILES)) {
    const prose = text.replace(/```[^]*?```/g, "");
    for (const [, name] of prose.matchAll(/`"?(\w+)(?:`|": )/g)) {
      const isKnown = vocabulary.has(name) || INSIDE_RESULTS.includes(name) ||
        baseMapOptions.includes(name);
      assert.ok(isKnown, `${path} names ${name}`);
    }
    for (const [, flag] of prose.matchAll(/`--([\w-]+)`/g)) assert.ok(flag in FLAGS, flag);
  }
});

Deno.test("every snake_case name in a description or the instructions exists", async () => {
  await using server = await connect();
  const told = JSON.stringify([server.client.getInstructions(), server.tools]);
  const names = told.match(/\b[a-z]+(_[a-z]+)+\b/g);
  assert.deepEqual([...new Set(names)].filter((name) => !vocabulary.has(name)), []);
});

Deno.test("the instructions are short, and name only tools that are enabled", async () => {
  await using whole = await connect();
  assert.ok(whole.client.getInstructions().length < 1000);
  assert.match(whole.client.getInstructions(), /render_map_tool/);

  for (const toolset of ["search", "routing", "geometry", "maps", "data"]) {
    await using server = await connect({ toolsets: [toolset] });
    const instructions = server.client.getInstructions();
    assert.match(instructions, /mapbox:\/\/ref/);
    for (const name of instructions.match(/\w+_tool/g) ?? []) {
      assert.ok(server.tools.some((tool) => tool.name === name), `${toolset} lacks ${name}`);
    }
  }
});
