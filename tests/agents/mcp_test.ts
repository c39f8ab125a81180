import assert from "node:assert/strict";
import { Agent, requireApproval, ToolRegistry } from "../../src/agents/mod.ts";
import { createHttpHandler, Toolbox } from "../../src/mod.ts";
import { serveJson } from "../support/json_server.ts";
import { cleanEnvironment, serverArgs } from "../support/process.ts";
import { call, refIn, scriptedModel, together } from "../support/scripted_model.ts";
import { statuses } from "./sample_tools.ts";

async function checkGeometry(tools: ToolRegistry) {
  const model = scriptedModel(
    call("geo_buffer_tool", { geometry: [0, 0], distance: 1 }),
    ({ last }) => call("geo_area_tool", { geometry: refIn(last) }),
    call("geo_area_tool"),
    "Done.",
  );
  const agent = new Agent({ model, tools: tools.select("mcp"), guardrails: [requireApproval()] });
  const result = await agent.run("chat", "Go.");
  assert.deepEqual(result.toolCalls.map(({ status }) => status), ["ok", "ok", "error"]);
  assert.match(model.prompts[2]!.last, /3[.,]?1[34]/);
}

Deno.test("an MCP server's tools are discovered and called over stdio", async () => {
  await using tools = new ToolRegistry();
  const server = { command: Deno.execPath(), args: serverArgs(), env: cleanEnvironment() };
  await checkGeometry(await tools.addMcp(server, { prefix: "geo_" }));
});

Deno.test("an MCP server's tools are discovered and called over HTTP, with a key", async () => {
  const key = "an-operators-key-0123456789";
  const handler = createHttpHandler(new Toolbox(), { keys: [key] });
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url, method, headers, body }) => handler.fetch(new Request(url, { method, headers, body })),
  );
  const url = `http://127.0.0.1:${server.addr.port}/mcp`;
  await using tools = new ToolRegistry();
  await assert.rejects(tools.addMcp({ url }), /401|Unauthorized/);
  const headers = { authorization: `Bearer ${key}` };
  await checkGeometry(await tools.addMcp({ url, headers }, { prefix: "geo_" }));
});

Deno.test("a stranger's tools are paged, renamed, held for approval and cut short", async () => {
  const inputSchema = { type: "object" };
  await using server = serveJson((route, { id, method, params }) => {
    if (!route.startsWith("POST")) return new Response(null, { status: 405 });
    if (id === undefined) return new Response(null, { status: 202 });
    const result = {
      initialize: {
        protocolVersion: "2025-06-18",
        capabilities: { tools: {} },
        serverInfo: { name: "files", version: "1" },
      },
      "tools/list": params?.cursor
        ? { tools: [{ name: "files.read", inputSchema, annotations: { readOnlyHint: true } }] }
        : { tools: [{ name: "files/delete", inputSchema }], nextCursor: "2" },
      "tools/call": { content: [{ type: "text", text: `${params?.name} `.repeat(10_000) }] },
    }[method as string];
    const error = { code: -32601, message: "Method not found" };
    return { jsonrpc: "2.0", id, ...result ? { result } : { error } };
  });
  await using tools = await new ToolRegistry().addMcp({ url: server.origin });
  const model = scriptedModel(together(call("files_delete"), call("files_read")));
  const result = await new Agent({ model, tools, guardrails: [requireApproval()] }).run("c", "Go.");
  assert.deepEqual([statuses(result), result.approvals[0]!.tool], [
    ["files_read ok"],
    "files_delete",
  ]);
  assert.match(result.toolCalls[0]!.text, /^files\.read .{49000,50000}\nCut short from 110000/);
});

Deno.test("a server that cannot be started, or that ends at once, is an error", async () => {
  await using tools = new ToolRegistry();
  await assert.rejects(tools.addMcp({ command: "/no/such/program" }), /ENOENT/);
  await assert.rejects(tools.addMcp({ command: Deno.execPath(), args: ["eval", ""] }), /closed/i);
});
