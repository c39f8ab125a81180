/** What an endpoint is, and the rules that its requests are checked against. */
import type { Position } from "./plane.ts";

export type ApiName =
  | "search"
  | "details"
  | "places"
  | "geocoding"
  | "directions"
  | "matrix"
  | "isochrone"
  | "matching"
  | "optimization"
  | "static"
  | "tilequery"
  | "tokens";

export type Params = Record<string, string | undefined>;

export interface Call {
  method: string;
  /** The groups of the endpoint's path pattern, still percent-encoded. */
  parts: (string | undefined)[];
  /** The query without the token, or the fields of a posted form. */
  params: Params;
  body: string;
  token: string;
  /** What a success is billed: one request, unless the endpoint says otherwise. */
  bill: { requests: number; matrixElements: number };
  /** Adds to the record of this request. */
  note(details: object): void;
}

export interface Endpoint {
  api: ApiName;
  path: RegExp;
  /** What it takes by POST, if anything. */
  post?: "form" | "json";
  /** A plain object is sent as JSON with status 200. */
  answer(call: Call): object;
}

/** A malformed request. Without a status it gets the one that its API uses for bad input. */
export class Refusal extends Error {
  constructor(message: string, readonly status?: number, readonly code?: string) {
    super(message);
  }
}

export function demand(ok: unknown, message: string, status?: number, code?: string): asserts ok {
  if (!ok) throw new Refusal(message, status, code);
}

export const failure = (status: number, message: string) => Response.json({ message }, { status });

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal("Invalid JSON");
  }
}

export type Rule = (value: string) => boolean;
export type Rules = Record<string, Rule>;

export function check(params: Params, rules: Rules) {
  for (const [name, value] of Object.entries(params)) {
    demand(Object.hasOwn(rules, name), `Unknown or unsupported parameter: ${name}`);
    demand(rules[name]!(value!), `Invalid value for ${name}: ${value!.slice(0, 100)}`);
  }
}

export const matches = (pattern: RegExp): Rule => (value) => pattern.test(value);
export const oneOf = (...values: string[]): Rule => (value) => values.includes(value);
export const either = (...rules: Rule[]): Rule => (value) => rules.some((rule) => rule(value));

export const number = (min: number, max = Infinity): Rule => (value) =>
  /^-?\d+(\.\d+)?$/.test(value) && Number(value) >= min && Number(value) <= max;

export const integer = (min: number, max = Infinity): Rule => (value) =>
  !value.includes(".") && number(min, max)(value);

export const listOf = (rule: Rule, separator = ",", most = Infinity): Rule => (value) =>
  value.split(separator).length <= most && value.split(separator).every(rule);

export const tuple = (...rules: Rule[]): Rule => (value) =>
  value.split(",").length === rules.length && value.split(",").every((v, i) => rules[i]!(v));

/** One `;` slot for each coordinate, any of which may be empty. */
export const slots = (count: number, rule: Rule): Rule => (value) =>
  value.split(";").length === count && value.split(";").every((v) => v === "" || rule(v));

export const numbers = (value: string, separator = ",") => value.split(separator).map(Number);
export const rising = (values: number[]) => values.every((v, i) => i === 0 || v > values[i - 1]!);

export const text = matches(/\S/);
export const boolean = oneOf("true", "false");
export const language = matches(/^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$/);
export const countries = listOf(matches(/^[a-z]{2}$/i));
export const longitude = number(-180, 180);
export const latitude = number(-90, 90);
export const position = tuple(longitude, latitude);

export const box: Rule = (value) => {
  const [west, south, east, north] = numbers(value);
  return tuple(longitude, latitude, longitude, latitude)(value) && west! < east! && south! < north!;
};

export const time: Rule = (value) =>
  /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(Z|[+-]\d\d:\d\d))?$/.test(value) && !isNaN(Date.parse(value));

export function parsePosition(value: string): Position {
  demand(position(value), `Coordinate is invalid: ${value}`);
  return numbers(value) as Position;
}
