import { ConfigError } from "../../errors.ts";
import { didYouMean } from "../../suggest.ts";
import { Toolbox, type ToolboxOptions } from "../../tools/toolbox.ts";
import { ownTool, toolboxTools } from "./local.ts";
import type { McpServer } from "./mcp.ts";
import { type ToolPolicy, withPolicy } from "./policy.ts";
import { type AgentTool, matches, type ToolDefinition } from "./tool.ts";

/**
 * The tools that agents choose from. Its tools share refs, so what one makes another can take.
 * Give an agent the whole registry, or a selection.
 *
 * @example Select by tag and by name
 * ```ts
 * import { ToolRegistry } from "@waypost/mapbox-mcp/agents";
 * import assert from "node:assert/strict";
 *
 * const tools = new ToolRegistry().addMapbox().select("routing", "area_tool");
 * assert.ok(tools.some(({ name }) => name === "directions_tool"));
 * ```
 */
export class ToolRegistry implements Iterable<AgentTool>, AsyncDisposable {
  readonly #tools = new Map<string, AgentTool>();
  readonly #clients: { close(): Promise<void> }[] = [];
  #toolbox: Toolbox | undefined;

  /** Adds this server's tools, in process, tagged `mapbox` and with their toolset's name. */
  addMapbox(options: ToolboxOptions = {}, policy: ToolPolicy = {}): this {
    if (this.#toolbox) throw new ConfigError("Call addMapbox once, before any tool has run.");
    this.#toolbox = new Toolbox(options);
    return this.#register(toolboxTools(this.#toolbox), policy);
  }

  /** Adds a tool of your own. */
  add(tool: ToolDefinition, policy: ToolPolicy = {}): this {
    return this.#register([ownTool(tool, () => this.#toolbox ??= new Toolbox())], policy);
  }

  /**
   * Adds another MCP server's tools, tagged `mcp`, with `prefix` before each name. Any that the
   * server does not mark read-only is taken to have side effects.
   */
  async addMcp(server: McpServer, policy: ToolPolicy & { prefix?: string } = {}): Promise<this> {
    const { connect, discoverTools } = await import("./mcp.ts");
    const client = await connect(server);
    this.#clients.push(client);
    return this.#register(await discoverTools(client, policy.prefix ?? ""), policy);
  }

  /**
   * The tools that have any of these names or tags.
   *
   * @throws {ConfigError} For a name or tag that no tool has.
   */
  select(...labels: string[]): AgentTool[] {
    const known = new Set([...this].flatMap(({ name, tags }) => [name, ...tags]));
    const unknown = labels.find((label) => !known.has(label));
    if (unknown !== undefined) {
      throw new ConfigError(`No tool has the name or tag ${unknown}.${didYouMean(unknown, known)}`);
    }
    return [...this].filter((tool) => labels.some((label) => matches(tool, label)));
  }

  /** Every tool, in the order added. */
  [Symbol.iterator](): Iterator<AgentTool> {
    return this.#tools.values();
  }

  /** Disconnects from the MCP servers, and ends those that it started. */
  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#clients.splice(0).map((client) => client.close()));
  }

  #register(tools: AgentTool[], policy: ToolPolicy): this {
    for (const tool of tools) {
      if (this.#tools.has(tool.name)) {
        throw new ConfigError(`There is already a tool named ${tool.name}.`);
      }
      this.#tools.set(tool.name, withPolicy(tool, policy));
    }
    return this;
  }
}
