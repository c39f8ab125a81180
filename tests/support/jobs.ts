/**
 * Eight whole jobs on the fake town: what is asked, this server's calls, and a check of the answer
 * that relies on the town's oracles alone. The test and the benchmark share them.
 */
import assert from "node:assert/strict";
import { TOWN_OPTIMA } from "../travel/optima.ts";
import { type FakeMapbox, type Position, town } from "./fake_mapbox.ts";
import { pairs, project, range, seeded, sortBy, sum, toPoint } from "./mapbox/plane.ts";

/** Calls a tool that must succeed, and returns its structured result. */
// deno-lint-ignore no-explicit-any
export type Call = (tool: string, args: object) => Promise<any>;

export const lonLat = ([longitude, latitude]: Position) => ({ longitude, latitude });
export const positionOf = ({ longitude, latitude }): Position => [longitude, latitude];

const seconds = (from, to, profile?) => town.travel(from, to, profile)?.duration ?? Infinity;
const inTown = ({ name }) => `${name}, ${town.name}`;
const { townHall, station, farTown } = town.landmarks;

function assertWithin(share: number, actual: number, expected: number) {
  const off = Math.abs(actual / expected - 1);
  assert.ok(off <= share, `${(off * 100).toFixed(1)}% off`);
}

const cafes = {
  title: "Cafes within a 10-minute walk",
  origin: townHall.name,
  async run(call: Call) {
    const args = { origin: this.origin, category: "cafe", minutes: 10 };
    const { count, places } = await call("reachable_places_tool", args);
    return { count, nearest: places.map(({ name }) => name) };
  },
  check({ count, nearest }) {
    const walk = ({ position }) => seconds(townHall.position, position, "walking");
    const truth = sortBy(town.inCategory("cafe"), walk).filter((cafe) => walk(cafe) <= 600);
    assert.equal(count, truth.length, `found ${count} of ${truth.length}`);
    const walks = nearest.map((name) => walk(truth.find((cafe) => cafe.name === name)));
    assert.deepEqual(walks, truth.slice(0, 10).map(walk), "not the nearest ten");
  },
};

const fuel = {
  title: "Fuel along a 500 km route",
  ends: [station.name, farTown.name],
  async run(call: Call) {
    const [from, to] = this.ends;
    const { places } = await call("search_along_route_tool", { from, to, category: "gas_station" });
    return places.map((place) => ({ at: positionOf(place), detour: place.detour_minutes }));
  },
  check(stops) {
    const [from, to] = [station.position, farTown.position];
    const whole = seconds(from, to);
    assert.equal(stops.length, 10, `found ${stops.length} of 10`);
    for (const { at, detour } of stops) {
      const truth = (seconds(from, at) + seconds(at, to) - whole) / 60;
      assert.ok(truth <= 10 && Math.abs(detour - truth) < 0.1, "a wrong detour");
    }
    const marks = [0, ...stops.map(({ at }) => seconds(from, at)), whole];
    assert.ok(pairs(marks).every(([a, b]) => b > a && b - a < whole / 5), "badly spread");
  },
};

const deliveries = town.addresses.slice(0, 30);

const order = {
  title: "The best order for 30 addresses",
  addresses: deliveries.map(inTown),
  async run(call: Call) {
    return (await call("optimization_tool", { coordinates: this.addresses })).order;
  },
  check(order: number[]) {
    assert.deepEqual(order.toSorted((a, b) => a - b), range(30));
    const loop = [...order, order[0]].map((stop) => deliveries[stop].position);
    assertWithin(0.02, sum(pairs(loop), ([a, b]) => seconds(a, b)), TOWN_OPTIMA[0].seconds);
  },
};

const friends = ["driving", "driving", "cycling", "walking"]
  .map((profile, i) => ({ home: town.addresses[40 + i], profile }));

const meeting = {
  title: "A fair meeting place for 4 people",
  people: friends.map(({ home, profile }) => ({ location: inTown(home), profile })),
  async run(call: Call) {
    const { places } = await call("meeting_point_tool", { people: this.people, category: "cafe" });
    return positionOf(places[0]);
  },
  check(chosen: Position) {
    const longest = (at) =>
      Math.max(...friends.map(({ home, profile }) => seconds(home.position, at, profile)));
    const best = Math.min(...town.inCategory("cafe").map(({ position }) => longest(position)));
    assertWithin(0, longest(chosen), best);
  },
};

const random = seeded(11);
const customers = range(2000).map(() => town.at(6000 * random() - 3000, 6000 * random() - 3000));
/** Five strips from west to east. Some customers live north or south of them all. */
const strips = range(5).map((i) => [
  ...town.at(1200 * i - 3000, -2700),
  ...town.at(1200 * i - 1800, 2700),
]);

