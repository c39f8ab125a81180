import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { FLAGS } from "../src/cli/options.ts";
import { Toolbox } from "../src/mod.ts";
import { ROOT } from "./support/process.ts";

const pages = readdirSync(`${ROOT}docs`).filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const read = (path) => readFileSync(new URL(path, `file://${ROOT}`), "utf8");
const anchorOf = (heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");

Deno.test("the README lists every page", () => {
  assert.deepEqual(pages.filter((page) => !read("README.md").includes(`(${page})`)), []);
});

for (const page of ["README.md", "CHANGELOG.md", ...pages]) {
  Deno.test(`the links, tools and flags in ${page} exist`, () => {
    const text = read(page);
    for (const [, link] of text.matchAll(/\]\((?!https?:)(\S+?)\)/g)) {
      const url = new URL(link, `file://${ROOT}${page}`);
      assert.ok(existsSync(url), link);
      if (!url.hash) continue;
      const anchors = Array.from(read(url).matchAll(/^#+ (.*)/gm), ([, title]) => anchorOf(title));
      assert.ok(anchors.includes(url.hash.slice(1)), link);
    }

    const toolbox = new Toolbox({ resourceFallback: true });
    const examples = ["some_tool", "count_tool", "call_tool", "execute_tool"];
    const tools = (text.match(/\b[a-z]\w*_tool\b/g) ?? []).filter((n) => !examples.includes(n));
    assert.deepEqual(tools.filter((name) => !toolbox.has(name)), []);

    const commands = text.match(/^(\$ )?mapbox-mcp .*/gm) ?? [];
    const flags = commands.flatMap((line) => line.match(/(?<= --)[\w-]+/g) ?? []);
    assert.deepEqual(flags.filter((flag) => !(flag in FLAGS)), []);
  });
}
