import assert from "node:assert/strict";
import { collection, feature, mapServer, square } from "../map/support.ts";
import { town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertWarns, testInTown } from "./in_town.ts";

const zonesWith = (...properties) =>
  collection(properties.map((own, i) => square(i * 1000, 0, 1500, own)));

const NAMINGS = [
  [["West", "East"], { territory: "West" }, { territory: "East" }],
  [["A", "B"], { kind: "sales", fill: "#f00", code: "A" }, {
    kind: "sales",
    fill: "#0f0",
    code: "B",
  }],
  [["Queens", "Bronx"], { code: "Q", BoroName: "Queens" }, { code: "X", BoroName: "Bronx" }],
  [["North", "South"], { owner: "Al", Name: "North" }, { owner: "Bo", Name: "South" }],
  [["7", "9"], { id: 7, since: "2020-01-01T00:00Z" }, { id: 9, since: "2021-01-01T00:00Z" }],
  [["north", "south"], { fill: "red", kind: "x", id: "north" }, {
    fill: "blue",
    kind: "y",
    id: "south",
  }],
  [["Ohio", "Iowa"], { GEO_ID: "04US39", STATE: "Ohio" }, { GEO_ID: "04US19", STATE: "Iowa" }],
  [["1 Elm St", "2 Elm St"], { zone: "A", address: "1 Elm St" }, {
    zone: "A",
    address: "2 Elm St",
  }],
  [["4", "5"], { zone: 4 }, { zone: 5 }],
  [["#1", "#2"], { kind: "sales" }, { kind: "sales" }],
];

testInTown("zones are named by the column that tells them apart", async (mcp) => {
  for (const [names, ...properties] of NAMINGS) {
    const polygon = zonesWith(...properties);
    const within = await mcp.call("points_within_polygon_tool", { points: [town.center], polygon });
    assert.deepEqual(within.data.zones.map(({ name }) => name), names);
    const areas = await mcp.call("area_tool", { geometry: polygon });
    assert.deepEqual(areas.data.features.map(({ name }) => name), names);
  }
});

testInTown("tagged points are filtered and totalled by their zone's name", async (mcp) => {
  const polygon = zonesWith({ territory: "West" }, { territory: "Far West" });
  const points = collection(
    [[500, 1], [1200, 10], [2000, 100]].map(([east, spend]) =>
      feature("Point", town.at(east, 500), { spend })
    ),
  );
  const { ref } = await mcp.call("points_within_polygon_tool", { points, polygon });
  const filter = [{ column: "zones", value: "west" }];
  assert.equal((await mcp.call("read_data_tool", { ref, filter })).data.total, 2);
  const totals = await mcp.call("read_data_tool", { ref, group_by: "zones", sum: ["spend"] });
  assert.deepEqual(totals.data.rows, [[1, "West", 2, 11], [2, "Far West", 2, 110]]);
  assertWarns(totals, /A row in several groups counts in each/);
});

testInTown("a round names its stops from the file, and doubts a weak geocode", async (mcp) => {
  const streets = [town.addresses[0].name, "9 Nowhere Lane", town.addresses[1].name];
  const rows = streets.map((street, i) => `00${i},Buyer ${"XYZ"[i]},${street},Alderford`);
  const text = ["Order,Customer,Street,Town", ...rows].join("\n");
  const { ref } = await mcp.call("load_data_tool", { text });
  const located = await mcp.call("batch_geocode_tool", { ref, columns: ["Street", "Town"] });
  const coordinates = [town.landmarks.station.name, located.ref];
  const round = await mcp.call("optimization_tool", { coordinates, source: "first" });
  assertIncludes(round.text, "1. Grand Station", ". Buyer X", ". Buyer Y", ". Buyer Z");
  assertWarns(round, /coordinates\[1\]: 1 point came from a weak geocode/);
  const stops = (await mcp.read(round.ref)).features.slice(0, 4);
  assert.deepEqual(stops.map(({ properties }) => properties.visit_order), [1, 2, 3, 4]);
});

testInTown("a reshaped contour's stored area is that of its new shape", async (mcp) => {
  const reach = { coordinates: town.center, contours_minutes: [10], profile: "walking" };
  const { ref: polygon1 } = await mcp.call("isochrone_tool", reach);
  const units = "kilometers";
  for (
    const [tool, args] of [
      ["intersect_tool", { polygon1, polygon2: square(0, 0, 400), units }],
      ["difference_tool", { polygon1, polygon2: square(0, 0, 400), units }],
      ["buffer_tool", { geometry: polygon1, distance: 1, units }],
    ]
  ) {
    const { data, ref } = await mcp.call(tool, args);
    const [{ properties }] = (await mcp.read(ref)).features;
    assert.equal(properties.area_sqkm, Number(data.area.toFixed(3)));
  }
});

Deno.test("zones are drawn once, by name, whether or not their own ref is on the map", async () => {
  await using mcp = await mapServer();
  const polygon = await mcp.load(zonesWith({ territory: "West" }, { territory: "East" }).features);
  const inside = await mcp.ref("points_within_polygon", { points: [town.at(9, 9)], polygon });
  for (const payload_refs of [[inside], [inside, polygon]]) {
    const { scene } =
      (await mcp.call("render_map_tool", { payload_refs })).result._meta["mapbox/map"];
    assert.equal(scene.layers.flatMap(({ polygons }) => polygons).length, 2);
    assert.equal(scene.legend.map(({ label }) => label).join(", "), "Points inside, West, East");
  }
});

testInTown("a house number in a column of its own is part of the address", async (mcp) => {
  const [{ number, street, position }] = town.addresses;
  const text = `Name,House No,Street,Town\nA,${number},${street},Alderford\nB,,${street},Alderford`;
  const { ref, data } = await mcp.call("load_data_tool", { text });
  const columns = JSON.parse(/\[.*\]/.exec(data.warnings[0])[0]);
  assert.deepEqual(columns, ["House No", "Street", "Town"]);
  const located = await mcp.call("batch_geocode_tool", { ref, columns });
  assert.deepEqual((await mcp.read(located.ref)).features[0].geometry.coordinates, position);
  assert.deepEqual(located.data.weak.map(({ row }) => row), [2]);
});
