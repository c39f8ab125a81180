import { type generateText, jsonSchema, type LanguageModel, type ToolSet } from "ai";
import * as z from "zod";
import { ConfigError } from "../errors.ts";
import { readArguments } from "../tools/arguments.ts";
import { portableSchema } from "../tools/schema.ts";
import { requireCounts } from "./checks.ts";
import type { Guardrail } from "./guardrails/guardrail.ts";
import type { AgentTool, ToolSpec } from "./tools/tool.ts";

/** The AI SDK's settings for each model call. */
export type ModelSettings = Pick<
  Parameters<typeof generateText>[0],
  | "maxOutputTokens"
  | "temperature"
  | "topP"
  | "seed"
  | "reasoning"
  | "maxRetries"
  | "timeout"
  | "headers"
  | "providerOptions"
  | "telemetry"
>;

/** What an agent is, wherever its conversations are kept. */
export interface RoleOptions {
  /** Any AI SDK language model. */
  model: LanguageModel;
  /** Names its spans. */
  name?: string;
  /** The system prompt. */
  instructions?: string;
  /** A registry, a selection from one, other agents, or a list that mixes them. */
  tools?: Iterable<AgentTool | Specialist>;
  /** Applied in order, to this agent and to its specialists. */
  guardrails?: Guardrail[];
  /** Model calls in one turn. 20 by default. */
  maxSteps?: number;
  /** Tool calls in one turn. 50 by default. */
  maxToolCalls?: number;
  /** Earlier turns are left out, whole, to keep the prompt to so many messages. 60 by default. */
  maxMessages?: number;
  /** Temperature, time-outs, provider options and so on. */
  settings?: ModelSettings;
}

/** An agent in the form of a tool. Made by `Agent.asTool`. */
export interface Specialist extends ToolSpec {
  /** The agent that takes the task. */
  role: Role;
}

/** An agent's options, checked and with their defaults. */
export interface Role extends Required<Omit<RoleOptions, "tools">> {
  /** Its tools, by name. */
  tools: Map<string, AgentTool | Specialist>;
  /** The same, as the AI SDK offers them to a model. */
  toolSet: ToolSet;
}

export function toRole(options: RoleOptions): Role {
  const { model, name = "agent", instructions = "", guardrails = [], settings = {} } = options;
  const { maxSteps = 20, maxToolCalls = 50, maxMessages = 60 } = options;
  const limits = { maxSteps, maxToolCalls, maxMessages };
  requireCounts(limits);

  const tools: Role["tools"] = new Map();
  for (const tool of options.tools ?? []) {
    if (!/^[\w-]{1,64}$/.test(tool.name)) {
      throw new ConfigError(`A tool's name takes up to 64 of A-Z, a-z, 0-9, _ and -: ${tool.name}`);
    }
    if (tools.getOrInsert(tool.name, tool) !== tool) {
      throw new ConfigError(`There is already a tool named ${tool.name}.`);
    }
  }
  // With no `execute`, the AI SDK hands each call back, to be stored before it runs.
  const toolSet = Object.fromEntries(
    tools.values().map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema) },
    ]),
  );
  return { model, name, instructions, guardrails, settings, ...limits, tools, toolSet };
}

const TASK = z.object({
  task: z.string().trim().min(1).describe("The whole task: the specialist sees nothing else."),
  refs: z.array(z.string()).optional().describe("Refs of the places, routes or areas to work on."),
});

export function toSpecialist(role: Role, name: string, description: string): Specialist {
  return {
    name,
    description,
    inputSchema: portableSchema(TASK),
    tags: ["agent"],
    sideEffects: false,
    parse: (args) => readArguments(TASK, args, () => {}),
    role: { ...role, name },
  };
}
