import { Script } from "node:vm";

/**
 * The pure, synchronous functions that `compute` can run, each loaded on first use. They take and
 * return plain data and typed arrays, and may be run twice.
 */
export const JOBS = {
  areas: async () => (await import("../geo/overlay.ts")).areas,
  bbox: async () => (await import("../geo/bbox.ts")).bboxOf,
  buffer: async () => (await import("../geo/buffer.ts")).buffer,
  centroids: async () => (await import("../geo/centroid.ts")).centroids,
  clip: async () => (await import("../geo/overlay.ts")).clip,
  fitForImage: async () => (await import("../map/for_image.ts")).fitForImage,
  fitForPage: async () => (await import("../map/for_page.ts")).fitForPage,
  hull: async () => (await import("../geo/hull.ts")).hull,
  nearestOnLines: async () => (await import("../geo/line.ts")).nearestOnLines,
  nearestPoints: async () => (await import("../geo/sphere.ts")).nearestPoints,
  parseData: async () => (await import("../datasets/formats/parse.ts")).parseData,
  pointsByZone: async () => (await import("../geo/contains.ts")).pointsByZone,
  simplify: async () => (await import("../geo/topology.ts")).simplify,
  sortOrder: async () => (await import("../datasets/query.ts")).sortOrder,
  union: async () => (await import("../geo/overlay.ts")).union,
};

export type JobName = keyof typeof JOBS;
export type JobFunction<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

const SLOT = "mapbox-mcp.job";
const caller = new Script(`globalThis[Symbol.for("${SLOT}")]()`);

/**
 * Runs a job on this thread, and gives `undefined` if it overruns. A script's timeout is the one
 * thing that stops busy code in Deno: terminating a worker waits for the code to yield.
 */
export async function runJob(
  name: JobName,
  args: unknown[],
  milliseconds: number,
): Promise<{ value: unknown } | undefined> {
  const job = await JOBS[name]() as (...args: unknown[]) => unknown;
  Reflect.set(globalThis, Symbol.for(SLOT), () => job(...args));
  try {
    return { value: caller.runInThisContext({ timeout: milliseconds }) };
  } catch (error) {
    if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(SLOT));
  }
}
