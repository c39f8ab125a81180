import type { Toolbox } from "../tools/toolbox.ts";

/** Advice is only given where it can be followed: every tool that it names must be enabled. */
export function canFollow(advice: string, toolbox: Toolbox): boolean {
  return toolbox.has(...advice.match(/\b\w+_tool\b/g) ?? []);
}
