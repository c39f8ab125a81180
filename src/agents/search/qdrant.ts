import { createHash } from "node:crypto";
import type { Position } from "../../geo/types.ts";
import type { Embedded, Metadata, SearchDocument, VectorIndex } from "./vector_index.ts";

/** The part of `QdrantClient`, from `@qdrant/js-client-rest`, that is used. */
export interface QdrantClient {
  /** Looks for a collection. */
  collectionExists(collection: string): Promise<{ exists: boolean }>;
  /** Creates a collection. */
  createCollection(collection: string, request: object): Promise<unknown>;
  /** Indexes a field. */
  createPayloadIndex(collection: string, request: object): Promise<unknown>;
  /** Writes points. */
  upsert(collection: string, request: object): Promise<unknown>;
  /** Finds points. */
  query(
    collection: string,
    request: object,
  ): Promise<{ points: { score: number; payload?: Record<string, unknown> | null }[] }>;
  /** Deletes points. */
  delete(collection: string, request: object): Promise<unknown>;
}

/** Keeps embeddings in a Qdrant collection, which the first document creates. */
export function qdrantIndex(client: QdrantClient, collection: string): VectorIndex {
  let isKnown = false;
  const exists = async (): Promise<boolean> =>
    isKnown ||= (await client.collectionExists(collection)).exists;
  const indexed = new Set<string>();

  async function prepare(documents: Embedded[]): Promise<void> {
    if (!await exists()) {
      const vectors = { size: documents[0]!.vector.length, distance: "Cosine" };
      await client.createCollection(collection, { vectors }).catch(async (error) => {
        // Another writer may have got there first.
        if (!await exists()) throw error;
      });
    }
    // In strict mode, Qdrant filters only on indexed fields.
    const fields = new Map([["tenant", "keyword"], ["location", "geo"]]);
    for (
      const [field, value] of documents.flatMap(({ metadata = {} }) => Object.entries(metadata))
    ) {
      fields.set(`metadata.${field}`, schemaOf(value));
    }
    for (const [field_name, field_schema] of fields) {
      if (indexed.has(field_name)) continue;
      await client.createPayloadIndex(collection, { field_name, field_schema, wait: true });
      indexed.add(field_name);
    }
  }

  return {
    async upsert(tenant, documents) {
      await prepare(documents);
      const points = documents.map(({ vector, ...document }) => ({
        id: pointId(tenant, document.id),
        vector,
        payload: {
          ...document,
          tenant,
          location: document.position && geoPoint(document.position),
        },
      }));
      await client.upsert(collection, { points, wait: true });
    },
    async query(tenant, { vector, limit, where, near }) {
      if (!await exists()) return [];
      const must: object[] = where.map(([field, condition]) => {
        const key = `metadata.${field}`;
        if (typeof condition === "boolean") return { key, match: { value: condition } };
        if (Array.isArray(condition)) return { key, match: { any: condition } };
        return { key, range: { gte: condition.min, lte: condition.max } };
      });
      must.push({ key: "tenant", match: { value: tenant } });
      if (near) {
        const geo_radius = { center: geoPoint(near.position), radius: near.meters };
        must.push({ key: "location", geo_radius });
      }
      const request = { query: vector, filter: { must }, limit, with_payload: true };
      return (await client.query(collection, request)).points.map(({ payload, score }) => {
        const { tenant: _tenant, location: _location, ...document } = payload!;
        return { ...document as unknown as SearchDocument, score };
      });
    },
    async remove(tenant, ids) {
      if (!await exists()) return;
      await client.delete(collection, { points: ids.map((id) => pointId(tenant, id)), wait: true });
    },
  };
}

/** Qdrant's ids are numbers or UUIDs. */
function pointId(tenant: string, id: string): string {
  return createHash("sha256").update(JSON.stringify([tenant, id])).digest("hex")
    .replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

function geoPoint([lon, lat]: Position): object {
  return { lon, lat };
}

function schemaOf(value: Metadata[string]): string {
  return typeof value === "number" ? "float" : typeof value === "boolean" ? "bool" : "keyword";
}
