import * as z from "zod";
import { round } from "../format.ts";
import type { Position } from "../geo/types.ts";
import { type Profile, PROFILES } from "../mapbox/route.ts";

/** Schemas that several tools share. Every byte of them is paid for in each conversation. */

type JsonSchema = z.core.JSONSchema.BaseSchema;

const STRING: JsonSchema = { type: "string" };
const OBJECT: JsonSchema = { type: "object" };
const NUMBER: JsonSchema = { type: "number" };
const LON_LAT: JsonSchema = { type: "object", properties: { longitude: NUMBER, latitude: NUMBER } };

function arrayOf(items: JsonSchema, depth = 1): JsonSchema {
  return depth === 0 ? items : { type: "array", items: arrayOf(items, depth - 1) };
}

/** A value that is advertised as `schema` and checked elsewhere. */
export function advertised<T = unknown>(schema: JsonSchema): z.ZodType<T, T> {
  return z.custom<T>((value) => value !== undefined).meta({ ...schema });
}

// Geometric arguments advertise their usual forms; `context.resolve` reads and checks them all.

/** One point: `{longitude, latitude}` or a string, which is a ref or, online, a place name. */
export const pointArg = advertised({ anyOf: [LON_LAT, STRING] });

/** A list of {@link pointArg}, or a ref. */
export const pointsArg = advertised({ anyOf: [arrayOf({ anyOf: [LON_LAT, STRING] }), STRING] });

/** A ref, GeoJSON, or coordinate arrays of the given depths: 1 is a position, 2 a line. */
export function geometryArg(...depths: number[]): z.ZodType<unknown> {
  return advertised({ anyOf: [STRING, OBJECT, ...depths.map((depth) => arrayOf(NUMBER, depth))] });
}

/** A ref, GeoJSON, or a list of refs, GeoJSON and coordinate arrays of the given depth. */
export function geometryListArg(depth: number): z.ZodType<unknown> {
  const item = { anyOf: [STRING, OBJECT, arrayOf(NUMBER, depth)] };
  return advertised({ anyOf: [STRING, OBJECT, arrayOf(item)] });
}

/** For tools with no namesake in `@mapbox/mcp-server`, which need no prefix. */
export const plainProfileArg = z.enum(PROFILES);

/** Advertised with the `mapbox/` prefix, as `@mapbox/mcp-server` has it, and read without it. */
export function profileArg(fallback: Profile): z.ZodType<Profile> {
  return z.enum(PROFILES.map((profile) => `mapbox/${profile}`))
    .default(`mapbox/${fallback}`)
    .transform((profile) => profile.replace("mapbox/", "") as Profile);
}

export const languageArg = z.string().optional();

export const countryArg = z.array(
  z.string().refine((code) => /^[a-z]{2}$/i.test(code), "expected a two-letter code such as US"),
).optional().describe("ISO alpha-2 codes");

export const formatArg = z.enum(["formatted_text", "json_string"]).optional();

/** Part of a result whose fields the output schema does not spell out. */
export function record<T extends object>(): z.ZodType<T, T> {
  return advertised<T>(OBJECT);
}

export interface LonLat {
  longitude: number;
  latitude: number;
}

export const lonLatOutput = advertised<LonLat>(LON_LAT);

/** Seven decimals are about a centimetre. */
export function toLonLat([longitude, latitude]: Position): LonLat {
  return { longitude: round(longitude, 7), latitude: round(latitude, 7) };
}
