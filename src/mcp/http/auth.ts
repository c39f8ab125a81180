import { ConfigError } from "../../errors.ts";
import { join } from "../../format.ts";
import { fingerprint } from "../../token.ts";
import type { Settings } from "../../settings.ts";
import type { HttpOptions } from "./options.ts";
import { Refusal } from "./refusal.ts";
import { Verdicts } from "./verdicts.ts";

export const METADATA_PATH = "/.well-known/oauth-protected-resource";

/** For static images, live maps, and finding the public token that a live map needs. */
const SCOPES = ["styles:tiles", "styles:read", "fonts:read", "tokens:read"];
const KEY_SHAPE = /^[\x21-\x7e]{20,}$/;
const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-real-ip"];

/** A caller who has been let in. */
export interface Identity {
  /** The fingerprint of what they presented, or "" for nothing. */
  id: string;
  /** Their own Mapbox token, or "" if they use the server's. */
  token: string;
}

/** Decides who a request is from, as an OAuth resource server. */
export class Authenticator {
  readonly #keyIds: Promise<string[]>;
  readonly #accounts: string[];
  readonly #verdicts: Verdicts;

  constructor(settings: Settings, private readonly options: HttpOptions) {
    const { keys = [], allowedAccounts, anonymous } = options;
    if (!keys.every((key) => KEY_SHAPE.test(key))) {
      throw new ConfigError(
        "Each key needs at least 20 ASCII characters. Make one with: openssl rand -hex 24",
      );
    }
    // Comparing digests takes no longer for a guess that is nearly right.
    this.#keyIds = Promise.all(keys.map(fingerprint));
    // Anyone can have a valid token, so one alone does not open the operator's files.
    this.#accounts = allowedAccounts ?? (settings.dataDir && !anonymous ? [] : ["*"]);
    this.#verdicts = new Verdicts(settings);
  }

  async identify(request: Request): Promise<Identity> {
    const header = request.headers.get("authorization");
    if (header === null) {
      const proxied = PROXY_HEADERS.some((name) => request.headers.has(name));
      if (this.options.anonymous && !proxied) return { id: "", token: "" };
      throw this.#challenge(request, "Send a Mapbox access token as Authorization: Bearer.");
    }
    const bearer = /^Bearer +(\S+)$/i.exec(header)?.[1] ?? "";
    const id = await fingerprint(bearer);
    if ((await this.#keyIds).includes(id)) return { id, token: "" };

    const verdict = await this.#verdicts.on(bearer, id);
    if (!verdict.valid) {
      throw this.#challenge(request, `The bearer token ${verdict.reason}.`, "invalid_token");
    }
    // A public token can be copied from any of the account's maps, so it proves no membership.
    const isMember = verdict.kind !== "pk" && this.#accounts.includes(verdict.account);
    if (isMember || this.#accounts.includes("*")) return { id, token: bearer };
    throw new Refusal(
      403,
      "This server takes only its keys, and the sk. and tk. tokens of the accounts that its " +
        "operator names in --allowed-accounts.",
    );
  }

  /** The protected-resource metadata of RFC 9728. */
  metadata(request: Request): Response {
    const { issuer } = this.options;
    if (!issuer) throw new Refusal(404, "This server has no OAuth issuer.");
    return Response.json({
      resource: this.#resource(request),
      authorization_servers: [issuer],
      bearer_methods_supported: ["header"],
      scopes_supported: SCOPES,
    });
  }

  #challenge(request: Request, message: string, error?: string): Refusal {
    const { origin, pathname } = this.#resource(request);
    const metadataUrl = origin + METADATA_PATH + pathname.replace(/\/$/, "");
    const parameters = join(
      ", ",
      'realm="mapbox-mcp"',
      error && `error="${error}"`,
      this.options.issuer && `resource_metadata="${metadataUrl}"`,
    );
    return new Refusal(401, message, { "www-authenticate": `Bearer ${parameters}` });
  }

  #resource(request: Request): URL {
    return new URL(this.options.publicUrl ?? new URL("/mcp", request.url));
  }
}
