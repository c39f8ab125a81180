// A worker's entry: one job at a time, and one reply to each.

import { parentPort } from "node:worker_threads";
import { ToolError } from "../errors.ts";
import { watchFlag } from "../geo/checkpoint.ts";
import { type JobName, runJob } from "./jobs.ts";
import { fromTape, type Tape, toTape } from "./tape.ts";

export interface Order {
  job: JobName;
  args: Tape;
  deadlineMs: number;
  /** Shared with the main thread, which raises it to cancel. */
  cancelled: Int32Array;
}

export type Reply = { value: Tape } | { error: string; isToolError: boolean };

parentPort!.on("message", async ({ job, args, deadlineMs, cancelled }: Order) => {
  try {
    watchFlag(cancelled);
    const done = await runJob(job, fromTape(args) as unknown[], deadlineMs);
    if (!done) {
      throw new ToolError(
        `The work was stopped at its limit of ${deadlineMs / 1000} s. Simplify or split the data.`,
      );
    }
    const value = toTape(done.value);
    parentPort!.postMessage({ value } satisfies Reply, [value.numbers]);
  } catch (error) {
    const isToolError = error instanceof ToolError;
    const reply: Reply = { error: isToolError ? error.message : String(error), isToolError };
    parentPort!.postMessage(reply);
  }
});
