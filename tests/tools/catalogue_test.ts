/** What must hold for every tool. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Toolbox } from "../../src/mod.ts";
import { CLIENTS } from "../support/client.ts";
import { town } from "../support/fake_mapbox.ts";
import { needsShared, SHARED } from "../support/shared.ts";
import { assertIncludes, lonLat, testInTown } from "./in_town.ts";

const DEFAULT_TOOLS = new Toolbox().list();
const ALL_TOOLS = new Toolbox({ resourceFallback: true }).list();

/** Some clients drop an image that comes with structured content, so these declare none. */
const IMAGE_TOOLS = ["render_map_tool", "static_map_image_tool"];

const { station, museum, townHall } = town.landmarks;
const stops = [station, townHall, museum].map(({ position }) => lonLat(position));
const [from, , to] = stops;
const line = [station.position, townHall.position, museum.position];
const square = (
  east: number,
) => [[[0, 0], [900, 0], [900, 900], [0, 900], [0, 0]].map(([x, y]) => town.at(east + x, y))];
const overlapping = { polygon1: square(0), polygon2: square(300) };

/** A call to each tool. Those that the peer has are called in its way. */
const CALLS = {
  search_and_geocode_tool: { q: town.addresses[0].name },
  category_search_tool: { category: "park", proximity: from },
  reverse_geocode_tool: to,
  place_details_tool: { mapbox_id: museum.mapbox_id },
  ground_location_tool: { ...to, query: "museum" },
  reachable_places_tool: { origin: to, category: "museum", minutes: 5 },
  search_along_route_tool: { from, to, category: "pharmacy", limit: 2 },
  meeting_point_tool: { people: [{ location: from }, { location: to }], category: "park" },
  directions_tool: { coordinates: stops, geometries: "geojson" },
  matrix_tool: { coordinates: stops, profile: "mapbox/driving", annotations: "duration,distance" },
  isochrone_tool: { coordinates: from, contours_minutes: [5], generalize: 500 },
  map_matching_tool: { coordinates: [-300, -250, -150].map((east) => lonLat(town.at(east, 0))) },
  optimization_tool: { coordinates: stops },
  elevation_tool: { points: stops },
  render_map_tool: { markers: [{ coordinates: town.center }], summary: "Centre" },
  static_map_image_tool: { center: from, zoom: 12, size: { width: 64, height: 64 } },
  load_data_tool: { text: "name,lon,lat\nAda,1,2" },
  read_data_tool: {},
  batch_geocode_tool: { addresses: [town.addresses[0].name] },
  distance_tool: { from, to },
  bearing_tool: { from, to },
  midpoint_tool: { from, to },
  destination_tool: { origin: from, distance: 100, bearing: 90 },
  length_tool: { coordinates: line },
  area_tool: { geometry: square(0) },
  centroid_tool: { geometry: square(0) },
  bbox_tool: { geometry: line },
  buffer_tool: { geometry: town.center, distance: 1 },
  simplify_tool: { geometry: line },
  convex_tool: { points: square(0)[0].map(lonLat) },
  nearest_point_tool: { target: lonLat(town.center), points: stops },
  nearest_point_on_line_tool: { point: lonLat(town.center), line },
  points_within_polygon_tool: { points: stops, polygon: square(0) },
  union_tool: { polygons: Object.values(overlapping) },
  intersect_tool: overlapping,
  difference_tool: overlapping,
  resource_reader_tool: { uri: "mapbox://version" },
  category_list_tool: { limit: 5 },
};

async function callEach(mcp) {
  const { ref } = await mcp.call("load_data_tool", CALLS.load_data_tool);
  const calls = Object.entries({ ...CALLS, read_data_tool: { ref } });
  return Object.fromEntries(
    await Promise.all(calls.map(async ([name, args]) => [name, await mcp.call(name, args)])),
  );
}

/** A schema and all those inside it, each with its path. */
function* nodesOf(schema, path: string) {
  yield [schema, path];
  for (const [name, child] of Object.entries(schema.properties ?? {})) {
    yield* nodesOf(child, `${path}.${name}`);
  }
  for (const child of [schema.anyOf, schema.oneOf].flat()) if (child) yield* nodesOf(child, path);
  if (schema.items) yield* nodesOf(schema.items, path);
}

const bytesOf = (value: unknown) => new Blob([JSON.stringify(value)]).size;

Deno.test("the default catalogue keeps to its two size limits", () => {
  const essentials = DEFAULT_TOOLS.map(({ name, description, inputSchema }) => (
    { name, description, inputSchema }
  ));
  assert.ok(bytesOf(essentials) <= 36_000, `The essentials take ${bytesOf(essentials)} bytes`);
  assert.ok(bytesOf(DEFAULT_TOOLS) <= 59_000, `The whole takes ${bytesOf(DEFAULT_TOOLS)} bytes`);
});

Deno.test("no schema uses anything that a known client refuses", () => {
  const portable = new Set([
    ...["type", "properties", "required", "items", "anyOf", "enum", "default", "description"],
    ...["minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength"],
  ]);
  assert.ok(ALL_TOOLS.length <= 40);
  for (const { name, inputSchema, outputSchema } of ALL_TOOLS) {
    assert.ok(`mapbox-mcp-server__${name}`.length <= 60);
    for (const schema of outputSchema ? [inputSchema, outputSchema] : [inputSchema]) {
      assert.deepEqual([schema.type, schema.anyOf], ["object", undefined], name);
      for (const [node, path] of nodesOf(schema, name)) {
        assert.deepEqual(Object.keys(node).filter((key) => !portable.has(key)), [], path);
        const isAnyItem = schema === outputSchema && Object.keys(node).length === 0;
        assert.ok(typeof node.type === "string" || node.anyOf || isAnyItem, `${path} has no type`);
        assert.ok(Object.values(node.properties ?? {}).every((p) => p.type || p.anyOf), path);
        assert.equal(node.type === "array", node.items?.constructor === Object, path);
      }
    }
  }
});

