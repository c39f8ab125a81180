import * as z from "zod";
import type { Profile } from "../../mapbox/route.ts";
import type { Notes } from "../../travel/job.ts";

/** Arguments that the routing tools share. */

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d?:\d\d)(:\d\d)?(?:\.\d+)?\s*(Z|[+-]\d\d:?\d\d)?$/i;

/** Any ISO 8601 time, put in one of the three forms that Mapbox reads. */
export const timeArg = z.string().transform((text, context) => {
  const [, date, clock = "", seconds = ":00", zone] = TIME.exec(text.trim()) ?? [];
  const local = `${date}T${clock.padStart(5, "0")}`;
  // Date.parse takes 30 February for 2 March, so the time must survive the round trip.
  if (new Date(`${local}Z`).toJSON()?.startsWith(local)) {
    return zone ? local + seconds + zone.toUpperCase().replace(/(\d\d):?(\d\d)/, "$1:$2") : local;
  }
  const message =
    "expected a time such as 2027-01-05T09:00, which is local, or with Z or an offset";
  context.issues.push({ code: "custom", message, input: text });
  return z.NEVER;
}).optional();

/** A {@link timeArg} moved by so many seconds, to the minute, on the same clock. */
export function shiftTime(time: string, seconds: number, rounding: (n: number) => number): string {
  const [, date, clock, second = ":00", zone = ""] = TIME.exec(time)!;
  const minutes = rounding((Date.parse(`${date}T${clock}${second}Z`) / 1000 + seconds) / 60);
  return new Date(minutes * 60_000).toISOString().slice(0, 16) + zone;
}

/** Leaves out the options that Mapbox would refuse for this profile, and says so. */
export function ignoreFor(notes: Notes, profile: Profile, options: Record<string, unknown>): void {
  const given = Object.keys(options).filter((name) => String(options[name] ?? "") !== "");
  if (given.length > 0) notes.warn(`Ignored ${given.join(", ")}: not available for ${profile}.`);
}
