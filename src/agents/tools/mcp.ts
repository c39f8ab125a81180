import { type CallToolResult, createMCPClient, type MCPClient } from "@ai-sdk/mcp";
import { StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { clip } from "../../format.ts";
import type { Attachment, ToolResult } from "../../tools/tool.ts";
import type { AgentTool } from "./tool.ts";

/** A program to start, which inherits little of the environment, or a Streamable HTTP endpoint. */
export type McpServer =
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { url: string; headers?: Record<string, string> };

const LONGEST_RESULT = 50_000;

export function connect(server: McpServer): Promise<MCPClient> {
  const transport = "url" in server
    ? { type: "http" as const, ...server, redirect: "error" as const }
    : new StdioMCPTransport(server);
  return createMCPClient({ transport });
}

export async function discoverTools(client: MCPClient, prefix: string): Promise<AgentTool[]> {
  let page = await client.listTools();
  const listings = [...page.tools];
  while (page.nextCursor) {
    page = await client.listTools({ params: { cursor: page.nextCursor } });
    listings.push(...page.tools);
  }
  return listings.map(({ name, description = "", inputSchema, annotations }) => ({
    // MCP allows dots and slashes in a name; model providers do not.
    name: prefix + name.replace(/[^\w-]/g, "_"),
    description,
    inputSchema: { properties: {}, ...inputSchema },
    tags: ["mcp"],
    sideEffects: annotations?.readOnlyHint !== true,
    parse: (args) => args,
    call: async (args, { signal }) =>
      toResult(await client.callTool({ name, arguments: args, options: { signal } })),
  }));
}

function toResult({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  const parts = content as (Attachment | { type: "resource"; resource: { text?: string } })[];
  const whole = parts.flatMap((part) => {
    if (part.type === "resource") return part.resource.text ?? [];
    return part.type === "text" ? part.text : [];
  }).join("\n") || JSON.stringify(structuredContent ?? "No text.");
  const text = whole.length > LONGEST_RESULT
    ? `${clip(whole, LONGEST_RESULT)}\nCut short from ${whole.length} characters. Ask for less.`
    : whole;
  const attachments = parts.filter((part) =>
    part.type === "image" || part.type === "resource_link"
  );
  return {
    content: [{ type: "text", text }, ...attachments],
    structuredContent: structuredContent as ToolResult["structuredContent"],
    ...isError === true && { isError },
  };
}
