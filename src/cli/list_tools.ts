import { ConfigError } from "../errors.ts";
import { didYouMean } from "../suggest.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { columns } from "./help.ts";
import { print } from "./output.ts";

export function listTools(toolbox: Toolbox, [name]: string[], asJson: boolean): number {
  const tools = toolbox.list();
  if (name) {
    const tool = tools.find((tool) => tool.name === name);
    const hint = didYouMean(name, tools.map((tool) => tool.name));
    if (!tool) throw new ConfigError(`No tool named ${name} is enabled.${hint}`);
    print(JSON.stringify(tool, null, 2));
  } else if (asJson) {
    print(JSON.stringify(tools));
  } else {
    for (const [toolset, entries] of Map.groupBy(toolbox.entries, (entry) => entry.toolset)) {
      const rows = entries.map(({ listing }): [string, string] => [
        listing.name,
        listing.description.split(/(?<=\.) /)[0]!,
      ]);
      print(`${toolset ?? "other"}\n${columns(rows)}`);
    }
  }
  return 0;
}
