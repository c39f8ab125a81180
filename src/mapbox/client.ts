import { setTimeout as sleep } from "node:timers/promises";
import type * as z from "zod";
import { ToolError } from "../errors.ts";
import type { Settings } from "../settings.ts";
import { traceRequest } from "../tracing.ts";
import { NAME, VERSION } from "../version.ts";
import type { Api } from "./apis.ts";
import type { Budget } from "./budget.ts";
import { describeFailure, MapboxError, rateLimited, unreadable } from "./failures.ts";
import type { Pacer } from "./pacer.ts";
import { type ApiRequest, toHttp } from "./request.ts";
import { HOW_TO_GET_A_TOKEN, maskToken, tokenClaims } from "../token.ts";

const MAX_ATTEMPTS = 4;
const FIRST_BACKOFF_MS = 200;

export interface ClientOptions {
  settings: Pick<Settings, "endpoint" | "requestTimeoutMs">;
  token: string | undefined;
  /** The token's fingerprint. */
  owner: string;
  pacer: Pacer;
  budget: Budget;
  signal: AbortSignal;
}

export interface Reply {
  status: number;
  headers: Headers;
  bytes: Uint8Array;
}

/**
 * One tool call's connection to Mapbox, and the only code that holds a token or calls `fetch`.
 * Each request is budgeted, paced, retried within a deadline, and ended by cancellation.
 */
export class Mapbox {
  readonly budget: Budget;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.budget = options.budget;
  }

  get endpoint(): string {
    return this.#options.settings.endpoint;
  }

  get hasToken(): boolean {
    return Boolean(this.#options.token);
  }

  /** The account that the token claims, which only Mapbox can confirm. */
  get account(): string | undefined {
    return tokenClaims(this.#options.token ?? "")?.account;
  }

  /** The token itself, if it is of the kind that a browser may see. */
  get tokenIfPublic(): string | undefined {
    const { token = "" } = this.#options;
    return tokenClaims(token)?.kind === "pk" ? token : undefined;
  }

  /** Sends a request and reads its answer with `schema`. */
  async json<T>(request: ApiRequest, schema: z.ZodType<T>): Promise<T> {
    const reply = await this.send(request);
    const body = this.#decode(reply);
    const parsed = schema.safeParse(body);
    if (parsed.success) return parsed.data;
    // The navigation APIs report failures under HTTP 200.
    const { code, message } = Object(body);
    if (message || (code && code !== "Ok")) {
      throw describeFailure(request.api, 200, body, request.coordinates);
    }
    throw unreadable(request.api, reply.headers.get("content-type") ?? "");
  }

  /** Sends a request and returns its successful reply, unread. */
  send(request: ApiRequest): Promise<Reply> {
    const { settings, owner, pacer, signal } = this.#options;
    const cost = request.cost ?? { requests: 1 };
    return this.budget.spend(cost, async () => {
      const [url, init] = toHttp(request, settings.endpoint, this.#token());
      signal.throwIfAborted();
      await pacer.wait(owner, request.api, Math.max(1, cost.requests), signal);
      return await this.#withinDeadline(request.api, url, init);
    });
  }

  async #withinDeadline(api: Api, url: URL, init: RequestInit): Promise<Reply> {
    const { settings: { requestTimeoutMs }, signal: cancelled } = this.#options;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), requestTimeoutMs);
    const signal = AbortSignal.any([cancelled, deadline.signal]);
    try {
      return await this.#withRetries(api, url, { ...init, signal }, Date.now() + requestTimeoutMs);
    } catch (error) {
      cancelled.throwIfAborted();
      if (!deadline.signal.aborted) throw error;
      throw new MapboxError(
        `The Mapbox ${api} API did not answer within ${requestTimeoutMs / 1000} s. Try again.`,
        504,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  async #withRetries(
    api: Api,
    url: URL,
    init: RequestInit & { signal: AbortSignal },
    deadline: number,
  ): Promise<Reply> {
    for (let attempt = 1;; attempt++) {
      const reply = await this.#exchange(api, url, init);
      if (reply && reply.status < 300) return reply;

      const limited = reply?.status === 429;
      const reset = limited ? resetTime(reply.headers) : undefined;
      const failure = !reply
        ? new MapboxError(`Could not reach ${url.host}. Check the network and try again.`, 503)
        : limited
        ? rateLimited(api, reset)
        : describeFailure(api, reply.status, this.#decode(reply));
      const backoff = FIRST_BACKOFF_MS * 2 ** (attempt - 1) * (0.5 + Math.random());
      const retryAt = Math.max(reset ?? 0, Date.now()) + backoff;
      const transient = limited || failure.status >= 500;
      if (!transient || attempt === MAX_ATTEMPTS || retryAt >= deadline) throw failure;
      await sleep(retryAt - Date.now(), undefined, { signal: init.signal });
    }
  }

  /** One try. Undefined when the connection failed. */
  async #exchange(api: Api, url: URL, init: RequestInit): Promise<Reply | undefined> {
    try {
      return await traceRequest(url, init.method!, async () => {
        const response = await fetch(url, {
          ...init,
          headers: { ...init.headers, "user-agent": `${NAME}/${VERSION}` },
          // A redirect would carry the token to wherever it points.
          redirect: "manual",
        });
        const { status, headers } = response;
        this.#options.pacer.learn(this.#options.owner, api, headers);
        return { status, headers, bytes: await response.bytes() };
      });
    } catch (error) {
      init.signal?.throwIfAborted();
      if (error instanceof Deno.errors.NotCapable) {
        throw new ToolError(
          `The server may not connect to Mapbox. It needs --allow-net=${url.host}.`,
        );
      }
      // The error is dropped because it quotes the URL, token and all.
      return undefined;
    }
  }

  /** The reply's JSON, with any echo of the token masked. Undefined if it is not JSON. */
  #decode({ bytes }: Reply): unknown {
    const token = this.#token();
    try {
      return JSON.parse(new TextDecoder().decode(bytes).replaceAll(token, maskToken(token)));
    } catch {
      return undefined;
    }
  }

  #token(): string {
    const { token } = this.#options;
    if (!token) throw new ToolError(`This needs a Mapbox access token. ${HOW_TO_GET_A_TOKEN}`);
    if (!/^[\w-]+\.[\w=-]+\.[\w-]+$/.test(token)) {
      throw new ToolError(
        `The Mapbox access token is malformed: it should be three parts joined by dots. ${HOW_TO_GET_A_TOKEN}`,
      );
    }
    return token;
  }
}

/** The header holds a Unix time, not a delay. */
function resetTime(headers: Headers): number | undefined {
  return new Date(Number(headers.get("x-rate-limit-reset")) * 1000).getTime() || undefined;
}
