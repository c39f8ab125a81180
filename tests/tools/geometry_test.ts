import assert from "node:assert/strict";
import { assertClose } from "../geo/arbitraries.ts";
import { box, circle } from "../geo/scenes.ts";
import { CLIENTS, connect, launch } from "../support/client.ts";

const feature = (type: string, coordinates, properties = {}, id?) => ({
  type: "Feature",
  ...id && { id },
  geometry: { type, coordinates },
  properties,
});
const collection = (...features) => ({ type: "FeatureCollection", features });

const ZONES = collection(
  feature("Polygon", [box(0, 0, 2, 2)], { name: "West", tier: "gold" }, "w"),
  feature("Polygon", [box(1, 0, 3, 2)], { name: "East", tier: "gold" }, "e"),
);
const SHOPS = collection(
  feature("Point", [0.5, 1], { name: "Ada", zones: "mine" }, 1),
  feature("Point", [1.5, 1], { name: "Bo" }, 2),
  feature("Point", [3, 2], { name: "Cy" }, 3),
  feature("Point", [9, 9], { name: "Di" }, 4),
);
const summary = ({ features }) => features.map(({ id, properties }) => [id, properties.name]);

Deno.test("points are tagged with their zones and counted, with borders inside", async () => {
  await using mcp = await connect();
  const args = { points: SHOPS, polygon: ZONES };
  const { data, text, ref } = await mcp.call("points_within_polygon_tool", args);
  assert.equal(
    text,
    `3 of 4 points inside, 1 outside (${data.outside_ref})
West: 2
East: 2
Inside:
Ada (id 1) [0.5, 1] in West
Bo (id 2) [1.5, 1] in West, East
Cy (id 3) [3, 2] in East
Ref: ${ref}`,
  );
  const [ada] = (await mcp.read(ref)).features;
  assert.deepEqual(ada.properties, { name: "Ada", zones: "mine", zones_2: ["West"] });
  assert.deepEqual(summary(await mcp.read(data.outside_ref)), [[4, "Di"]]);
});

Deno.test("an isochrone's closed lines are zones", async () => {
  await using mcp = await connect();
  const contours = collection(
    ...[1, 2].map((n) => feature("LineString", box(0, 0, n, n), { contour: n * 10 })),
  );
  const { data } = await mcp.call("points_within_polygon_tool", {
    points: SHOPS,
    polygon: contours,
  });
  assert.deepEqual(data.zones, [{ name: "contour 10", count: 1 }, {
    name: "contour 20",
    count: 2,
  }]);
  const { area, features } = (await mcp.call("area_tool", { geometry: contours })).data;
  assert.equal(area, features[1].area);
  const grown = await mcp.call("buffer_tool", { geometry: contours, distance: 1, units: "meters" });
  assertClose(grown.data.area, area, area * 1e-3);
});

Deno.test("a round trip's buffer is a corridor", async () => {
  await using mcp = await connect();
  const { data } = await mcp.call("buffer_tool", { geometry: box(0, 0, 1, 1), distance: 1 });
  assert.deepEqual([data.type, data.bufferedPolygon.length], ["Polygon", 2]);
});

Deno.test("ids and properties survive each tool that reshapes features", async () => {
  await using mcp = await connect();
  const polygon2 = [box(0, 0, 3, 1)];
  for (
    const [name, args] of Object.entries({
      area: { geometry: ZONES },
      buffer: { geometry: ZONES, distance: 5 },
      centroid: { geometry: ZONES },
      simplify: { geometry: ZONES },
      intersect: { polygon1: ZONES, polygon2 },
      difference: { polygon1: ZONES, polygon2 },
    })
  ) {
    const { ref } = await mcp.call(`${name}_tool`, args);
    assert.deepEqual(summary(await mcp.read(ref)), [["w", "West"], ["e", "East"]], name);
  }
  const { ref } = await mcp.call("union_tool", { polygons: ZONES });
  assert.deepEqual((await mcp.read(ref)).features[0].properties, { tier: "gold" });
});

for (const client of CLIENTS) {
  Deno.test(`results chain by ref, for a ${client} client`, async () => {
    await using mcp = await connect({ client });
    const discs = await mcp.call("buffer_tool", { geometry: SHOPS, distance: 10 });
    assert.deepEqual([discs.data.type, discs.data.bufferedPolygon], ["MultiPolygon", undefined]);
    const units = "kilometers";
    const two = await mcp.call("union_tool", {
      polygons: [1, 2].map((n) => `${discs.ref}#${n}`),
      units,
    });
    assertClose(two.data.area, 200 * Math.PI, 2);
    const rest = await mcp.call("difference_tool", {
      polygon1: discs.ref,
      polygon2: two.ref,
      units,
    });
    assertClose(rest.data.area, 200 * Math.PI, 2);
    assert.match(rest.text, /Nothing is left of 2 features/);
    const none = await mcp.call("intersect_tool", { polygon1: rest.ref, polygon2: two.ref });
    assert.deepEqual([none.data.intersects, none.data.geometry], [false, null]);
    const hull = await mcp.call("convex_tool", { points: rest.ref });
    const { data } = await mcp.call("points_within_polygon_tool", {
      points: SHOPS,
      polygon: hull.ref,
    });
    assert.deepEqual(data.points_within.map(({ name }) => name), ["Cy", "Di"]);
  });
}

Deno.test("the nearest k come in order, and each can be named by ref", async () => {
  await using mcp = await connect();
  const args = { target: [3, 1], points: SHOPS, k: 3, units: "km" };
  const { data, ref } = await mcp.call("nearest_point_tool", args);
  assert.deepEqual(data.ranked.map(({ name, index }) => name + index), ["Cy2", "Bo1", "Ada0"]);
  const second = await mcp.call("distance_tool", { from: [3, 1], to: `${ref}#2` });
  assert.equal(second.data.distance, data.ranked[1].distance);
});

