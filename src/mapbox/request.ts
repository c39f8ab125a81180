import { ToolError } from "../errors.ts";
import { round } from "../format.ts";
import type { Position } from "../geo/types.ts";
import type { Api } from "./apis.ts";
import type { Cost } from "./budget.ts";

/** Below the 8,192 characters that Mapbox allows, as some of its APIs stop at about 8,100. */
export const MAX_URL_LENGTH = 8_000;

/** Lists are joined with commas. Unset values and empty lists are left out. */
export type Query = Record<
  string,
  string | number | boolean | readonly (string | number)[] | undefined
>;

/** One request to Mapbox, without the token. */
export interface ApiRequest {
  api: Api;
  /** Relative to the endpoint. Text from a caller goes through {@link pathSegment}. */
  path: string;
  /** Appended to the path, or sent in a form where `canPost` and the URL would be too long. */
  coordinates?: readonly Position[];
  canPost?: boolean;
  query?: Query;
  /** Makes the request a POST. */
  json?: unknown;
  /** One request, unless stated. */
  cost?: Cost;
}

export function pathSegment(text: string): string {
  // Encoding leaves dots alone, and a URL would resolve these two to another endpoint.
  if (/^\.{0,2}$/.test(text)) throw new ToolError(`"${text}" is not a valid id.`);
  return encodeURIComponent(text.toWellFormed());
}

export function lonLat([longitude, latitude]: Position): string {
  const wrapped = Math.abs(longitude) > 180 ? longitude - 360 * Math.sign(longitude) : longitude;
  return `${round(wrapped, 6)},${round(latitude, 6)}`;
}

/** Rounded, since a tiny number would otherwise be written with an exponent. */
function toText(value: string | number | boolean): string {
  return String(typeof value === "number" ? round(value, 6) : value);
}

export function toHttp(request: ApiRequest, endpoint: string, token: string): [URL, RequestInit] {
  const options = Object.entries(request.query ?? {})
    .map(([name, value]): [string, string] => [name, [value ?? []].flat().map(toText).join(",")])
    .filter(([, value]) => value !== "");
  const coordinates = request.coordinates?.map(lonLat).join(";");
  const locate = (path: string, query: string[][]): URL => {
    const url = new URL(path, endpoint.replace(/\/?$/, "/"));
    url.search = String(new URLSearchParams([...query, ["access_token", token]]));
    return url;
  };

  const url = locate(coordinates ? `${request.path}/${coordinates}` : request.path, options);
  if (request.json !== undefined) {
    const headers = { "content-type": "application/json" };
    return [url, { method: "POST", headers, body: JSON.stringify(request.json) }];
  }
  if (url.href.length <= MAX_URL_LENGTH) return [url, { method: "GET" }];
  if (!coordinates || !request.canPost) {
    throw new ToolError(`The request is too long for the Mapbox ${request.api} API. Send less.`);
  }
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const body = String(new URLSearchParams([["coordinates", coordinates], ...options]));
  return [locate(request.path, []), { method: "POST", headers, body }];
}
