import type { Store } from "../datasets/store.ts";
import { ConfigError, ToolError } from "../errors.ts";
import { clip } from "../format.ts";
import { DEFAULT_SETTINGS, type Settings } from "../settings.ts";
import { didYouMean } from "../suggest.ts";
import generated from "./catalogue.generated.json" with { type: "json" };
import type { Caller } from "./context.ts";
import type { Outcome } from "./run.ts";
import { type CatalogueEntry, describeTool, type ToolListing } from "./schema.ts";
import { selectTools, type ToolSelection } from "./selection.ts";
import type { Tool, ToolContext, ToolResult } from "./tool.ts";

/** Settings, each with a default, and what else a {@link Toolbox} may be given. */
export interface ToolboxOptions extends Partial<Settings>, ToolSelection {
  /** The Mapbox token for callers who bring none. Offline tools work without one. */
  token?: string;
  /** Your own tools, offered after the built-in ones. */
  extraTools?: Tool[];
  /** Where refs live. Memory, by default. */
  store?: Store;
  /** Told of settings that look mistaken but do no harm. */
  onWarning?: (message: string) => void;
}

/** Listing tools needs only the generated catalogue, so their code loads with the first call. */
async function loadEngine({ token, store, extraTools = [] }: ToolboxOptions, settings: Settings) {
  const [{ CATALOGUE }, { contextFactory }, { traceTool }, wrapper] = await Promise.all([
    import("./catalogue.ts"),
    import("./context.ts"),
    import("../tracing.ts"),
    import("./run.ts"),
  ]);
  const tools = new Map([...CATALOGUE, ...extraTools].map((tool) => [tool.name, tool]));
  return { ...wrapper, traceTool, tools, contextFor: contextFactory(settings, token, store) };
}

/**
 * The enabled tools and the state that their calls share. It knows no transport: the MCP server,
 * the command line and the agent kit all call through it.
 *
 * @example Call a tool
 * ```ts
 * import { Toolbox } from "@waypost/mapbox-mcp";
 * import assert from "node:assert/strict";
 *
 * const toolbox = new Toolbox({ toolsets: ["geometry"] });
 * const result = await toolbox.call("distance_tool", { from: [0, 0], to: [1, 0] });
 * assert.equal(Math.round(Number(result.structuredContent?.distance)), 111);
 * ```
 */
export class Toolbox {
  /** The settings in force. */
  readonly settings: Settings;
  /** The enabled tools. */
  readonly entries: CatalogueEntry[];
  readonly #options: ToolboxOptions;
  #engine: ReturnType<typeof loadEngine> | undefined;

  /** @throws {ConfigError} For an unknown toolset, or an unknown tool to disable. */
  constructor(options: ToolboxOptions = {}) {
    const chosen = Object.entries(options)
      .filter(([key, value]) => key in DEFAULT_SETTINGS && value !== undefined);
    this.settings = { ...DEFAULT_SETTINGS, ...Object.fromEntries(chosen) };
    this.#options = options;
    // Without the UI, no tool may point a host to the map page.
    const catalogue = (generated as CatalogueEntry[]).map((entry) =>
      this.settings.ui ? entry : { ...entry, listing: { ...entry.listing, _meta: undefined } }
    );
    this.entries = selectTools(catalogue, options, options.onWarning ?? (() => {}));
    for (const tool of options.extraTools ?? []) {
      if (this.has(tool.name)) throw new ConfigError(`There is already a tool named ${tool.name}.`);
      this.entries.push(describeTool(tool));
    }
  }

  /** The enabled tools, as `tools/list` describes them. */
  list(): ToolListing[] {
    return this.entries.map(({ listing }) => listing);
  }

  /** Whether all of these tools are enabled. */
  has(...names: string[]): boolean {
    return names.every((name) => this.entries.some(({ listing }) => listing.name === name));
  }

  /**
   * Runs a tool. A failure is a result with `isError`.
   *
   * @throws {ToolError} If no such tool is enabled.
   * @throws The signal's reason, if the caller cancels.
   */
  async call(name: string, args: unknown, caller: Caller = {}): Promise<ToolResult> {
    return (await this.start(name, args, caller, false)).result;
  }

  /** Like {@link call}, for a caller who may be able to put a question to the user. */
  async start(name: string, args: unknown, caller: Caller, canAsk: boolean): Promise<Outcome> {
    if (!this.has(name)) {
      const hint = didYouMean(name, this.list().map((tool) => tool.name));
      throw new ToolError(`No tool named ${clip(name, 80)} is enabled.${hint}`);
    }
    const { tools, contextFor, runTool, traceTool } = await this.#load();
    const context = await contextFor(caller);
    const run = () => runTool(tools.get(name)!, args, context, canAsk && this.settings.elicitation);
    return await traceTool(name, args, caller.trace, run);
  }

  /** The result that the user's answer to a question picks. Undefined if it came too late. */
  async pick(
    ticket: string,
    index: number | undefined,
    caller: Caller,
  ): Promise<ToolResult | undefined> {
    const { pickResult, contextFor } = await this.#load();
    return await pickResult(await contextFor(caller), ticket, index);
  }

  /** A caller's connection and refs, for work that is not a tool call. */
  async context(caller: Caller = {}): Promise<ToolContext> {
    return await (await this.#load()).contextFor(caller);
  }

  #load(): ReturnType<typeof loadEngine> {
    return this.#engine ??= loadEngine(this.#options, this.settings);
  }
}
