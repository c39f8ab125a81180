import { ToolError } from "../../errors.ts";
import { readArguments } from "../../tools/arguments.ts";
import { runTool } from "../../tools/run.ts";
import { portableSchema } from "../../tools/schema.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Toolbox } from "../../tools/toolbox.ts";
import type { AgentTool, ToolDefinition } from "./tool.ts";

/** The toolbox's tools. Each tenant has refs of its own, though all share the token. */
export function toolboxTools(toolbox: Toolbox): AgentTool[] {
  return toolbox.entries.map(({ toolset, listing }) => ({
    name: listing.name,
    description: listing.description,
    inputSchema: listing.inputSchema,
    tags: toolset ? ["mapbox", toolset] : ["mapbox"],
    sideEffects: !listing.annotations.readOnlyHint,
    parse: (args) => args,
    call: (args, { tenant, signal }) => toolbox.call(listing.name, args, { id: tenant, signal }),
  }));
}

/** A user's tool, run by the server's wrapper, with the toolbox's refs and Mapbox client. */
export function ownTool(definition: ToolDefinition, toolbox: () => Toolbox): AgentTool {
  const { name, description, input, toolset, sideEffects = false } = definition;
  return {
    name,
    description,
    inputSchema: portableSchema(input),
    tags: toolset ? [toolset] : [],
    sideEffects,
    parse: (args) => readArguments(input, args, () => {}),
    async call(args, call) {
      const context = await toolbox().context({ id: call.tenant, signal: call.signal });
      call.signal.throwIfAborted();
      // The wrapper turns every failure into a result, but only a ToolError is a refusal.
      let fault: { error: unknown } | undefined;
      let finished = false;
      const run: Tool["run"] = async (parsed) => {
        try {
          const answer = await definition.run(parsed, { ...context, ...call });
          finished = true;
          return answer;
        } catch (error) {
          if (!(error instanceof ToolError)) fault = { error };
          throw error;
        }
      };
      const { result } = await runTool({ ...definition, run }, args, context, false);
      if (fault) throw fault.error;
      if (finished && result.isError) throw new Error(result.content[0].text);
      return result;
    },
  };
}