Deno.test("the nearest of several lines is named, and measured along all its parts", async () => {
  await using mcp = await connect();
  const line = collection(
    feature("LineString", [[0, 5], [9, 5]], { name: "North" }),
    feature("MultiLineString", [[[0, 0], [1, 0]], [[2, 0], [4, 0]]], { name: "South" }),
  );
  const { data } = await mcp.call("nearest_point_on_line_tool", { point: [3, 1], line });
  assert.deepEqual([data.line, data.nearest], ["South", { longitude: 3, latitude: 0 }]);
  assertClose(data.location, 222.39, 0.01);
});

Deno.test("a bearing has its compass point", async () => {
  await using mcp = await connect();
  const toward = async (to) => (await mcp.call("bearing_tool", { from: [0, 0], to })).text;
  assert.equal(await toward([-1, 0]), "270° (W)");
  assert.equal(await toward([-1e-12, 1]), "0° (N)");
  assert.match(await toward([2, -1]), /ESE/);
  assert.match(await toward([0, 0]), /any bearing/);
});

Deno.test("every unit of length agrees across the tools", async () => {
  await using mcp = await connect();
  for (const units of ["kilometers", "miles", "meters", "feet", "nauticalmiles"]) {
    const call = async (name, args) => (await mcp.call(name, { ...args, units })).data;
    const { distance } = await call("distance_tool", { from: [0, 0], to: [0.1, 0] });
    assert.equal((await call("length_tool", { coordinates: [[0, 0], [0.1, 0]] })).length, distance);
    const { destination } = await call("destination_tool", {
      origin: [0, 0],
      distance,
      bearing: 90,
    });
    assertClose(destination.longitude, 0.1, 1e-6);
    const { area, bufferedPolygon } = await call("buffer_tool", { geometry: [0, 0], distance });
    assertClose(area / distance ** 2, Math.PI, 0.01);
    assert.equal((await call("area_tool", { geometry: bufferedPolygon })).area, area);
  }
});

Deno.test("a collection's centroid is that of its highest dimension", async () => {
  await using mcp = await connect();
  const geometries = [[[0, 0], [2, 0]], [9, 9]]
    .map((coordinates, i) => ({ type: i ? "Point" : "LineString", coordinates }));
  const geometry = { type: "GeometryCollection", geometries };
  const { data } = await mcp.call("centroid_tool", { geometry });
  assert.deepEqual(data.centroid, { longitude: 1, latitude: 0 });
  assert.deepEqual((await mcp.call("bbox_tool", { geometry })).data.bbox, [0, 0, 9, 9]);
});

Deno.test("an impossible request is refused with its cause", async () => {
  await using mcp = await connect();
  for (
    const [name, args, message] of [
      [
        "area",
        { geometry: [[[0, 0], [1, 0], [37, 122]]] },
        /geometry\[0\]\[2\]: latitude 122.*swap/,
      ],
      ["area", { geometry: SHOPS }, /expected polygons, got Point/],
      ["bbox", { geometry: collection() }, /no coordinates/],
      ["midpoint", { from: [10, 20], to: [-170, -20] }, /antipodal/],
      ["buffer", { geometry: [0, 0], distance: 0 }, /outside 0.01 m to 9000 km/],
      ["buffer", { geometry: [0, 0], distance: -1 }, /needs a polygon/],
      ["union", { polygons: [[[[0, 0], [1, 1], [2, 2]]]] }, /no area/],
    ]
  ) assert.match(await mcp.fail(`${name}_tool`, args), message);
});

Deno.test("geometry past the limit on vertices or nesting is refused", async () => {
  await using mcp = await connect();
  const coordinates = Array(1_000_001).fill([0, 0]);
  assert.match(await mcp.fail("length_tool", { coordinates }), /limit of 1000000 vertices/);
  const geometry = Array(40).fill(0).reduce(
    (inner) => ({ type: "GeometryCollection", geometries: [inner] }),
    { type: "Point", coordinates: [0, 0] },
  );
  assert.match(await mcp.fail("bbox_tool", { geometry }), /nested over 32 levels/);
});

Deno.test("a message past the size limit is answered, and the server carries on", async () => {
  await using mcp = await launch([], {}, { client: "2025" });
  const geometry = " ".repeat(32 * 2 ** 20);
  await assert.rejects(mcp.call("area_tool", { geometry }), /over the 32 MiB limit/);
  assert.equal((await mcp.call("bearing_tool", { from: [0, 0], to: [0, 1] })).text, "0° (N)");
});

Deno.test("a confined server runs heavy work in a worker, and answers meanwhile", async () => {
  await using mcp = await launch([], {}, { client: "2025" });
  const polygons = Array.from({ length: 500 }, (_, i) => [circle([i / 100, 0], 5000)]);
  const work = mcp.call("union_tool", { polygons, units: "kilometers" });
  const quick = mcp.client.ping().then(() => "ping");
  assert.equal(await Promise.race([work, quick]), "ping");
  assertClose((await work).data.area, 5620, 20);
});

Deno.test("the geometry tools keep to their share of the catalogue", async () => {
  await using mcp = await connect({ toolsets: ["geometry"] });
  const bytes = (value) => new Blob([JSON.stringify(value)]).size;
  const read = mcp.tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  assert.equal(mcp.tools.length, 17);
  assert.ok(
    bytes(read) <= 12_500 && bytes(mcp.tools) <= 19_500,
    `${bytes(read)}, ${bytes(mcp.tools)}`,
  );
});
