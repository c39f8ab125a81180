/** What happens to every request before its endpoint sees it: size, token, method and rate. */
import { type ApiName, demand, type Endpoint, failure, type Params, Refusal } from "./checks.ts";
import { details, placeRecords } from "./details.ts";
import { directions } from "./directions.ts";
import { geocoding } from "./geocoding.ts";
import { isochrone } from "./isochrone.ts";
import { matching } from "./matching.ts";
import { matrix } from "./matrix.ts";
import { optimization } from "./optimization.ts";
import { searchBox } from "./search_box.ts";
import { type StaticImage, staticImages } from "./static_images.ts";
import { tilequery } from "./tilequery.ts";
import { readToken, tokenCheck, tokenList } from "./tokens.ts";

export interface RecordedRequest {
  method: string;
  /** Still percent-encoded. */
  path: string;
  /** The query without the token, and the fields of a posted form. */
  params: Params;
  body: string;
  api?: ApiName;
  token?: string;
  /** Unset until it is answered. */
  status?: number;
  /** The client closed the socket before the answer was complete. */
  aborted: boolean;
  /** Why it was refused as malformed. */
  refusal?: string;
  image?: StaticImage;
}

export type RateLimits = Partial<Record<ApiName, [requests: number, seconds: number]>>;

const ENDPOINTS = [
  ...[...searchBox, details, placeRecords, ...geocoding],
  ...[directions, matrix, isochrone, matching, optimization],
  ...[staticImages, tilequery, tokenCheck, tokenList],
];

const DOCUMENTED_LIMITS: Required<RateLimits> = {
  search: [10, 1],
  details: [10, 1],
  places: [100, 1],
  geocoding: [1000, 60],
  directions: [300, 60],
  matrix: [60, 60],
  isochrone: [300, 60],
  matching: [300, 60],
  optimization: [300, 60],
  static: [1250, 60],
  tilequery: [600, 60],
  tokens: [100, 60],
};
const NAVIGATION = ["directions", "matrix", "isochrone", "matching", "optimization"];
const MEDIA_TYPES = { form: "application/x-www-form-urlencoded", json: "application/json" };

const endpointAt = (path: string) => ENDPOINTS.find((endpoint) => endpoint.path.test(path));

const nothingBilled = () =>
  Object.fromEntries(
    [...Object.keys(DOCUMENTED_LIMITS), "matrixElements"].map((name) => [name, 0]),
  ) as Record<ApiName | "matrixElements", number>;

export function describe(request: Request, body: string): RecordedRequest {
  const { pathname: path, searchParams } = new URL(request.url);
  const endpoint = endpointAt(path);
  const { access_token: token, ...query } = Object.fromEntries(searchParams);
  const form = new URLSearchParams(endpoint?.post === "form" ? body : "");
  const params = { ...query, ...Object.fromEntries(form) };
  return { method: request.method, path, params, body, api: endpoint?.api, token, aborted: false };
}

function checkTransport(request: Request, { post }: Endpoint) {
  const names = [...new URL(request.url).searchParams.keys()];
  demand(new Set(names).size === names.length, "A parameter is repeated");
  if (request.method === "GET") return;
  demand(request.method === "POST" && post, "Method Not Allowed", 405);
  const type = MEDIA_TYPES[post];
  demand(request.headers.get("Content-Type")?.startsWith(type), `Content-Type must be ${type}`);
  demand(post !== "form" || names.length === 1, "The options of a POST go in its body");
}

function refuse({ message, status, code = "InvalidInput" }: Refusal, api = ""): Response {
  if (status === 414) return new Response(`<html><h1>${message}</h1></html>`, { status });
  if (status === 401) return failure(status, message);
  if (NAVIGATION.includes(api)) return Response.json({ code, message }, { status: status ?? 422 });
  if (status) return failure(status, message);
  if (api === "search") {
    return Response.json({ status_code: 400, error: message, version: "1" }, { status: 400 });
  }
  return failure(api === "details" || api === "places" ? 400 : 422, message);
}

export class Gateway {
  readonly billed = nothingBilled();
  readonly #windows = new Map<string, { ends: number; used: number }>();

  constructor(readonly rateLimits: boolean | RateLimits) {}

  reset() {
    Object.assign(this.billed, nothingBilled());
    this.#windows.clear();
  }

  answer(request: Request, record: RecordedRequest): Response {
    try {
      return this.#serve(request, record);
    } catch (error) {
      const refusal = error instanceof URIError ? new Refusal("Malformed URL", 400) : error;
      if (!(refusal instanceof Refusal)) throw error;
      record.refusal = refusal.message;
      return refuse(refusal, record.api);
    }
  }

  #serve(request: Request, record: RecordedRequest): Response {
    const { method, path, params, body, token } = record;
    const realUrl = `https://api.mapbox.com${path}${new URL(request.url).search}`;
    demand(realUrl.length <= 8192, "414 Request-URI Too Large", 414);
    const endpoint = endpointAt(path);
    demand(endpoint, "Not Found", 404);
    demand(token, "Not Authorized - No Token", 401);
    if (endpoint !== tokenCheck && !readToken(token)?.valid) {
      const message = "Not Authorized - Invalid Token";
      return Response.json({ message, error_code: "INVALID_TOKEN" }, { status: 401 });
    }
    checkTransport(request, endpoint);

    const { exceeded, headers } = this.#meter(endpoint.api, record);
    if (exceeded) return Response.json({ message: "Too Many Requests" }, { status: 429, headers });

    const parts = endpoint.path.exec(path)!.slice(1);
    const bill = { requests: 1, matrixElements: 0 };
    const note = (more: object) => Object.assign(record, more);
    const answer = endpoint.answer({ method, parts, params, body, token, bill, note });
    const response = answer instanceof Response ? answer : Response.json(answer, { headers });
    if (response.ok) {
      this.billed[endpoint.api] += bill.requests;
      this.billed.matrixElements += bill.matrixElements;
    }
    return response;
  }

  /** Counts a request in the fixed window that its token's first request to this API opened. */
  #meter(api: ApiName, { path, token }: RecordedRequest) {
    const inTraffic = api === "matrix" && path.includes("driving-traffic");
    const documented = inTraffic ? [30, 60] as const : DOCUMENTED_LIMITS[api];
    const limit = this.rateLimits === true ? documented : (this.rateLimits || {})[api];
    if (!limit) return { exceeded: false };
    const [requests, seconds] = limit;
    const key = [api, inTraffic, token].join();
    if ((this.#windows.get(key)?.ends ?? 0) <= Date.now()) {
      this.#windows.set(key, { ends: Date.now() + seconds * 1000, used: 0 });
    }
    const window = this.#windows.get(key)!;
    const headers = {
      "X-Rate-Limit-Limit": String(requests),
      "X-Rate-Limit-Interval": String(seconds),
      "X-Rate-Limit-Reset": String(Math.ceil(window.ends / 1000)),
    };
    return { exceeded: ++window.used > requests, headers };
  }
}
