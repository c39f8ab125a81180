import { circle, countries, mapPositions, randomFrom, star } from "../geo/scenes.ts";
import { median, ours, peer, report, start, time } from "./harness.ts";

const RUNS = 5;
const EUROPE = `Austria Belgium Bulgaria Croatia Czechia Denmark Estonia Finland France Germany
  Greece Hungary Italy Latvia Lithuania Luxembourg Netherlands Norway Poland Portugal Romania Serbia
  Slovakia Slovenia Spain Sweden Switzerland Ukraine`.split(/\s+/);

const random = randomFrom(7);
const rounded = (value) => mapPositions(value, (p) => p.map((n) => Number(n.toFixed(6))));
const scatter = (n: number, degrees: number) =>
  rounded(Array.from({ length: n }, () => [10, 50].map((at) => at + (random() - 0.5) * degrees)));
const lonLat = ([longitude, latitude]) => ({ longitude, latitude });

const world = await countries("10m");
const mainland = (name: string) =>
  world.get(name).reduce((a, b) => a[0].length >= b[0].length ? a : b);
const coast = mainland("Norway")[0].slice(0, -1)
  .filter((_, i, all) =>
    Math.floor((i + 1) * 6000 / all.length) > Math.floor(i * 6000 / all.length)
  );

const blob = (n: number) =>
  rounded([star(
    [10, 50],
    Array.from({ length: n }, (_, i) => 1e5 + 2e4 * Math.sin(i / n * 100) + 2e7 * random() / n),
  )]);
const within = (n: number) => ({ points: scatter(n, 3).map(lonLat), polygon: blob(n / 10) });
const discs = (n: number) => ({
  polygons: scatter(n, Math.sqrt(n / 1000)).map((centre) => [rounded(circle(centre, 2500))]),
});
const buffer = (distance: number) => ({ geometry: [[...coast, coast[0]]], distance });

using mine = await start(ours());
using theirs = await start(peer());

/** A timed call, with its arguments serialised beforehand. */
function caller(name: string, args: object) {
  const params = JSON.stringify({ name, arguments: args });
  return async (server) => {
    const result = await server.request("tools/call", params);
    if (result.isError) throw new Error(`${name}: ${result.content[0].text}`);
  };
}

/** Turn by turn, so that a busy moment costs each server alike. */
async function race(call, runs: number) {
  const times = [[], []];
  for (let run = 0; run < runs; run++) {
    for (const [i, server] of [theirs, mine].entries()) {
      times[i].push(await time(() => call(server), 1));
    }
  }
  const [slow, quick] = times.map(median);
  return { row: [slow, quick, slow / quick], first: times[1][0] };
}

async function worstPing(server, call) {
  let [busy, worst] = [true, 0];
  const work = call(server).finally(() => busy = false);
  while (busy) {
    worst = Math.max(worst, await time(() => server.request("ping"), 1));
    await new Promise((resume) => setTimeout(resume, 5));
  }
  await work;
  return worst;
}

const heavy = {
  "100,000 points in a 10,000-vertex polygon": caller("points_within_polygon_tool", within(1e5)),
  "Union of 1,000 64-gons": caller("union_tool", discs(1000)),
  "Union of 28 countries": caller("union_tool", { polygons: EUROPE.map(mainland) }),
  "5 km buffer of a 6,000-vertex coast": caller("buffer_tool", buffer(5)),
  "50 km buffer of the same": caller("buffer_tool", buffer(50)),
};
const rows = [];
for (const [name, call] of Object.entries(heavy)) {
  const { row, first } = await race(call, RUNS);
  rows.push([name, ...row, first, await worstPing(theirs, call), await worstPing(mine, call)]);
}
const HEADER = ["Call", "The peer (ms)", "This server (ms)", "Times faster"];
report("Heavy geometry", [...HEADER, "First run (ms)", "Peer's ping (ms)", "Ping (ms)"], rows);

const [from, to] = scatter(2, 1).map(lonLat);
const points = scatter(20, 0.1).map(lonLat);
const line = scatter(20, 0.1);
const [polygon1, polygon2] = [10, 10.03].map((x) => [rounded(circle([x, 50], 2500, 24))]);
const small = {
  distance: { from, to },
  bearing: { from, to },
  midpoint: { from, to },
  destination: { origin: from, distance: 500, bearing: 45 },
  length: { coordinates: line },
  area: { geometry: polygon1 },
  centroid: { geometry: polygon1 },
  bbox: { geometry: polygon1 },
  buffer: { geometry: polygon1, distance: 1 },
  simplify: { geometry: polygon1 },
  convex: { points },
  nearest_point: { target: from, points },
  nearest_point_on_line: { point: from, line },
  points_within_polygon: { points, polygon: polygon1 },
  union: { polygons: [polygon1, polygon2] },
  intersect: { polygon1, polygon2 },
  difference: { polygon1, polygon2 },
};
const smallRows = [];
for (const [name, args] of Object.entries(small)) {
  smallRows.push([name, ...(await race(caller(`${name}_tool`, args), 201)).row]);
}
smallRows.push(["A ping, with no tool", ...(await race((s) => s.request("ping"), 201)).row]);
report("Small geometry", HEADER, smallRows);

const growing = {
  "Points in a polygon, 30,000": (k: number) =>
    caller("points_within_polygon_tool", within(3e4 * k)),
  "Union of 64-gons, 1,000": (k: number) => caller("union_tool", discs(1000 * k)),
  "Buffer, 10,000 vertices": (k: number) =>
    caller("buffer_tool", { geometry: blob(1e4 * k), distance: 5 }),
  "Simplify, 10,000 vertices": (k: number) => caller("simplify_tool", { geometry: blob(1e4 * k) }),
  "Area, 10,000 vertices": (k: number) => caller("area_tool", { geometry: blob(1e4 * k) }),
};
const growth = [];
for (const [name, make] of Object.entries(growing)) {
  const [once, tenfold] = [make(1), make(10)];
  const [base, more] = [await time(() => once(mine), RUNS), await time(() => tenfold(mine))];
  growth.push([name, base, more, more / base]);
}
report("Ten times the input", ["Call", "Once (ms)", "Tenfold (ms)", "Ratio"], growth);
