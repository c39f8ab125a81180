/**
 * The peer's way through each job, in the fewest tokens that we could find. The scripts use its
 * tersest tool for each step even where a model would pick another, make no mistakes, and get all
 * arithmetic, sorting and filtering free. They ask for polylines because the peer fails on
 * `overview: "false"`.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { type Position, town } from "../support/fake_mapbox.ts";
import { type Call, JOBS, lonLat, positionOf } from "../support/jobs.ts";
import { bearing, pairs, range, sortBy, sum, toPoint } from "../support/mapbox/plane.ts";

/** Ten a second, which is the API's limit. The peer gives up if all are sent at once. */
async function geocode(call: Call, names: string[]): Promise<Position[]> {
  const results = [];
  for (const wave of chunks(names, 10)) {
    if (results.length > 0) await sleep(1_000);
    results.push(...await Promise.all(wave.map((q) => call("search_and_geocode_tool", { q }))));
  }
  return results.map(({ features }) => features[0].geometry.coordinates);
}

/** A twelfth of the size of category_search_tool's result, for the same places. */
async function nearby(call: Call, at: Position, query: string, limit: number) {
  const { nearby_pois } = await call("ground_location_tool", { ...lonLat(at), query, limit });
  return nearby_pois.map((place) => ({ name: place.name, at: positionOf(place) }));
}

async function matrix(call: Call, from: Position[], to: Position[], profile: string) {
  const { durations } = await call("matrix_tool", {
    coordinates: [...from, ...to].map(lonLat),
    profile: `mapbox/${profile}`,
    sources: range(from.length).join(";"),
    destinations: range(to.length).map((i) => from.length + i).join(";"),
  });
  return durations;
}

/** In order, with both ends fixed. It is also the only way to a long route's line in brief. */
function path(call: Call, stops: Position[], more: object) {
  const ends = { roundtrip: false, source: "first", destination: "last" };
  return call("optimization_tool", { coordinates: stops.map(lonLat), ...ends, ...more });
}

const chunks = <T>(items: T[], size: number, step = size) =>
  range(Math.ceil((items.length - size + step) / step))
    .map((i) => items.slice(i * step, i * step + size));

const centroid = (points: Position[]) =>
  [0, 1].map((axis) => Number((sum(points, (p) => p[axis]) / points.length).toFixed(5)));

