/** The REST APIs of Qdrant and Pinecone, as far as storing, filtering and ranking vectors. */

import assert from "node:assert/strict";
import { town } from "./fake_mapbox.ts";
import { type Json, serveJson } from "./json_server.ts";

function nearest(points: Json[], field: string, query: number[], limit: number) {
  const dot = (a: number[], b: number[]) => a.reduce((sum, value, at) => sum + value * b[at]!, 0);
  const cosine = (own: number[]) => dot(own, query) / Math.sqrt(dot(own, own) * dot(query, query));
  return points.map((point) => ({ ...point, score: cosine(point[field]) }))
    .sort((a, b) => b.score - a.score).slice(0, limit);
}

/** One collection, "places", in strict mode: a filter needs an index of the right type. */
export function startFakeQdrant() {
  let size: number | undefined;
  const points = new Map<string, Json>();
  const indexes = new Map<string, string>();

  function toTest({ key, match, range, geo_radius: circle }: Json) {
    const isFlag = typeof match?.value === "boolean";
    const needed = circle ? "geo" : range ? "float" : isFlag ? "bool" : "keyword";
    assert.equal(indexes.get(key), needed, `Index required but not found for "${key}"`);
    return ({ payload }: Json) =>
      [key.split(".").reduce((at: Json, name: string) => at?.[name], payload) ?? []].flat()
        .some((value) => {
          if (match) return (match.any ?? [match.value]).includes(value);
          if (range) return !(value < range.gte || value > range.lte);
          const { center: { lon, lat }, radius } = circle;
          return town.metres([value.lon, value.lat], [lon, lat]) <= radius;
        });
  }

  function answer(route: string, body: Json) {
    const done = { operation_id: 1, status: "completed" };
    if (route === "GET /exists") return { exists: size !== undefined };
    if (route === "PUT ") {
      assert.equal(size, undefined, "The collection already exists.");
      assert.equal(body.vectors.distance, "Cosine");
      size = body.vectors.size;
      return true;
    }
    if (size === undefined) return;
    switch (route) {
      case "PUT /index":
        indexes.set(body.field_name, body.field_schema);
        return done;
      case "PUT /points":
        for (const point of body.points) {
          assert.match(point.id, /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
          assert.equal(point.vector.length, size);
          points.set(point.id, point);
        }
        return done;
      case "POST /points/delete":
        for (const id of body.points) points.delete(id);
        return done;
      case "POST /points/query": {
        const tests = body.filter.must.map(toTest);
        const passing = [...points.values()].filter((p) => tests.every((test: Json) => test(p)));
        return {
          points: nearest(passing, "vector", body.query, body.limit).map((
            { id, score, payload },
          ) => (
            { id, version: 1, score, payload: body.with_payload ? payload : null }
          )),
        };
      }
    }
  }

  return serveJson((route, body) => {
    const result = answer(route.replace("/collections/places", ""), body);
    return result && { result, status: "ok", time: 0 };
  });
}

/** One serverless index's host. */
export function startFakePinecone() {
  const namespaces = new Map<string, Map<string, Json>>();
  const OPERATORS: Record<string, (value: Json, operand: Json) => boolean> = {
    $eq: (value, operand) => value === operand,
    $in: (value, operand) => operand.includes(value),
    $gte: (value, operand) => typeof value === "number" && value >= operand,
    $lte: (value, operand) => typeof value === "number" && value <= operand,
  };
  const passes = (metadata: Json, filter: Json): boolean =>
    Object.entries<Json>(filter).every(([field, rule]) =>
      field === "$and"
        ? rule.every((part: Json) => passes(metadata, part))
        : Object.entries(rule).every(([operator, operand]) =>
          [metadata[field]].flat().some((value) => OPERATORS[operator]!(value, operand))
        )
    );

  return serveJson((route, body) => {
    assert.match(body.namespace, /^[ -~]{1,512}$/, "A namespace must be ASCII.");
    const records = namespaces.get(body.namespace);
    switch (route) {
      case "POST /vectors/upsert":
        for (const record of body.vectors) {
          assert.match(record.id, /^[ -~]{1,512}$/, "An id must be ASCII.");
          for (const [key, value] of Object.entries(record.metadata)) {
            assert.ok(!key.startsWith("$") && (typeof value !== "object" || Array.isArray(value)));
            if (Array.isArray(value)) assert.ok(value.every((item) => typeof item === "string"));
          }
          namespaces.getOrInsert(body.namespace, new Map()).set(record.id, record);
        }
        return { upsertedCount: body.vectors.length };
      case "POST /vectors/delete":
        for (const id of body.ids) records?.delete(id);
        return records && {};
      case "POST /query": {
        const passing = [...records?.values() ?? []]
          .filter(({ metadata }) => passes(metadata, body.filter ?? {}));
        const matches = nearest(passing, "values", body.vector, body.topK).map((match) => (
          { ...match, values: [], metadata: body.includeMetadata ? match.metadata : undefined }
        ));
        return { matches, namespace: body.namespace, usage: { readUnits: 1 } };
      }
    }
  });
}
