import { ConfigError } from "../errors.ts";

/** A timer set for longer fires at once. */
const LARGEST = 2 ** 31 - 1;
const LONGEST_ID = 200;

export function requireCounts(counts: Record<string, number>, least = 1): void {
  for (const [name, value] of Object.entries(counts)) {
    if (Number.isInteger(value) && value >= least && value <= LARGEST) continue;
    throw new ConfigError(`${name} must be a whole number, ${least} to ${LARGEST}, not ${value}.`);
  }
}

export function requireText(what: string, value: unknown, longest = LONGEST_ID): void {
  if (typeof value === "string" && value.trim() && value.length <= longest) return;
  throw new RangeError(`${what} must be text of 1 to ${longest} characters.`);
}
