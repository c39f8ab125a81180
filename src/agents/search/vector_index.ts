import type { Position } from "../../geo/types.ts";

/** Facts about a document that a search can filter on. */
export type Metadata = Record<string, string | number | boolean | string[]>;

/** Something to find by meaning. */
export interface SearchDocument {
  /** Adding a document replaces any with the same id. */
  id: string;
  /** What is embedded. */
  text: string;
  /** Its keys are made of letters, digits and `_`. */
  metadata?: Metadata;
  /** `[longitude, latitude]`. */
  position?: Position;
}

/** Bounds, which include their ends. */
export interface Range {
  /** The least value. */
  min?: number;
  /** The greatest value. */
  max?: number;
}

/** A value to equal, a list of which any will do, or bounds. A field that is a list must hold it. */
export type Condition = string | number | boolean | string[] | Range;

/** A circle on the Earth. */
export interface Circle {
  /** Its centre. */
  position: Position;
  /** Its radius. */
  meters: number;
}

/** What an index is asked. */
export interface VectorQuery {
  /** The embedded question. */
  vector: number[];
  /** The most documents to return. */
  limit: number;
  /** Conditions on metadata, all of which must hold. Each is a boolean, a list or bounds. */
  where: [field: string, condition: boolean | string[] | Range][];
  /** Where documents must lie. */
  near?: Circle;
}

/** A document with its embedding. */
export type Embedded = SearchDocument & { vector: number[] };

/** A document with its cosine similarity to the question. */
export type Scored = SearchDocument & { score: number };

/** Where embeddings live. Each tenant's are apart. */
export interface VectorIndex {
  /** Adds or replaces a batch of documents. */
  upsert(tenant: string, documents: Embedded[]): Promise<void>;
  /** The documents most like the question that pass its filters, best first. */
  query(tenant: string, query: VectorQuery): Promise<Scored[]>;
  /** Deletes a batch of documents. */
  remove(tenant: string, ids: string[]): Promise<void>;
}
