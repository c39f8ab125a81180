import * as z from "zod";
import type { Position } from "../geo/types.ts";

/** An optional field of a response. One that is null or of a surprising type counts as absent. */
export function maybe<T extends z.ZodType>(schema: T): z.ZodOptional<z.ZodCatch<z.ZodOptional<T>>> {
  return schema.optional().catch(undefined).optional();
}

/** A list in a response that may be missing. Entries that cannot be read are passed over. */
export function listOf<T>(schema: z.ZodType<T>): z.ZodType<T[]> {
  return z.array(maybe(schema)).catch([])
    .transform((items) => items.filter((item) => item !== undefined));
}

export const text = maybe(z.string().min(1));
export const number = maybe(z.number());
export const texts = maybe(z.array(z.string()).min(1));

export const position: z.ZodType<Position> = z.tuple([z.number(), z.number()], z.unknown())
  .transform(([longitude, latitude]): Position => [longitude, latitude]);
