import { parseData } from "../../src/datasets/formats/parse.ts";

/** Parses text as a file's bytes would be, and unpacks the result. */
export function parse(text: string, options = {}) {
  const { features, skipped, ...rest } = parseData(new TextEncoder().encode(text), options);
  const unpack = (pieces: string[]) => pieces.flatMap((piece) => JSON.parse(piece));
  return { ...rest, features: unpack(features), skipped: unpack(skipped) };
}

/** Each feature as its properties, with its coordinates under `at`. */
export function rowsOf(text: string, options = {}) {
  return parse(text, options).features
    .map(({ properties, geometry }) => ({ ...properties, at: geometry?.coordinates ?? null }));
}
