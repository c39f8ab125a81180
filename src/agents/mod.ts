/**
 * A kit for building location agents on this server's tools and any AI SDK model.
 *
 * ```ts
 * import { anthropic } from "@ai-sdk/anthropic";
 * import { Agent, ToolRegistry } from "@waypost/mapbox-mcp/agents";
 *
 * const tools = new ToolRegistry().addMapbox({ token: Deno.env.get("MAPBOX_ACCESS_TOKEN") });
 * const agent = new Agent({ model: anthropic("claude-sonnet-5"), tools });
 *
 * async function answer(user: string, message: string): Promise<string> {
 *   return (await agent.run("chat", message, { tenant: user })).text;
 * }
 * ```
 *
 * @module
 */

export { ConfigError, ToolError } from "../errors.ts";
export { Agent, type AgentOptions, type Decisions, type TurnOptions } from "./agent.ts";
export type * from "./results.ts";
export type { ModelSettings, RoleOptions, Specialist } from "./role.ts";

export type { McpServer } from "./tools/mcp.ts";
export type { RateLimit, ToolPolicy } from "./tools/policy.ts";
export { ToolRegistry } from "./tools/registry.ts";
export {
  type AgentTool,
  type CallContext,
  defineTool,
  type ToolDefinition,
  type ToolSpec,
} from "./tools/tool.ts";

export { requireApproval } from "./guardrails/approval.ts";
export {
  Blocked,
  type GuardContext,
  type GuardedCall,
  type Guardrail,
} from "./guardrails/guardrail.ts";
export { blockKeywords } from "./guardrails/keywords.ts";
export { type PiiKind, type PiiOptions, scrubPii } from "./guardrails/pii.ts";

export { memoryStore } from "./conversations/memory.ts";
export { type PostgresClient, postgresStore } from "./conversations/postgres.ts";
export { type RedisClient, redisStore } from "./conversations/redis.ts";
export { sqliteStore } from "./conversations/sqlite.ts";
export type { ConversationStore, Lease } from "./conversations/store.ts";

export { memoryIndex } from "./search/memory.ts";
export { type PineconeClient, pineconeIndex } from "./search/pinecone.ts";
export { type QdrantClient, qdrantIndex } from "./search/qdrant.ts";
export {
  type SearchHit,
  type SearchOptions,
  type SearchScope,
  SemanticSearch,
} from "./search/search.ts";
export { type FeatureExtractor, transformersEmbedding } from "./search/transformers.ts";
export type * from "./search/vector_index.ts";
