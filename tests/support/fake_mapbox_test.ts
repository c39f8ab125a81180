import assert from "node:assert/strict";
import {
  type FakeMapbox,
  makeToken,
  type Position,
  PUBLIC_TOKEN,
  startFakeMapbox,
  TOKEN,
  town,
} from "./fake_mapbox.ts";
import { encodePolyline } from "./mapbox/plane.ts";

const { center, landmarks } = town;
const stops = (count: number) => town.addresses.slice(0, count).map((a) => a.position);
const list = (count: number) => stops(count).join(";");
const DRIVE = "directions/v5/mapbox/driving";
const MATRIX = "directions-matrix/v1/mapbox/driving";
const STATIC = "styles/v1/mapbox/streets-v12/static";

const send = (api: FakeMapbox, path: string, init?: RequestInit, token = TOKEN) =>
  fetch(`${api.endpoint}${path}${path.includes("?") ? "&" : "?"}access_token=${token}`, init);

const get = async (...args: Parameters<typeof send>) => (await send(...args)).json();

async function status(...args: Parameters<typeof send>) {
  const response = await send(...args);
  await response.arrayBuffer();
  return response.status;
}

const postJson = (value: unknown) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(value),
});

function inside([x, y]: Position, ring: Position[]) {
  return ring.slice(1).filter(([bx, by], i) => {
        const [ax, ay] = ring[i]!;
        return (ay > y) !== (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax);
      }).length % 2 === 1;
}

Deno.test("the fake refuses malformed requests, and bills none of them", async () => {
  await using api = startFakeMapbox();
  const cases: [number, string, RequestInit?][] = [
    [422, `${DRIVE}/${list(2)}?colour=red`],
    [422, `${DRIVE}/${list(26)}`],
    [422, `${DRIVE}/45,-95;45.1,-95`],
    [422, `${DRIVE}/${list(2)}?depart_at=2027-01-05T09:00:00`],
    [422, `${DRIVE}/${list(2)}?depart_at=2027-01-05T09:00:00+01:00`],
    [422, `${DRIVE}/${list(2)}?annotations=congestion&overview=full`],
    [422, `${DRIVE}/${list(3)}?radiuses=5;5`],
    [422, `directions/v5/mapbox/walking/${list(2)}?exclude=toll`],
    [404, `directions/v5/mapbox/flying/${list(2)}`],
    [414, `${DRIVE}/${list(2)}?waypoint_names=${"x".repeat(20_000)}`],
    [422, `${MATRIX}/${list(2)}?sources=0&destinations=1`],
    [422, `${MATRIX}-traffic/${list(11)}`],
    [405, `${MATRIX}/${list(2)}`, { method: "POST" }],
    [422, `isochrone/v1/mapbox/walking/${center}?contours_minutes=10,5`],
    [422, `matching/v5/mapbox/driving/${list(101)}`],
    [422, `optimized-trips/v1/mapbox/driving/${list(13)}`],
    [400, "search/searchbox/v1/category/cafe"],
    [400, `search/searchbox/v1/category/cafe?proximity=${center}&limit=26`],
    [400, `search/searchbox/v1/category/cafe?proximity=${center}&open_now=true`],
    [422, "search/geocode/v6/reverse?longitude=-95&latitude=45&limit=2"],
    [422, "search/geocode/v6/batch", postJson(Array(51).fill({ q: "Alderford" }))],
    [422, `${STATIC}/auto/300x200`],
    [422, `${STATIC}/pin-s+red(1,2)/auto/300x200`],
    [422, `${STATIC}/1,2,3/1281x200`],
    [404, "styles/v1/mapbox/standard/static/1,2,3/300x200"],
    [404, "nowhere"],
  ];
  for (const [expected, path, init] of cases) {
    assert.equal(await status(api, path, init), expected, path.slice(0, 200));
  }
  assert.equal(api.refusals.length, cases.length);
  assert.deepEqual(new Set(Object.values(api.billed)), new Set([0]));
});

Deno.test("the fake checks tokens, and lists an account's default public one", async () => {
  await using api = startFakeMapbox();
  const invalid = makeToken("sk", "tester", "invalid");
  for (const token of ["", "nonsense", invalid]) {
    assert.equal(await status(api, `${DRIVE}/${list(2)}`, {}, token), 401);
  }
  assert.equal((await get(api, "tokens/v2", {}, invalid)).code, "TokenInvalid");
  assert.equal((await get(api, "tokens/v2/tester?default=true"))[0].token, PUBLIC_TOKEN);
});