const zones = {
  title: "2,000 customers from a CSV into 5 zones",
  files: {
    "customers.csv": ["id,longitude,latitude", ...customers.map((at, i) => `C${i + 1},${at}`)]
      .join("\n"),
    "zones.geojson": JSON.stringify({
      type: "FeatureCollection",
      features: strips.map(([w, s, e, n], i) => ({
        type: "Feature",
        properties: { name: `Zone ${i + 1}` },
        geometry: { type: "Polygon", coordinates: [[[w, s], [e, s], [e, n], [w, n], [w, s]]] },
      })),
    }),
  },
  /** The zone of each customer, from 0, or -1. */
  truth: customers.map(([x, y]) =>
    strips.findIndex(([w, s, e, n]) => x >= w && x <= e && y >= s && y <= n)
  ),
  async run(call: Call) {
    const { ref: points } = await call("load_data_tool", { path: "customers.csv" });
    const { ref: polygon } = await call("load_data_tool", { path: "zones.geojson" });
    const { zones } = await call("points_within_polygon_tool", { points, polygon });
    return zones.map(({ count }) => count);
  },
  check(counts: number[]) {
    assert.deepEqual(counts, range(5).map((i) => this.truth.filter((zone) => zone === i).length));
  },
};

const FIX_SPACING = 15;
const turns = [[-2800, -2800], [-200, 2800], [2800, 2400], [2600, -2800], [600, 1000]]
  .map(([east, north]) => town.at(east, north));
const course = pairs(turns).flatMap(([from, to]) => town.route(from, to, "cycling"));
const fixes = town.trace(course, { spacing: FIX_SPACING }).slice(0, 1500);

const ride = {
  title: "Snap a 1,500-point GPX ride",
  fixes,
  files: {
    "ride.gpx": `<gpx version="1.1"><trk><trkseg>\n${
      fixes.map(([lon, lat]) => `<trkpt lat="${lat}" lon="${lon}"/>`).join("\n")
    }\n</trkseg></trk></gpx>`,
  },
  async run(call: Call) {
    const { ref: coordinates } = await call("load_data_tool", { path: "ride.gpx" });
    const { matchings } = await call("map_matching_tool", { coordinates, profile: "cycling" });
    assert.equal(matchings.length, 1);
    return matchings[0].distance;
  },
  check(meters: number) {
    assert.equal(fixes.length, 1500);
    assertWithin(0.005, meters, 1499 * FIX_SPACING);
  },
};

const picture = {
  title: "A picture of a long route",
  ends: fuel.ends,
  async run(call: Call) {
    const { ref } = await call("directions_tool", { coordinates: this.ends, steps: false });
    await call("static_map_image_tool", { payload_refs: [ref] });
  },
  /** No part of the road is more than two pixels, of 600 m each, from the line drawn. */
  check(_: unknown, api: FakeMapbox) {
    const { image, status } = api.requests.findLast(({ api }) => api === "static");
    assert.equal(status, 200);
    const drawn = pairs(image.overlays.findLast(({ type }) => type === "path").line.map(toPoint));
    for (const point of town.route(station.position, farTown.position).map(toPoint)) {
      assert.ok(drawn.some(([a, b]) => project(point, a, b).gap < 1200), "strays from the road");
    }
  },
};

const overlap = {
  title: "Overlap of two isochrones",
  origins: [townHall.name, station.name],
  minutes: 10,
  async run(call: Call) {
    const refs = await Promise.all(this.origins.map(async (coordinates) => {
      const args = { coordinates, profile: "mapbox/cycling", contours_minutes: [this.minutes] };
      return (await call("isochrone_tool", args)).ref;
    }));
    return (await call("intersect_tool", { polygon1: refs[0], polygon2: refs[1] })).area;
  },
  /** Counts the junctions that both reach. An isochrone's outline stands a little beyond them. */
  check(squareMeters: number) {
    const junctions = range(31 * 31).map((i) =>
      town.at(i % 31 * 200 - 3000, (i / 31 | 0) * 200 - 3000)
    );
    const shared = junctions.filter((at) =>
      [townHall, station].every(({ position }) => seconds(position, at, "cycling") <= 600)
    );
    assertWithin(0.2, squareMeters, shared.length * 200 * 200);
  },
};

export const JOBS = { cafes, fuel, order, meeting, zones, ride, picture, overlap };

/** A temporary folder that holds every job's files. */
export async function jobFolder() {
  const path = await Deno.makeTempDir();
  for (const [name, text] of Object.entries({ ...zones.files, ...ride.files })) {
    await Deno.writeTextFile(`${path}/${name}`, text);
  }
  return { path, [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }) };
}
