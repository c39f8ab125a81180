let cancelled: Int32Array | undefined;

/** Has {@link checkpoint} watch a flag that another thread raises. */
export function watchFlag(flag: Int32Array): void {
  cancelled = flag;
}

/** Ends the computation if its caller has gone. Any loop that may run long should call this. */
export function checkpoint(): void {
  if (cancelled && Atomics.load(cancelled, 0)) throw new Error("The computation was cancelled.");
}
