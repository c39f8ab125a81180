/** Keeps other people's web pages from calling a server that their visitor can reach. */

import { localhostAllowedHostnames } from "@modelcontextprotocol/server";
import { ConfigError } from "../../errors.ts";
import { quote } from "../../format.ts";
import type { HttpOptions } from "./options.ts";
import { Refusal } from "./refusal.ts";

export class Origins {
  readonly #hosts: string[];
  readonly #origins: string[];

  constructor({ allowedHosts = [], allowedOrigins = [], publicUrl }: HttpOptions) {
    const own = publicUrl ? [publicUrl] : [];
    const named = allowedHosts.map((host) => parse(host, `http://${host}`, "mcp.example.com"));
    this.#origins = [...allowedOrigins, ...own]
      .map((origin) => parse(origin, origin, "https://app.example.com").origin);
    this.#hosts = [
      ...localhostAllowedHostnames(),
      ...[...named, ...own.map((url) => new URL(url))].map(({ hostname }) => hostname),
    ];
  }

  /** Refuses a foreign Host or Origin. */
  check({ url, headers }: Request): void {
    const host = URL.parse(`http://${headers.get("host") ?? new URL(url).host}`);
    if (!host || !this.#hosts.includes(host.hostname)) {
      throw new Refusal(403, `The host ${quote(host?.hostname)} is not among --allowed-hosts.`);
    }
    const origin = headers.get("origin");
    if (origin === null || this.#origins.includes(origin) || origin === host.origin) return;
    throw new Refusal(403, `The origin ${quote(origin)} is not among --allowed-origins.`);
  }

  /** Lets a page on the list read the response. */
  share({ method, headers: asked }: Request, response: Response): Response {
    const origin = asked.get("origin");
    if (origin === null || !this.#origins.includes(origin)) return response;
    const { headers } = response;
    headers.set("access-control-allow-origin", origin);
    headers.set("access-control-expose-headers", "www-authenticate, retry-after");
    headers.append("vary", "origin");
    if (method === "OPTIONS") {
      headers.set("access-control-allow-methods", "GET, POST, DELETE");
      headers.set(
        "access-control-allow-headers",
        asked.get("access-control-request-headers") ?? "",
      );
      headers.set("access-control-max-age", "600");
    }
    return response;
  }
}

function parse(given: string, address: string, example: string): URL {
  const url = URL.parse(address);
  if (url && /^https?:$/.test(url.protocol) && !/\*|\/\/.*\/\//.test(address)) return url;
  throw new ConfigError(`${quote(given)} cannot be allowed: name each one in the form ${example}.`);
}
