import {
  memorySkillFiles,
  type SkillCatalog,
  SkillsExtension,
} from "@modelcontextprotocol/server/ext/skills";
import type { Toolbox } from "../tools/toolbox.ts";
import { canFollow } from "./mentions.ts";
import embedded from "./skills.generated.json" with { type: "json" };

/** The text of each skill's files, by paths such as `mapbox-map-display/SKILL.md`. */
export const SKILL_FILES: Readonly<Record<string, string>> = embedded;

/**
 * Loads skills as an extension that any number of MCP servers can share.
 *
 * @param files By default, all five skills.
 * @throws If a skill is malformed.
 *
 * @example Serve them from a server of your own
 * ```ts
 * import { McpServer } from "@modelcontextprotocol/server";
 * import { loadSkills } from "@waypost/mapbox-mcp";
 * import assert from "node:assert/strict";
 *
 * const skills = await loadSkills();
 * new McpServer({ name: "mine", version: "1.0.0" }, { extensions: [skills] });
 * assert.equal(skills.entries.length, 5);
 * ```
 */
export function loadSkills(files: Record<string, string> = SKILL_FILES): Promise<SkillCatalog> {
  return SkillsExtension.load(memorySkillFiles(files), {
    strict: true,
    cacheHint: { ttlMs: 60 * 60 * 1000, cacheScope: "public" },
  });
}

const loaded = new WeakMap<Toolbox, Promise<SkillCatalog> | undefined>();

/** The skills that suit the enabled tools, loaded once. Undefined if there is none to serve. */
export function skillsFor(toolbox: Toolbox): Promise<SkillCatalog> | undefined {
  return loaded.getOrInsertComputed(toolbox, () => {
    const files = Map.groupBy(Object.entries(SKILL_FILES), ([path]) => path.split("/")[0])
      .values()
      .filter((skill) => toolbox.settings.skills && canFollow(skill.join(), toolbox))
      .toArray().flat();
    return files.length > 0 ? loadSkills(Object.fromEntries(files)) : undefined;
  });
}
