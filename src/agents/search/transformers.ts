import type { EmbeddingModel } from "ai";

/** A `feature-extraction` pipeline of Transformers.js. */
export type FeatureExtractor = (
  texts: string[],
  options: { pooling: "mean" | "cls"; normalize: boolean },
) => Promise<{ tolist(): unknown[] }>;

/** Makes an AI SDK embedding model of a local one. The model's card says which pooling it needs. */
export function transformersEmbedding(
  extractor: FeatureExtractor,
  pooling: "mean" | "cls" = "mean",
): EmbeddingModel {
  return {
    specificationVersion: "v4",
    provider: "transformers.js",
    modelId: "local",
    maxEmbeddingsPerCall: 32,
    supportsParallelCalls: false,
    async doEmbed({ values }: { values: string[] }) {
      const tensor = await extractor(values, { pooling, normalize: true });
      return { embeddings: tensor.tolist() as number[][], warnings: [] };
    },
  };
}
