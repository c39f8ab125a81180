import assert from "node:assert/strict";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { loadSkills, SKILL_FILES } from "../../src/mod.ts";
import { connect, launch } from "../support/client.ts";
import { startFakeMapbox, TOKEN } from "../support/fake_mapbox.ts";

const EXTENSION = "io.modelcontextprotocol/skills";
const ALL = [
  "mapbox-location-grounding",
  "mapbox-map-display",
  "mapbox-reachability-analysis",
  "mapbox-search-patterns",
  "mapbox-trip-planning",
];

async function served(options) {
  await using server = await connect(options);
  const { skills } = await new SkillsClient(server.client).list();
  return skills.map(({ frontmatter }) => frontmatter.name);
}

for (const client of ["2025", "2026"] as const) {
  Deno.test(`a ${client} client reads every file of the five skills, digests verified`, async () => {
    await using server = await connect({ client });
    const reader = new SkillsClient(server.client);
    const { skills } = await reader.list();
    assert.deepEqual(skills.map(({ frontmatter }) => frontmatter.name), ALL);

    const files = {};
    for (const listed of skills) {
      const { skill } = await reader.get(listed.uri);
      for (const { uri, size } of skill.resources) {
        const { text } = await reader.read(skill, uri);
        assert.equal(new Blob([text]).size, size);
        files[uri.replace("skill://", "")] = text;
      }
    }
    assert.deepEqual(files, SKILL_FILES);
  });
}

Deno.test("skills may be cached by anyone for an hour", async () => {
  await using server = await connect();
  const { ttlMs, cacheScope } = await new SkillsClient(server.client).list();
  assert.deepEqual([ttlMs, cacheScope], [3_600_000, "public"]);
});

Deno.test("a client without the extension finds each skill among the resources", async () => {
  await using server = await connect({ client: "1.x" });
  const uris = (await server.client.listResources()).resources.map(({ uri }) => uri);
  for (const name of ALL) assert.ok(uris.includes(`skill://${name}/SKILL.md`), name);
});

Deno.test("a skill is served only when every tool that it uses is enabled", async () => {
  assert.deepEqual(
    await served({ disableTools: ["isochrone_tool"] }),
    ALL.filter((name) => name !== "mapbox-reachability-analysis"),
  );
  assert.deepEqual(
    await served({ toolsets: ["search"] }),
    ["mapbox-location-grounding", "mapbox-search-patterns"],
  );
});

Deno.test("with no skill to serve, the extension is not declared", async () => {
  const declares = async (opening) => {
    await using server = await opening;
    return EXTENSION in (server.client.getServerCapabilities().extensions ?? {});
  };
  const openings = [
    launch(),
    launch(["--disable-skills"]),
    launch([], { DISABLE_SKILLS: "true" }),
    connect({ toolsets: ["geometry"] }),
  ];
  assert.deepEqual(await Promise.all(openings.map(declares)), [true, false, false, false]);
});

Deno.test("a malformed skill fails to load", async () => {
  await assert.rejects(loadSkills({ "odd/SKILL.md": "# No front matter" }), /odd/);
});

for (const [path, text] of Object.entries(SKILL_FILES)) {
  Deno.test(`the links in ${path} lead to files of its skill`, () => {
    for (const [, link] of text.matchAll(/\]\((.+?)\)/g)) {
      assert.ok(
        new URL(link, `skill://${path}`).href.slice("skill://".length) in SKILL_FILES,
        link,
      );
    }
    if (path.endsWith("SKILL.md")) return;
    const [skill, ...rest] = path.split("/");
    assert.ok(SKILL_FILES[`${skill}/SKILL.md`].includes(`](${rest.join("/")})`), "never linked");
  });

  const examples = [...text.matchAll(/^(\w+_tool) (\{.*\})(?: → (<\w+>))?$/gm)];
  if (examples.length === 0) continue;
  Deno.test(`every example in ${path} runs, and finds something`, async () => {
    assert.equal(examples.length, text.match(/^\w+_tool \{/gm).length, "an example is misspelt");
    await using api = startFakeMapbox();
    await using server = await connect({ endpoint: api.endpoint, token: TOKEN });
    const refs = {};
    for (const [line, tool, json, name] of examples) {
      const args = JSON.parse(json.replace(/<\w+>/g, (name) => refs[name]));
      const { text, ref } = await server.call(tool, args);
      assert.doesNotMatch(text, /Warning: (Ignored|Unknown)/, line);
      if (ref) assert.ok((await server.read(ref)).features.length > 0, line);
      refs[name] = ref;
    }
    assert.deepEqual(api.refusals, []);
  });
}
