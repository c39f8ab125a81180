import { embed, type EmbeddingModel, embedMany } from "ai";
import * as z from "zod";
import { distance } from "../../geo/sphere.ts";
import { requireText } from "../checks.ts";
import { memoryIndex } from "./memory.ts";
import type {
  Circle,
  Condition,
  Scored,
  SearchDocument,
  VectorIndex,
  VectorQuery,
} from "./vector_index.ts";

/** Whose documents they are, and how to stop. */
export interface SearchScope {
  /** Tenants share no documents. */
  tenant?: string;
  /** Cancels the embedding. */
  signal?: AbortSignal;
}

/** What to find. */
export interface SearchOptions extends SearchScope {
  /** The most documents to return: 10 by default, up to 1,000. */
  limit?: number;
  /** Conditions on metadata, all of which must hold. Any that is undefined is passed over. */
  where?: Record<string, Condition | undefined>;
  /** Where documents must lie. */
  near?: Circle;
}

/** A document that was found, with its distance from `near`, if that was given. */
export type SearchHit = Scored & { meters?: number };

/** With large embeddings, more would pass Pinecone's limit on a request's size. */
const BATCH = 25;

const field = z.string().regex(/^\w+$/);
const position = z.tuple([z.number().min(-180).max(180), z.number().min(-90).max(90)]);
const values = [z.string(), z.number(), z.boolean(), z.array(z.string())] as const;
const range = z.strictObject({ min: z.number().optional(), max: z.number().optional() });

const DOCUMENTS = z.array(z.object({
  id: z.string().min(1),
  text: z.string().min(1),
  metadata: z.record(field, z.union(values)).default({}),
  position: position.optional(),
}));

const QUERY = z.object({
  text: z.string().min(1),
  limit: z.int().min(1).max(1_000).default(10),
  where: z.record(field, z.union([...values, range]).optional()).default({}),
  near: z.object({ position, meters: z.number().min(0) }).optional(),
});

/** Finds documents by meaning, among those that pass filters on metadata and distance. */
export class SemanticSearch {
  readonly #model: EmbeddingModel;
  readonly #index: VectorIndex;

  /** Takes any AI SDK embedding model, and an index, which is in memory by default. */
  constructor({ model, index = memoryIndex() }: { model: EmbeddingModel; index?: VectorIndex }) {
    this.#model = model;
    this.#index = index;
  }

  /** Embeds and stores documents. If any is malformed, none is stored. */
  async add(
    documents: SearchDocument[],
    { tenant = "default", signal }: SearchScope = {},
  ): Promise<void> {
    requireText("A tenant", tenant);
    for (const batch of batches(check(DOCUMENTS, documents))) {
      const values = batch.map(({ text }) => text);
      const { embeddings } = await embedMany({ ...this.#request("document", signal), values });
      const embedded = batch.map((document, at) => ({ ...document, vector: embeddings[at]! }));
      await this.#index.upsert(tenant, embedded);
    }
  }

  /** The documents most like a text, best first. */
  async search(text: string, options: SearchOptions = {}): Promise<SearchHit[]> {
    const { tenant = "default", signal } = options;
    requireText("A tenant", tenant);
    const { limit, near, ...query } = check(QUERY, { ...options, text });
    const where = Object.entries(query.where).flatMap(simplify);
    if (where.some(([, condition]) => Array.isArray(condition) && !condition.length)) return [];
    const { embedding } = await embed({ ...this.#request("query", signal), value: text });
    const hits = await this.#index.query(tenant, { vector: embedding, limit, where, near });
    if (!near) return hits;
    return hits.map((hit) => ({ ...hit, meters: distance(hit.position!, near.position) }));
  }

  /** Deletes documents. */
  async remove(ids: string[], { tenant = "default" }: SearchScope = {}): Promise<void> {
    requireText("A tenant", tenant);
    for (const batch of batches(ids)) await this.#index.remove(tenant, batch);
  }

  /** Cohere's models, also on Bedrock, embed a question and a document differently. */
  #request(kind: "query" | "document", abortSignal: AbortSignal | undefined) {
    const options = { inputType: `search_${kind}` };
    const providerOptions = { cohere: options, amazonBedrock: options };
    return { model: this.#model, abortSignal, providerOptions };
  }
}

/** Brings conditions down to the three kinds that every index must know. */
function simplify([field, condition]: [string, Condition | undefined]): VectorQuery["where"] {
  if (typeof condition === "string") return [[field, [condition]]];
  if (typeof condition === "number") return [[field, { min: condition, max: condition }]];
  if (typeof condition === "boolean" || Array.isArray(condition)) return [[field, condition]];
  return (condition?.min ?? condition?.max) === undefined ? [] : [[field, condition!]];
}

function check<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new RangeError(z.prettifyError({ issues: parsed.error.issues.slice(0, 5) }));
}

function* batches<T>(items: T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += BATCH) yield items.slice(start, start + BATCH);
}
