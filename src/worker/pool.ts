import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { ToolError } from "../errors.ts";
import { type JobFunction, type JobName, runJob } from "./jobs.ts";
import type { Order, Reply } from "./worker.ts";
import { Slots } from "./slots.ts";
import { fromTape, toTape } from "./tape.ts";

export interface ComputeOptions {
  /** Ends the job, or its wait for a worker. */
  signal?: AbortSignal;
  /** Names the caller, so that callers share the workers fairly. */
  owner: string;
  /** How long the job may run once it has a worker. */
  deadlineMs?: number;
}

const DEADLINE_MS = 30_000;
const IDLE_MS = 60_000;
/** A job this long may leave a large heap, which only the worker's end gives back. */
const LONG_JOB_MS = 2_000;

/** Input of so many values is tried on the main thread, for so long, before it goes to a worker. */
const INLINE_VALUES = 6_000;
const INLINE_MS = 40;

/** Beside this file, with the same extension, whether as source, transpiled or bundled. */
const ENTRY = new URL(`worker${import.meta.url.slice(-3)}`, import.meta.url);

const slots = new Slots(Math.max(3, Math.min(8, navigator.hardwareConcurrency)));
const idle = new Map<Worker, ReturnType<typeof setTimeout>>();

/** Runs a job from the table without holding up the server, however long it takes. */
export async function compute<Name extends JobName>(
  job: Name,
  args: Parameters<JobFunction<Name>>,
  { signal, owner, deadlineMs = DEADLINE_MS }: ComputeOptions,
): Promise<ReturnType<JobFunction<Name>>> {
  type Result = ReturnType<JobFunction<Name>>;
  signal?.throwIfAborted();
  const inline = isSmall(args) && await runJob(job, args, INLINE_MS);
  if (inline) return inline.value as Result;

  await slots.take(owner, signal);
  const cancelled = new Int32Array(new SharedArrayBuffer(4));
  const { promise, resolve, reject } = Promise.withResolvers<Reply>();
  const cancel = () => {
    Atomics.store(cancelled, 0, 1);
    reject(signal!.reason);
  };
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  // The caller leaves at once on cancelling, but holds the place until the worker has stopped.
  send(() => ({ job, args: toTape(args), deadlineMs, cancelled })).then(resolve, reject)
    .finally(() => slots.release(owner));

  const reply = await promise.finally(() => signal?.removeEventListener("abort", cancel));
  if ("value" in reply) return fromTape(reply.value) as Result;
  throw reply.isToolError ? new ToolError(reply.error) : new Error(reply.error);
}

async function send(prepare: () => Order): Promise<Reply> {
  // Other messages get a turn between reading a large input and packing it.
  await new Promise((resume) => setTimeout(resume));
  const worker = await hire();
  try {
    const order = prepare();
    const begun = performance.now();
    worker.postMessage(order, [order.args.numbers]);
    const [reply] = await once(worker, "message");
    if (performance.now() - begun < LONG_JOB_MS) rest(worker);
    else worker.terminate();
    return reply;
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

async function hire(): Promise<Worker> {
  const [worker, timer] = [...idle].at(-1) ?? [];
  if (worker) {
    clearTimeout(timer);
    idle.delete(worker);
    worker.ref();
    return worker;
  }
  // Node's workers, unlike the web's, can be unreferenced. They cannot start from https directly.
  const { Worker } = await import("node:worker_threads");
  const source = encodeURIComponent(`import ${JSON.stringify(ENTRY)};`);
  return new Worker(new URL(`data:text/javascript,${source}`));
}

function rest(worker: Worker): void {
  const timer = setTimeout(() => idle.delete(worker) && worker.terminate(), IDLE_MS);
  Deno.unrefTimer(timer);
  worker.unref();
  idle.set(worker, timer);
}

function isSmall(root: unknown): boolean {
  let room = INLINE_VALUES;
  const fits = (value: unknown): boolean => {
    if (typeof value === "string") return (room -= 1 + value.length / 8) > 0;
    if (ArrayBuffer.isView(value)) return (room -= value.byteLength / 8) > 0;
    if (typeof value !== "object" || value === null) return --room > 0;
    return --room > 0 && (Array.isArray(value) ? value : Object.values(value)).every(fits);
  };
  return fits(root);
}
