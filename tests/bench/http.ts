/** The server over HTTP, as deployed: in its sandbox, with each caller's token checked. */

import { makeToken, startFakeMapbox, town } from "../support/fake_mapbox.ts";
import { ALICE, launchHttp } from "../support/http.ts";
import { startReceiver } from "../support/otlp_receiver.ts";
import { ROOT } from "../support/process.ts";
import { median, report, residentMegabytes, time } from "./harness.ts";

const API_LATENCY_MS = 80;
const CONNECTIONS = 16;
const BARE = [
  "run",
  "--allow-net=127.0.0.1",
  "--unstable-no-legacy-abort",
  `${ROOT}tests/bench/bare_http_server.ts`,
];

const distance = { name: "distance_tool", arguments: { from: [2.35, 48.86], to: [13.4, 52.52] } };
const circle = (geometry) => ({ name: "buffer_tool", arguments: { geometry, distance: 1 } });
const lookUp = (location) => ({ name: "reverse_geocode_tool", arguments: { location, limit: 1 } });

await using api = startFakeMapbox({ latencyMs: API_LATENCY_MS });
const env = { MAPBOX_API_ENDPOINT: api.endpoint };

/** A call's structured result. A failed call ends the benchmark. */
async function succeed(server, token: string, params: object, client?: string) {
  const { isError, content, structuredContent } = await server.callTool(token, params, client);
  if (isError) throw new Error(content[0].text);
  return structuredContent;
}

/** Makes `count` calls over a fixed number of connections, and returns the calls per second. */
async function hammer(count: number, call: (index: number) => Promise<unknown>) {
  let next = 0;
  const connection = async () => {
    while (next < count) await call(next++);
  };
  const elapsed = await time(() => Promise.all(Array.from({ length: CONNECTIONS }, connection)), 1);
  return 1000 * count / elapsed;
}

/** Measures each server turn by turn, so that a busy moment costs each alike. */
async function inTurns(servers, rounds: number, measure: (server) => Promise<number>) {
  const figures = servers.map(() => []);
  for (let round = 0; round < rounds; round++) {
    const order = round % 2 ? [...servers.keys()] : [...servers.keys()].reverse();
    for (const index of order) figures[index].push(await measure(servers[index]));
  }
  return figures;
}

async function smallCalls() {
  await using bare = await launchHttp([], env, BARE);
  await using ours = await launchHttp([], env);
  const [throughput, latency] = [[], []];
  for (const client of ["2025", "2026"]) {
    const call = (server) => succeed(server, ALICE, distance, client);
    for (const server of [bare, ours]) await hammer(3_000, () => call(server));
    const rates = await inTurns([bare, ours], 11, (server) => hammer(1_000, () => call(server)));
    const [bareRate, ourRate] = rates.map(median);
    throughput.push([client, bareRate, ourRate, 100 * ourRate / bareRate]);
    const times = await inTurns([bare, ours], 1_000, (server) => time(() => call(server), 1));
    latency.push([client, ...times.map(median), times[1].toSorted((a, b) => a - b)[989]]);
  }
  report(
    `HTTP throughput of distance_tool, over ${CONNECTIONS} connections`,
    ["Protocol", "Bare SDK server (calls/s)", "mapbox-mcp (calls/s)", "Share (%, target 70)"],
    throughput,
  );
  report(
    "One distance_tool call over HTTP",
    ["Protocol", "Bare SDK server (ms)", "mapbox-mcp (ms)", "Its 99th percentile (ms)"],
    latency,
  );
}

/** Each caller has a token and a place of their own, and also tries their neighbour's ref. */
async function crowd(size: number, rounds: number) {
  await using server = await launchHttp([], env);
  const callers = Array.from({ length: size }, (_, n) => ({
    token: makeToken("sk", "crowd", `caller-${n}`),
    place: town.at(10 * n, 0),
    client: n % 2 ? "2025" : "2026",
    ref: undefined,
  }));
  let [calls, errors, mixUps] = [0, 0, 0];
  const visit = async (caller, n: number) => {
    const { token, place, client } = caller;
    const send = (params) => (calls++, succeed(server, token, params, client));
    const centroidOf = (geometry) => send({ name: "centroid_tool", arguments: { geometry } });
    caller.ref = (await send(circle(place))).ref;
    await send(lookUp(place));
    const { longitude, latitude } = (await centroidOf(caller.ref)).centroid;
    if (!(town.metres(place, [longitude, latitude]) < 1)) mixUps++;
    const neighbours = callers.at(n - 1).ref;
    if (!neighbours) return;
    await centroidOf(neighbours).then(() => mixUps++, (error) => {
      if (!/unknown or has expired/.test(error.message)) throw error;
    });
  };
  api.reset();
  const elapsed = await time(() =>
    Promise.all(callers.map(async (caller, n) => {
      for (let round = 0; round < rounds; round++) await visit(caller, n).catch(() => errors++);
    })), 1);
  for (const { token, params } of api.requests.filter(({ api }) => api === "geocoding")) {
    const { place } = callers.find((caller) => caller.token === token);
    if (!(town.metres(place, [+params.longitude, +params.latitude]) < 1)) mixUps++;
  }
  report(
    "Concurrent callers",
    ["Callers", "Calls", "Errors", "Mix-ups", "Time (s)"],
    [[size, calls, errors, mixUps, elapsed / 1000]],
  );
}

/** Half of the calls store a ref, so the caller's allowance fills early and then turns over. */
async function memory(steps: number, callsPerStep: number) {
  await using server = await launchHttp([], env);
  const call = (n: number) =>
    succeed(server, ALICE, n % 2 ? distance : circle(town.center), n % 4 < 2 ? "2025" : "2026");
  const rows = [];
  for (let step = 1; step <= steps; step++) {
    await hammer(callsPerStep, call);
    rows.push([step * callsPerStep, residentMegabytes(server.child.pid)]);
  }
  report("Memory over many calls", ["Calls", "Resident (MB)"], rows);
}

async function tracing() {
  await using receiver = startReceiver();
  await using plain = await launchHttp([], env);
  await using traced = await launchHttp([], { ...env, OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url });
  const call = (server) => succeed(server, ALICE, lookUp(town.center));
  for (const server of [plain, traced]) await hammer(500, () => call(server));
  const times = await inTurns([plain, traced], 200, (server) => time(() => call(server), 1));
  if (receiver.exports.length === 0) throw new Error("No spans were exported.");
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
  report(
    `Tracing a call with ${API_LATENCY_MS} ms of API latency`,
    ["Statistic", "Off (ms)", "On (ms)", "Added (%, target under 1)"],
    Object.entries({ Median: median, Mean: mean }).map(([name, typical]) => {
      const [off, on] = times.map(typical);
      return [name, off, on, 100 * (on - off) / off];
    }),
  );
}

await smallCalls();
await crowd(200, 10);
await memory(10, 10_000);
await tracing();
