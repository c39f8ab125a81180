// deno-lint-ignore-file require-await
import { cosineSimilarity } from "ai";
import { distance } from "../../geo/sphere.ts";
import type { Circle, Embedded, SearchDocument, VectorIndex, VectorQuery } from "./vector_index.ts";

/** Compares the question with every document. The default. */
export function memoryIndex(): VectorIndex {
  const tenants = new Map<string, Map<string, Embedded>>();
  return {
    async upsert(tenant, documents) {
      const held = tenants.getOrInsert(tenant, new Map());
      for (const document of documents) held.set(document.id, structuredClone(document));
    },
    query: async (tenant, { vector, limit, where, near }) =>
      [...tenants.get(tenant)?.values() ?? []]
        .filter((document) => meets(document, where) && liesIn(document, near))
        .map(({ vector: own, ...rest }) => ({ ...rest, score: cosineSimilarity(own, vector) }))
        .sort((a, b) => b.score - a.score)
        .slice(0, limit),
    async remove(tenant, ids) {
      for (const id of ids) tenants.get(tenant)?.delete(id);
    },
  };
}

function meets({ metadata = {} }: SearchDocument, where: VectorQuery["where"]): boolean {
  return where.every(([field, condition]) => {
    const value = metadata[field];
    if (typeof condition === "boolean") return value === condition;
    if (Array.isArray(condition)) {
      return [value].flat().some((v) => condition.includes(v as string));
    }
    const { min = -Infinity, max = Infinity } = condition;
    return typeof value === "number" && value >= min && value <= max;
  });
}

export function liesIn({ position }: SearchDocument, circle: Circle | undefined): boolean {
  return !circle || position !== undefined && distance(position, circle.position) <= circle.meters;
}
