/** One small call and one large, through each way of calling a tool. */

import { Toolbox } from "../../src/mod.ts";
import { circle, randomFrom } from "../geo/scenes.ts";
import { launchHttp, toolCall } from "../support/http.ts";
import { runCommand } from "../support/process.ts";
import { ours, peer, report, start, time } from "./harness.ts";

const random = randomFrom(2027);
const near = () => ({ longitude: 151 + random(), latitude: -34 + random() });
const SMALL = ["distance_tool", { from: near(), to: near() }] as const;
const LARGE = ["points_within_polygon_tool", {
  points: Array.from({ length: 50_000 }, near),
  polygon: [circle([151.5, -33.5], 40_000, 5_000)],
}] as const;

using theirs = await start(peer());
using stdio = await start(ours());
await using http = await launchHttp([], {});
const toolbox = new Toolbox();

/** Each says whether the call failed. */
const INTERFACES = {
  "The peer, stdio": async (name, args) => (await theirs.call(name, args)).isError,
  "stdio": async (name, args) => (await stdio.call(name, args)).isError,
  "HTTP": async (name, args) =>
    !(await http.post(toolCall(name, args))).text.includes("structuredContent"),
  "`call`, with start-up": async (name, args) =>
    (await runCommand(["call", name, "-"], { stdin: JSON.stringify(args) })).code !== 0,
  "The library": async (name, args) => (await toolbox.call(name, args)).isError,
};

const rows = [];
for (const [label, fails] of Object.entries(INTERFACES)) {
  const timed = ([name, args], runs: number) =>
    time(async () => {
      if (await fails(name, args)) throw new Error(`${name} failed through ${label}`);
    }, runs);
  rows.push([label, await timed(SMALL, label.includes("call") ? 11 : 1001), await timed(LARGE, 5)]);
}
report("Interfaces", ["Through", "A distance (ms)", "50,000 points in a polygon (ms)"], rows);