Deno.test("each tool has a title, annotations and an output schema", () => {
  for (const { name, title, annotations, outputSchema } of ALL_TOOLS) {
    assert.ok(title, name);
    assert.equal(annotations.readOnlyHint, true, name);
    assert.equal(typeof annotations.openWorldHint, "boolean", name);
    assert.ok(outputSchema || IMAGE_TOOLS.includes(name), name);
  }
});

Deno.test("each description names a neighbour, and only tools that exist", () => {
  const withoutRival = ["load_data_tool", "read_data_tool", "simplify_tool"];
  for (const { name, description, inputSchema } of DEFAULT_TOOLS) {
    const named = JSON.stringify([description, inputSchema]).match(/\w+_tool\b/g) ?? [];
    assert.ok(named.length > 0 || withoutRival.includes(name), `${name} names no neighbour`);
    for (const other of named) assert.ok(DEFAULT_TOOLS.some((tool) => tool.name === other), other);
  }
});

for (const client of CLIENTS) {
  testInTown(`every tool's result validates in a ${client} client`, async (mcp) => {
    assert.deepEqual(Object.keys(CALLS).sort(), mcp.tools.map(({ name }) => name).sort());
    const answers = await callEach(mcp);
    for (const { name, outputSchema } of mcp.tools) {
      const { text, data, ref } = answers[name];
      assert.equal(data !== null, outputSchema !== undefined, name);
      assert.doesNotMatch(text, /undefined|NaN|\[object|unknown argument/, name);
      if (ref) assertIncludes(text, ref);
    }
  }, { client, resourceFallback: true });
}

testInTown("a tool that says it is offline sends nothing", async (mcp, api) => {
  const { ref } = await mcp.call("load_data_tool", CALLS.load_data_tool);
  for (const { name } of mcp.tools.filter(({ annotations }) => !annotations!.openWorldHint)) {
    await mcp.call(name, name === "read_data_tool" ? { ref } : CALLS[name]);
  }
  assert.deepEqual(api.requests, []);
});

const peerTools = () => JSON.parse(readFileSync(join(SHARED, "peer-tools.json"), "utf8"));

Deno.test("all the peer's arguments and their values are taken", needsShared, () => {
  const missing: string[] = [];
  for (const [name, { input }] of Object.entries(peerTools())) {
    const { inputSchema } = ALL_TOOLS.find((tool) => tool.name === name)!;
    const ours = Map.groupBy(nodesOf(inputSchema, name), ([, path]) => path);
    for (const [node, path] of nodesOf(input, name)) {
      const nodes = ours.get(path)?.map(([node]) => node);
      // Where we advertise an object without its fields, the call's own reader takes them.
      const parent = ours.get(path.replace(/\.[^.]+$/, ""));
      if (!nodes && parent?.some(([{ properties }]) => properties)) missing.push(path);
      const options = nodes?.flatMap((node) => node.enum ?? []) ?? [];
      for (const value of options.length > 0 ? node.enum ?? [] : []) {
        if (!options.includes(value)) missing.push(`${path}=${value}`);
      }
    }
    const demanded = inputSchema.required?.filter((key) => !input.required?.includes(key));
    missing.push(...demanded?.map((key) => `${name}.${key} is required`) ?? []);
  }
  assert.deepEqual(missing, []);
});

/** The peer's fields that are left out on purpose. */
const TRIMMED = [
  // The address and geometry say the same, and place_details_tool has both.
  /^category_search_tool\.features\.properties\.(context|coordinates)$/,
  // Eight long ids for each result, where `types` fetches the one that is wanted.
  /^reverse_geocode_tool\.features\.properties\.context\.\w+\.mapbox_id$/,
  // The route has these as instructions, leg_summaries and intersecting_admins.
  /^directions_tool\.routes\.legs\.(steps|summary|admins)$/,
  // Mapbox's own bookkeeping.
  /^(directions|optimization)_tool\..*(weight|uuid|trips_index)$/,
  // A failure is an error, and no resource is binary.
  /^((matrix|optimization)_tool\.message|resource_reader_tool\.blob)$/,
];

/** The paths of the fields that `schema` has at its top, or requires below, and `value` lacks. */
function lacking(schema, value, path: string, isTop = true): string[] {
  if (Array.isArray(value)) {
    return value.flatMap((item) => lacking(schema.items ?? {}, item, path, false));
  }
  return Object.entries(value ? schema.properties ?? {} : {}).flatMap(([key, child]) =>
    key in value
      ? lacking(child, value[key], `${path}.${key}`, false)
      : isTop || schema.required?.includes(key)
      ? [`${path}.${key}`]
      : []
  );
}

testInTown("results have the peer's fields", async (mcp) => {
  const answers = await callEach(mcp);
  const missing = Object.entries(peerTools())
    .flatMap(([name, { output }]) => lacking(output ?? {}, answers[name].data, name));
  assert.deepEqual(missing.filter((path) => !TRIMMED.some((field) => field.test(path))), []);
}, { ...needsShared, resourceFallback: true });
