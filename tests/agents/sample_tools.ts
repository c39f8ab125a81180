import * as z from "zod";
import { defineTool, type ToolDefinition, ToolRegistry } from "../../src/agents/mod.ts";

type Work = (text: string, context: Parameters<ToolDefinition["run"]>[1]) => unknown;

/** A tool that takes `text`, does `work`, and answers with what that gives or else with `text`. */
export function tool(name: string, work: Work = () => {}, { sideEffects = false } = {}) {
  return defineTool({
    name,
    title: name,
    description: `Does ${name}.`,
    sideEffects,
    input: z.object({ text: z.string().default("ok") }),
    output: z.object({ said: z.string() }),
    run: async ({ text }, context) => ({ data: { said: `${await work(text, context) ?? text}` } }),
    text: ({ said }) => said,
  });
}

export const registry = (...tools: ToolDefinition[]) =>
  tools.reduce((all, one) => all.add(one), new ToolRegistry());

/** A tool with side effects, and the list of what it has booked. */
export function booking(work: Work = () => {}) {
  const booked: string[] = [];
  const book = tool("book", (text, context) => {
    booked.push(text);
    return work(text, context);
  }, { sideEffects: true });
  return { book, booked };
}

export const never = () => new Promise<never>(() => {});

/** A function whose calls all wait until there have been `count` of them. */
export function meeting(count: number) {
  const { promise, resolve } = Promise.withResolvers<void>();
  return () => {
    if (--count === 0) resolve();
    return promise;
  };
}

export const ids = ({ approvals }: { approvals: { id: string }[] }) =>
  approvals.map(({ id }) => id);

export const statuses = ({ toolCalls }: { toolCalls: { tool: string; status: string }[] }) =>
  toolCalls.map(({ tool, status }) => `${tool} ${status}`);
