/** What the longer examples share: Mapbox's tools, and a chat in the terminal. */

import { type Agent, type Decisions, ToolRegistry } from "@waypost/mapbox-mcp/agents";
import { env, stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

export const tools = new ToolRegistry().addMapbox({
  token: env.MAPBOX_ACCESS_TOKEN,
  endpoint: env.MAPBOX_API_ENDPOINT,
});

/** Streams the agent's answers, and asks before any call that needs approval. Ctrl-D ends it. */
export async function chat(agent: Agent): Promise<void> {
  const lines = createInterface({ input: stdin })[Symbol.asyncIterator]();
  async function ask(question: string): Promise<string | undefined> {
    stdout.write(`\n${question} `);
    return (await lines.next()).value?.trim();
  }

  async function answer(input: string | Decisions): Promise<void> {
    for await (const event of agent.stream("terminal", input)) {
      if (event.type === "text") stdout.write(event.text);
      if (event.type === "tool_result") stdout.write(`\n[${event.tool}: ${event.status}]\n`);
      if (event.type === "stop" && event.stopReason !== "done") {
        stdout.write(`\n[${event.stopReason}]`);
      }
    }
    const [waiting] = await agent.approvals("terminal");
    if (!waiting) return;
    const reply = await ask(`${waiting.reason} ${JSON.stringify(waiting.args)} Go ahead? [y/N]`);
    await answer(reply === "y" ? { approve: [waiting.id] } : { deny: [waiting.id] });
  }

  for (let line = await ask(">"); line !== undefined; line = await ask(">")) {
    if (line) await answer(line);
  }
}
