// deno-lint-ignore-file no-console
/** Drives either server over stdio with the same thin client, so that only the servers differ. */

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { serverArgs } from "../support/process.ts";

const MADE_UP_TOKEN = ["pk", btoa('{"u":"bench"}').replaceAll("=", ""), "signature"].join(".");

export type Command = [program: string, ...args: string[]];

export const ours = (...args: string[]): Command => [Deno.execPath(), ...serverArgs(args)];

/** `PEER` is the command that starts @mapbox/mcp-server, words separated by spaces. */
export function peer(): Command {
  const command = Deno.env.get("PEER");
  if (!command) throw new Error("Set PEER to the peer's command. See docs/benchmarks.md.");
  return command.split(" ") as Command;
}

export async function start([program, ...args]: Command, env: Record<string, string> = {}) {
  const child = spawn(program, args, {
    stdio: ["pipe", "pipe", "ignore"],
    env: {
      ...Deno.env.toObject(),
      MAPBOX_API_ENDPOINT: "http://127.0.0.1:9/",
      MAPBOX_ACCESS_TOKEN: MADE_UP_TOKEN,
      ...env,
    },
  });
  const pending = new Map();
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if (!message.method) pending.get(message.id)?.(message);
  });
  let lastId = 0;
  /** `params` may already be JSON, to keep serialising out of a timing. */
  const request = (method: string, params: object | string = {}) => {
    const { promise, resolve } = Promise.withResolvers();
    pending.set(++lastId, resolve);
    const json = typeof params === "string" ? params : JSON.stringify(params);
    child.stdin.write(`{"jsonrpc":"2.0","id":${lastId},"method":"${method}","params":${json}}\n`);
    return promise.then(({ result, error }) => result ?? Promise.reject(new Error(error.message)));
  };

  const clientInfo = { name: "bench", version: "1.0.0" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  return {
    request,
    call: (name: string, args: object) => request("tools/call", { name, arguments: args }),
    megabytes: () => residentMegabytes(child.pid!),
    [Symbol.dispose]: () => void child.kill("SIGKILL"),
  };
}

export function residentMegabytes(pid: number): number {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "rss=", "-p", `${pid}`] }).outputSync();
  return Number(new TextDecoder().decode(stdout)) / 1024;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** The median time of `action`, in milliseconds. */
export async function time(action: () => Promise<unknown>, runs = 3): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) {
    const begun = performance.now();
    await action();
    times.push(performance.now() - begun);
  }
  return median(times);
}

/** Prints a Markdown table, with numbers to three significant figures. */
export function report(title: string, header: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number) =>
    typeof value === "string"
      ? value
      : (value < 1000 ? Number(value.toPrecision(3)) : Math.round(value))
        .toLocaleString("en");
  const lines = [header, header.map(() => "---"), ...rows];
  console.log(
    `\n### ${title}\n\n${lines.map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n")}`,
  );
}
