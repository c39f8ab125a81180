import { ConfigError } from "../errors.ts";
import { TOOLSETS } from "../settings.ts";
import { didYouMean } from "../suggest.ts";
import type { CatalogueEntry } from "./schema.ts";

/** Which of the built-in tools to offer. By default, all but the two resource fallbacks. */
export interface ToolSelection {
  /** Only these groups, plus any tools in `enableTools`. */
  toolsets?: string[];
  /** Only these tools, plus any `toolsets`. A tool that is also disabled stays on. */
  enableTools?: string[];
  /** Not these tools. */
  disableTools?: string[];
  /** Adds tools that stand in for resources, for clients that cannot read those. */
  resourceFallback?: boolean;
}

export function selectTools(
  catalogue: CatalogueEntry[],
  { toolsets, enableTools, disableTools = [], resourceFallback = false }: ToolSelection,
  warn: (message: string) => void,
): CatalogueEntry[] {
  const names = catalogue.map(({ listing }) => listing.name);
  const unknown = (given: string[] = [], known: readonly string[], what: string): string[] =>
    given.filter((name) => !known.includes(name))
      .map((name) => `Unknown ${what}: ${name}.${didYouMean(name, known)}`);

  // A typo that leaves a tool switched on is a hazard. One that leaves it off is only a surprise,
  // and real configurations list tools that no longer exist.
  const [mistake] = [
    ...unknown(toolsets, TOOLSETS, `toolset (choose from ${TOOLSETS.join(", ")})`),
    ...unknown(disableTools, names, "tool to disable"),
  ];
  if (mistake) throw new ConfigError(mistake);
  unknown(enableTools, names, "tool to enable").forEach(warn);

  const groups = toolsets ?? (enableTools ? [] : TOOLSETS);
  return catalogue.filter(({ toolset, listing: { name } }) => {
    if (enableTools?.includes(name)) return true;
    return !disableTools.includes(name) && (toolset ? groups.includes(toolset) : resourceFallback);
  });
}