Deno.test("the fake's Directions, Matrix and Optimization agree with the town", async () => {
  await using api = startFakeMapbox();
  const points = [...stops(5), town.at(-100, 200), town.at(-500, 200)];
  for (const profile of ["driving", "driving-traffic", "walking", "cycling"] as const) {
    const trip = `mapbox/${profile}/${points.join(";")}`;
    const { durations } = await get(api, `directions-matrix/v1/${trip}`);
    const expected = points.map((a) => points.map((b) => town.travel(a, b, profile)!.duration));
    assert.equal(JSON.stringify(durations), JSON.stringify(expected));
    assert.equal(durations[5][6] !== durations[6][5], profile.startsWith("driving"));

    const { routes: [route] } = await get(api, `directions/v5/${trip}`);
    for (let i = 0; i < 6; i++) assert.equal(route.legs[i].duration, durations[i][i + 1]);

    const { trips: [best], waypoints } = await get(api, `optimized-trips/v1/${trip}`);
    const order: number[] = [];
    for (let i = 0; i < 7; i++) order[waypoints[i].waypoint_index] = i;
    for (const [i, stop] of order.entries()) {
      assert.equal(best.legs[i].duration, durations[stop][order[(i + 1) % 7]!]);
    }
    assert.ok(best.duration < route.duration + durations[6][0]);
  }
  assert.equal(api.billed.matrixElements, 4 * 49);
});

Deno.test("the fake's routes flag what they could not avoid, or fail with HTTP 200", async () => {
  await using api = startFakeMapbox();
  const to = (end: Position, query = "") => get(api, `${DRIVE}/${center};${end}?${query}`);
  const leg = async (end: Position, query: string) => (await to(end, query)).routes[0].legs[0];
  const { lookout, quarry, island, islet, overTollBridge, station } = landmarks;

  assert.equal((await leg(lookout.position, "exclude=toll")).notifications[0].subtype, "toll");
  assert.equal((await leg(quarry.position, "max_height=4")).notifications[0].subtype, "maxHeight");
  assert.match(JSON.stringify(await leg(island.position, "steps=true")), /"mode":"ferry"/);
  const free = await leg(overTollBridge.position, "exclude=toll");
  assert.equal(free.notifications, undefined);
  assert.ok(free.duration > town.travel(center, overTollBridge.position)!.duration);
  const { routes } = await get(api, `${DRIVE}-traffic/${station.position};${center}`);
  assert.equal(routes[0].legs[0].incidents[0].type, "construction");
  assert.ok((await to(quarry.position, "alternatives=true")).routes.length > 1);

  assert.equal((await to(islet.position)).code, "NoRoute");
  assert.equal((await to(town.openSea)).code, "NoSegment");
  const pair = `${center};${islet.position}`;
  assert.deepEqual((await get(api, `${MATRIX}/${pair}`)).durations, [[0, null], [null, 0]]);
  assert.equal((await get(api, `optimized-trips/v1/mapbox/driving/${pair}`)).code, "NoTrips");
});

Deno.test("the fake's isochrones hold every reachable place, and a few more", async () => {
  await using api = startFakeMapbox();
  for (const profile of ["walking", "driving"] as const) {
    const path = `isochrone/v1/mapbox/${profile}/${center}?contours_minutes=3,10`;
    const { features } = await get(api, path);
    for (const [i, minutes] of [10, 3].entries()) {
      const reachable = town.places.filter((place) =>
        (town.travel(center, place.position, profile)?.duration ?? Infinity) <= minutes * 60
      );
      const held = town.places.filter((p) => inside(p.position, features[i].geometry.coordinates));
      assert.ok(reachable.every((place) => held.includes(place)));
      if (profile === "driving" || minutes < 10) continue;
      assert.ok(reachable.length > 60 && held.length > reachable.length);
      assert.ok(!held.includes(landmarks.museum));
    }
  }
});

Deno.test("the fake matches a noisy trace to its route, and splits it at a gap", async () => {
  await using api = startFakeMapbox();
  const match = (fixes: Position[]) =>
    get(api, "matching/v5/mapbox/driving", {
      method: "POST",
      body: new URLSearchParams({ coordinates: fixes.join(";") }),
    });
  const [from, to] = [landmarks.quarry.routable, landmarks.townHall.routable];
  const fixes = town.trace(town.route(from, to)!, { spacing: 50 });
  const { matchings } = await match(fixes);
  assert.ok(Math.abs(matchings[0].distance - town.travel(from, to)!.distance) < 15);

  const broken = await match([...fixes.slice(0, 20), town.at(100, 100), ...fixes.slice(70)]);
  assert.equal(broken.matchings.length, 2);
  assert.equal(broken.tracepoints[20], null);
});

