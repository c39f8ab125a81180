import { EARTH_RADIUS, toVector } from "../../geo/sphere.ts";
import type { Position } from "../../geo/types.ts";
import { liesIn } from "./memory.ts";
import type { Circle, Embedded, Metadata, Scored, VectorIndex } from "./vector_index.ts";

/** The part of an `Index`, from `@pinecone-database/pinecone`, that is used. */
export interface PineconeClient {
  /** Writes records. */
  upsert(request: object): Promise<unknown>;
  /** Finds records. */
  query(
    request: object,
  ): Promise<{ matches: { id: string; score?: number; metadata?: Metadata }[] }>;
  /** Deletes records. */
  deleteMany(request: object): Promise<unknown>;
}

/** The most matches that Pinecone returns with their metadata. */
const MOST_MATCHES = 1_000;
/** Pinecone's metadata is flat. Users' keys hold no "-", so these cannot clash with them. */
const AXES = ["-x", "-y", "-z"];
/** Pinecone's ids and namespaces take no other characters. */
const ascii = encodeURIComponent;

/** Keeps embeddings in a Pinecone index with the cosine metric, a namespace for each tenant. */
export function pineconeIndex(index: PineconeClient): VectorIndex {
  return {
    async upsert(tenant, documents) {
      await index.upsert({ namespace: ascii(tenant), records: documents.map(toRecord) });
    },
    async query(tenant, { vector, limit, where, near }) {
      const $and = [...where, ...near ? boxAround(near) : []].flatMap(
        ([field, condition]): object[] => {
          if (typeof condition === "boolean") return [{ [field]: { $eq: condition } }];
          if (Array.isArray(condition)) return [{ [field]: { $in: condition } }];
          return Object.entries({ $gte: condition.min, $lte: condition.max })
            .filter(([, bound]) => bound !== undefined)
            .map(([operator, bound]) => ({ [field]: { [operator]: bound } }));
        },
      );
      const request = {
        namespace: ascii(tenant),
        vector,
        includeMetadata: true,
        ...$and.length > 0 && { filter: { $and } },
      };
      // Matches in the box's corners are dropped here, so more may have to be fetched.
      for (let topK = limit;; topK = Math.min(topK * 4, MOST_MATCHES)) {
        const { matches } = await index.query({ ...request, topK });
        const found = matches.map(fromMatch).filter((document) => liesIn(document, near));
        const isAll = matches.length < topK || topK >= MOST_MATCHES;
        if (isAll || found.length >= limit) return found.slice(0, limit);
      }
    },
    async remove(tenant, ids) {
      await index.deleteMany({ namespace: ascii(tenant), ids: ids.map(ascii) }).catch((error) => {
        // A tenant has no namespace until its first document.
        if (error.name !== "PineconeNotFoundError") throw error;
      });
    },
  };
}

/** Pinecone has no distance filter. A box in space needs no care for poles or the antimeridian. */
function boxAround({ position, meters }: Circle): [string, { min: number; max: number }][] {
  const reach = meters / EARTH_RADIUS + 1e-6;
  return toVector(position).map((at, axis) => [AXES[axis]!, { min: at - reach, max: at + reach }]);
}

function toRecord({ id, vector, text, metadata, position }: Embedded): object {
  const place = position && {
    "-position": JSON.stringify(position),
    ...Object.fromEntries(toVector(position).map((at, axis) => [AXES[axis], at])),
  };
  return { id: ascii(id), values: vector, metadata: { ...metadata, ...place, "-text": text } };
}

function fromMatch(
  { id, score = 0, metadata = {} }: { id: string; score?: number; metadata?: Metadata },
): Scored {
  const { "-text": text, "-position": position } = metadata;
  return {
    id: decodeURIComponent(id),
    text: text as string,
    metadata: Object.fromEntries(Object.entries(metadata).filter(([key]) => !key.startsWith("-"))),
    ...position && { position: JSON.parse(position as string) as Position },
    score,
  };
}
