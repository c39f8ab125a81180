import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { solveTour } from "../../src/travel/tour.ts";
import { startFakeMapbox, TOKEN } from "../support/fake_mapbox.ts";
import { jobFolder, JOBS } from "../support/jobs.ts";
import { sum } from "../support/mapbox/plane.ts";
import { pathCost, TOWN_OPTIMA, townCosts } from "../travel/optima.ts";
import { type Command, median, ours, peer, report, start, time } from "./harness.ts";
import { PEER_JOBS } from "./peer_jobs.ts";

const LATENCY_MS = 80;
const RUNS = 3;

/** One run of a script, on a new server so that no rate limit is already partly used. */
async function attempt(command: Command, job, script) {
  await using api = startFakeMapbox({ latencyMs: LATENCY_MS, rateLimits: true });
  using server = await start(command, {
    MAPBOX_API_ENDPOINT: api.endpoint,
    MAPBOX_ACCESS_TOKEN: TOKEN,
  });
  await server.request("tools/list");
  const calls = [];
  const begun = performance.now();
  const answer = await script(async (tool: string, args: object) => {
    const { content, structuredContent, isError } = await server.call(tool, args);
    const text = content.flatMap((part) => part.text ?? []).join("\n");
    if (isError) throw new Error(`${tool}: ${text}`);
    const shown = structuredContent ? JSON.stringify(structuredContent) : text;
    calls.push({ typed: tool + JSON.stringify(args), shown, text });
    return structuredContent;
  });
  const milliseconds = performance.now() - begun;
  let verdict = "right";
  try {
    job.check(answer, api);
  } catch (error) {
    verdict = `wrong: ${error.message.split("\n")[0]}`;
  }
  return { calls, milliseconds, verdict, requests: api.requests.length };
}

/** `files` are those that the model must read, because the server cannot. */
async function measure(command: Command, job, script, files = {}) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await attempt(command, job, script));
  const [{ calls, verdict, requests }] = runs;
  const tokens = (part: string) => sum(calls, (call) => countTokens(call[part]));
  const fromFiles = sum(Object.values(files), countTokens);
  return {
    calls: calls.length,
    typed: tokens("typed"),
    read: tokens("shown") + fromFiles,
    readAsText: tokens("text") + fromFiles,
    requests,
    milliseconds: median(runs.map((run) => run.milliseconds)),
    verdict,
  };
}

await using folder = await jobFolder();
const results = [];
for (const [name, job] of Object.entries(JOBS)) {
  results.push({
    title: job.title,
    theirs: await measure(peer(), job, PEER_JOBS[name], job.files),
    mine: await measure(ours("--data-dir", folder.path), job, (call) => job.run(call)),
  });
}

const FIGURES = ["calls", "typed", "read", "requests", "milliseconds", "verdict"];
report(
  `Whole jobs, at ${LATENCY_MS} ms of API latency`,
  ["Job", "Server", "Calls", "Tokens typed", "Tokens read", "API requests", "Time (ms)", "Answer"],
  results.flatMap(({ title, theirs, mine }) => [
    [title, "The peer", ...FIGURES.map((figure) => theirs[figure])],
    ["", "This server", ...FIGURES.map((figure) => mine[figure])],
  ]),
);

const ratios = results.map(({ theirs, mine }) =>
  ["read", "readAsText"].map((read) => (theirs.typed + theirs[read]) / (mine.typed + mine[read]))
);
const geometricMean = (column: number) =>
  Math.exp(sum(ratios, (row) => Math.log(row[column])) / ratios.length);
report(
  "Times fewer tokens than the peer",
  ["Job", "Client shows structured results", "Client shows text"],
  [
    ...results.map(({ title }, i) => [title, ...ratios[i]]),
    ["Geometric mean", geometricMean(0), geometricMean(1)],
  ],
);

const tours = [];
for (const known of TOWN_OPTIMA.filter(({ count }) => count >= 100)) {
  const problem = { costs: townCosts(known), precedence: [] };
  let path;
  const milliseconds = await time(async () =>
    path = await solveTour(problem, new AbortController().signal)
  );
  const excess = Math.abs(pathCost(problem.costs, path) / known.seconds - 1) * 100;
  tours.push([known.count, milliseconds, known.seconds, excess.toFixed(2)]);
}
report("Stop ordering", ["Stops", "Time (ms)", "Proven best tour (s)", "Over it (%)"], tours);
