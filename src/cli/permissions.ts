/**
 * The sandbox. Deno fixes the most that a process may do at launch, before any flag is read, so
 * the launch grants what some run could need and each run then gives up the rest.
 */

import { ConfigError } from "../errors.ts";
import { DEFAULT_SETTINGS } from "../settings.ts";
import { VARIABLES } from "./options.ts";

/** What one run uses. Hosts are `name:port`. */
export interface Needs {
  hosts: string[];
  paths: string[];
}

export const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const EVERY_INTERFACE = ["0.0.0.0", "[::]"];

const HOSTS = [hostOf(DEFAULT_SETTINGS.endpoint), ...LOOPBACK, ...EVERY_INTERFACE];
const ENV = [...Object.keys(VARIABLES).filter((name) => !name.startsWith("OTEL_")), "OTEL_*"];

/** A grant of each root can be narrowed later. A bare `--allow-read` cannot. */
function roots(os: string): string[] {
  return os === "windows" ? [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((drive) => `${drive}:/`) : ["/"];
}

/** The flags for `deno run`, `install` or `compile`. `hosts` adds a remote collector or Redis. */
export function permissionFlags(
  { os = Deno.build.os, hosts = [] }: { os?: string; hosts?: string[] } = {},
): string[] {
  return [
    "--no-prompt",
    // Otherwise Deno.serve aborts a request's signal on success too, and says so on stderr.
    "--unstable-no-legacy-abort",
    `--allow-net=${[...HOSTS, ...hosts]}`,
    `--allow-env=${ENV}`,
    `--allow-read=${roots(os)}`,
  ];
}

/** A URL's `name:port`, as permissions spell it. */
export function hostOf(address: string | URL): string {
  const { hostname, port, protocol } = new URL(address);
  return `${hostname}:${port || ({ "http:": 80, "https:": 443 }[protocol] ?? 6379)}`;
}

const net = (host: string): Deno.PermissionDescriptor => ({ name: "net", host });
const read = (path: string): Deno.PermissionDescriptor => ({ name: "read", path });

export function isGranted(permission: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(permission).state === "granted";
}

/** Refuses to go on without the variables, where Deno would prompt on the protocol's stdin. */
export function requireEnvironment(): void {
  if (!ENV.every((variable) => isGranted({ name: "env", variable }))) {
    throw lacking([`--allow-env=${ENV}`]);
  }
}

/** Refuses to go on without these, where the run would otherwise fail midway or in silence. */
export function requireAccess({ hosts, paths }: Needs): void {
  const missing = [
    ...hosts.filter((host) => !isGranted(net(host))).map((host) => `--allow-net=${host}`),
    ...paths.filter((path) => !isGranted(read(path))).map((path) => `--allow-read=${path}`),
  ];
  if (missing.length > 0) throw lacking(missing);
}

/**
 * Gives up, for good, all but `needs`. Asking for what a wide grant covers records a grant of its
 * own, which is still there once the wide one is revoked.
 */
export function confine({ hosts, paths }: Needs, warn: (message: string) => void): void {
  requireAccess({ hosts, paths });
  const { permissions } = Deno;
  for (const need of [...hosts.map(net), ...paths.map(read)]) permissions.requestSync(need);
  for (const host of [...HOSTS, ...hosts.map((host) => host.replace(/:\d+$/, ""))]) {
    if (!hosts.includes(host)) permissions.revokeSync(net(host));
  }
  for (const root of ["/", ...Deno.build.os === "windows" ? roots("windows") : []]) {
    if (!paths.includes(root)) permissions.revokeSync(read(root));
  }
  for (const name of ["env", "write", "run", "ffi", "sys"] as const) {
    permissions.revokeSync({ name });
  }
  // Deno lets any program import from a few public hosts. Only one served from there needs to.
  if (import.meta.url.startsWith("file:")) permissions.revokeSync({ name: "import" });

  const unbounded = (["net", "read"] as const).filter((name) => isGranted({ name }));
  if (unbounded.length > 0) {
    warn(
      `Deno cannot narrow a bare ${unbounded.map((name) => `--allow-${name}`).join(" or ")}, so ` +
        `this run is not confined. Start it with: ${permissionFlags().join(" ")}`,
    );
  }
}

/** A bound socket goes on listening after its address is given up. */
export function giveUpHost(host: string): void {
  Deno.permissions.revokeSync(net(host));
}

function lacking(flags: string[]): ConfigError {
  return new ConfigError(
    `This run needs a permission that it was not given: ${flags.join(" ")}. Add that to the deno ` +
      "command, or compile a binary with it, as docs/security.md shows.",
  );
}