Deno.test("the fake finds fuel along the highway, and none on the straight line", async () => {
  await using api = startFakeMapbox();
  const line = town.route(center, landmarks.farTown.position)!.filter((_, i) => i % 10 === 0);
  const route = encodeURIComponent(encodePolyline(line, 5));
  const search = "search/searchbox/v1/category/gas_station?limit=25&sar_type=isochrone";
  const found = async (minutes: number) =>
    (await get(api, `${search}&route=${route}&time_deviation=${minutes}`)).features;
  assert.ok((await found(1)).length < 20);
  assert.equal((await found(15)).length, 25);
  assert.doesNotMatch(JSON.stringify(await found(15)), /Backcountry/);
});

Deno.test("the fake finds every place and address by name, and grades weak matches", async () => {
  await using api = startFakeMapbox();
  for (const { name, mapbox_id } of [...Object.values(landmarks), ...town.places.slice(0, 20)]) {
    const found = await get(api, `search/searchbox/v1/forward?q=${encodeURIComponent(name)}`);
    assert.deepEqual([found.features.length, found.features[0].properties.mapbox_id], [
      1,
      mapbox_id,
    ]);
  }
  const geocode = async (...texts: string[]) =>
    (await get(api, "search/geocode/v6/batch", postJson(texts.map((q) => ({ q }))))).batch;
  const sample = town.addresses.slice(0, 50);
  const exact = await geocode(...sample.map((address) => address.full));
  for (const [i, { position }] of sample.entries()) {
    assert.deepEqual(exact[i].features[0].geometry.coordinates, position);
    assert.equal(exact[i].features[0].properties.match_code.confidence, "exact");
  }
  const [number, street, place, ambiguous] = await geocode(
    ...["9999 Main St", "1000 Mian Street", "Grand Station", "Springfield"],
  );
  assert.equal(number.features[0].properties.match_code.confidence, "low");
  assert.equal(street.features[0].properties.match_code.confidence, "medium");
  assert.deepEqual([place.features.length, ambiguous.features.length], [0, 3]);
  assert.equal(api.billed.geocoding, 54);
});

Deno.test("the fake takes a static image apart, and stacks terrain contours", async () => {
  await using api = startFakeMapbox();
  const line = encodeURIComponent(encodePolyline([[1, 2], [3, 4]], 5));
  await status(api, `${STATIC}/path-3+00f-0.5(${line}),pin-l-7+f00(1,2)/auto/300x200@2x?padding=9`);
  assert.deepEqual(api.requests[0]!.image!.overlays, [
    { type: "path", width: 3, stroke: "00f", fill: undefined, line: [[1, 2], [3, 4]] },
    { type: "pin", size: "l", label: "7", color: "f00", position: [1, 2] },
  ]);
  const terrain = `v4/mapbox.mapbox-terrain-v2/tilequery/${town.hilltop}.json`;
  assert.match(JSON.stringify(await get(api, `${terrain}?limit=50`)), /"ele":180/);
  assert.doesNotMatch(JSON.stringify(await get(api, terrain)), /"ele":180/);
});

Deno.test("the fake scripts failures, limits rates, and sees a client leave", async () => {
  await using api = startFakeMapbox({ rateLimits: { directions: [2, 60] } });
  const path = `${DRIVE}/${list(2)}`;
  api.intercept("directions", () => new Response("", { status: 502 }), { after: 1, times: 1 });
  for (const expected of [200, 502, 200, 429]) assert.equal(await status(api, path), expected);

  api.reset();
  api.intercept(/directions/, () => Response.error());
  await assert.rejects(send(api, path));

  const client = new AbortController();
  const noticed = Promise.withResolvers();
  api.intercept("directions", ({ signal }) => {
    signal.addEventListener("abort", noticed.resolve);
    client.abort();
    return new Promise(() => {});
  });
  await assert.rejects(send(api, path, { signal: client.signal }));
  await noticed.promise;
  assert.equal(api.requests.at(-1)!.aborted, true);
});

Deno.test("disposing of the fake ends the requests that it left hanging", async () => {
  const api = startFakeMapbox();
  const arrived = Promise.withResolvers();
  api.intercept("", () => new Promise(() => arrived.resolve(undefined)));
  const hung = assert.rejects(send(api, "tokens/v2"));
  await arrived.promise;
  await api[Symbol.asyncDispose]();
  await hung;
});