export const PEER_JOBS = {
  /** A search returns 25 at most, so it searches from the origin and from four points around. */
  async cafes(call: Call) {
    const [origin] = await geocode(call, [JOBS.cafes.origin]);
    const [east, north] = toPoint(origin);
    const around = [[0, 0], [-500, 0], [400, 0], [0, -450], [0, 450]]
      .map(([x, y]) => town.at(east + x, north + y));
    const found = await Promise.all(around.map((at) => nearby(call, at, "cafe", 25)));
    const close = [...new Map(found.flat().map((cafe) => [cafe.name, cafe])).values()]
      .filter(({ at }) => town.metres(origin, at) <= 600 * 1.42);
    const rows = await Promise.all(
      chunks(close.map(({ at }) => at), 24).map((to) => matrix(call, [origin], to, "walking")),
    );
    const timed = rows.flat(2).map((seconds, i) => ({ ...close[i], seconds }));
    const inReach = sortBy(timed.filter(({ seconds }) => seconds <= 600), (cafe) => cafe.seconds);
    return { count: inReach.length, nearest: inReach.slice(0, 10).map(({ name }) => name) };
  },

  /** Two stations near each of ten points on the road, of which it keeps the lesser detour. */
  async fuel(call: Call) {
    const [from, to] = await geocode(call, JOBS.fuel.ends);
    const { trips: [{ geometry: { coordinates: line }, duration }] } = await path(
      call,
      [from, to],
      {},
    );
    const points = range(10).map((i) => line[Math.floor((i + 0.5) / 10 * line.length)]);
    const found = await Promise.all(points.map((at) => nearby(call, at, "gas_station", 2)));
    const stations = found.flat().map(({ at }) => at);
    const [[there], onward] = await Promise.all([
      matrix(call, [from], stations, "driving"),
      matrix(call, stations, [to], "driving"),
    ]);
    const timed = stations.map((at, i) => ({
      at,
      detour: (there[i] + onward[i][0] - duration) / 60,
    }));
    return chunks(timed, 2).map((rivals) => sortBy(rivals, ({ detour }) => detour)[0]);
  },

  /** It takes 12 stops at most, so the loop is cut into three sectors, each ordered apart. */
  async order(call: Call) {
    const stops = await geocode(call, JOBS.order.addresses);
    const centre = toPoint(centroid(stops));
    const swept = sortBy(range(30), (stop) => bearing(centre, toPoint(stops[stop])));
    const sectors = await Promise.all(
      chunks([...swept, swept[0]], 11, 10).map(async (sector) => {
        const { waypoints } = await path(call, sector.map((i) => stops[i]), {
          geometries: "polyline",
        });
        return sortBy(sector, (stop) => waypoints[sector.indexOf(stop)].waypoint_index).slice(1);
      }),
    );
    return sectors.flat();
  },

  /** As many cafes as one matrix takes, near a middle that is drawn towards the slow. */
  async meeting(call: Call) {
    const { people } = JOBS.meeting;
    const homes = await geocode(call, people.map(({ location }) => location));
    const pull = { driving: 1, cycling: 2, walking: 6 };
    const middle = centroid(
      homes.flatMap((home, i) => range(pull[people[i].profile]).map(() => home)),
    );
    const cafes = (await nearby(call, middle, "cafe", 23)).map(({ at }) => at);
    const byMode = Map.groupBy(homes, (_, i) => people[i].profile);
    const tables = await Promise.all(
      [...byMode].map(([mode, from]) => matrix(call, from, cafes, mode)),
    );
    return sortBy(
      cafes,
      (at) => Math.max(...tables.flat().map((row) => row[cafes.indexOf(at)])),
    )[0];
  },

  /** A customer who has been placed is not typed again. */
  async zones(call: Call) {
    const { "customers.csv": csv, "zones.geojson": zones } = JOBS.zones.files;
    let points = csv.split("\n").slice(1).map((row) => lonLat(row.split(",").slice(1).map(Number)));
    const counts = [];
    for (const { geometry: { coordinates: polygon } } of JSON.parse(zones).features) {
      const { count, points_within } = await call("points_within_polygon_tool", {
        points,
        polygon,
      });
      const placed = new Set(points_within.map((point) => `${positionOf(point)}`));
      points = points.filter((point) => !placed.has(`${positionOf(point)}`));
      counts.push(count);
    }
    return counts;
  },

  /** Pieces that share one point. Their lines are not stitched. */
  async ride(call: Call) {
    const pieces = await Promise.all(
      chunks(JOBS.ride.fixes.map(lonLat), 100, 99).map((coordinates) =>
        call("map_matching_tool", { coordinates, profile: "cycling", geometries: "polyline" })
      ),
    );
    return sum(pieces.flatMap(({ matchings }) => matchings), ({ distance }) => distance);
  },

  async picture(call: Call) {
    const ends = await geocode(call, JOBS.picture.ends);
    const { trips: [{ geometry }] } = await path(call, ends, { geometries: "polyline" });
    await call("static_map_image_tool", {
      center: lonLat(centroid(ends)),
      zoom: 6.5,
      size: { width: 800, height: 500 },
      overlays: [{ type: "path", encodedPolyline: geometry }],
    });
  },

  /** Outlines are simplified by 50 m, which keeps the area. The area is worked out for free. */
  async overlap(call: Call) {
    const origins = await geocode(call, JOBS.overlap.origins);
    const [polygon1, polygon2] = await Promise.all(origins.map(async (origin) => {
      const { features } = await call("isochrone_tool", {
        coordinates: lonLat(origin),
        profile: "mapbox/cycling",
        contours_minutes: [JOBS.overlap.minutes],
        polygons: true,
        generalize: 50,
      });
      return features[0].geometry.coordinates;
    }));
    const { geometry } = await call("intersect_tool", { polygon1, polygon2 });
    const edges = pairs(geometry.coordinates[0].map(toPoint));
    return Math.abs(sum(edges, ([a, b]) => a[0] * b[1] - b[0] * a[1])) / 2;
  },
};
