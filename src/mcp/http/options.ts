/** Who may call over HTTP, and from where. */
export interface HttpOptions {
  /**
   * Serve callers who present nothing, with the toolbox's token. Only for a listener that no other
   * machine can reach. Off by default.
   */
  anonymous?: boolean;
  /** Secrets that, as a bearer, let a caller use the toolbox's token. Each has its own refs. */
  keys?: string[];
  /**
   * The Mapbox accounts whose secret or temporary tokens are served, or `["*"]` for any valid
   * token. That is the default, unless it would open the data folder to strangers.
   */
  allowedAccounts?: string[];
  /** Names that the `Host` header may hold, besides loopback's and that of `publicUrl`. */
  allowedHosts?: string[];
  /** Origins whose pages may call, such as `https://app.example.com`. */
  allowedOrigins?: string[];
  /** The URL that clients use, where a proxy stands in front. */
  publicUrl?: string;
  /** An OAuth authorization server whose access tokens are Mapbox tokens. */
  issuer?: string;
  /** Told of faults in the server. */
  onError?: (error: Error) => void;
}
