import { execFileSync } from "node:child_process";
import { background, freePort } from "./background.ts";

/** Starts an empty Postgres on a free loopback port, from the installation that `pg_config` names. */
export async function startPostgres() {
  const print = (program: string, ...args: string[]) => `${execFileSync(program, args)}`.trim();
  const bin = print("pg_config", "--bindir");
  // Postgres refuses to run as root.
  const owner = Deno.uid() === 0
    ? { uid: Number(print("id", "-u", "nobody")), gid: Number(print("id", "-g", "nobody")) }
    : undefined;

  await using cleanup = new AsyncDisposableStack();
  const cwd = await Deno.makeTempDir({ dir: "/tmp" });
  cleanup.defer(() => Deno.remove(cwd, { recursive: true }));
  if (owner) await Deno.chown(cwd, owner.uid, owner.gid);
  const start = (program: string, ...args: string[]) =>
    background(`${bin}/${program}`, ["-D", cwd, ...args], { cwd, ...owner });

  const init = start("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "-N");
  if (!(await init.ended).success) throw new Error(init.output.stderr);
  const port = freePort();
  const server = start("postgres", "-h", "127.0.0.1", "-p", `${port}`, "-k", "", "-F");
  cleanup.defer(async () => void await server.stop());
  await server.waitFor(/ready to accept connections/);

  const running = cleanup.move();
  return {
    url: `postgres://tester@127.0.0.1:${port}/postgres`,
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
