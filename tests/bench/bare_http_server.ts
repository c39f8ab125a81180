// deno-lint-ignore-file no-console
/** The least that the SDK can do over HTTP: one tool, and no check of host or caller. */

import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";

const position = z.array(z.number()).length(2);
const schemas = {
  inputSchema: z.object({ from: position, to: position }),
  outputSchema: z.object({ distance: z.number() }),
};

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "bare", version: "1.0.0" });
  server.registerTool("distance_tool", schemas, ({ from, to }) => {
    const distance = Math.hypot(to[0] - from[0], to[1] - from[1]);
    return { content: [{ type: "text", text: `${distance}` }], structuredContent: { distance } };
  });
  return server;
});

Deno.serve({
  hostname: "127.0.0.1",
  port: 0,
  onListen: ({ port }) => console.error(`Listening on 127.0.0.1:${port}`),
}, (request) => handler.fetch(request));
