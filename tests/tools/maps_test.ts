import assert from "node:assert/strict";
import { Toolbox } from "../../src/mod.ts";
import { collection, customers, feature, mapServer, square } from "../map/support.ts";
import { CLIENTS, connect, launch } from "../support/client.ts";
import { makeToken, PUBLIC_TOKEN, TOKEN, town } from "../support/fake_mapbox.ts";
import { encodePolyline } from "../support/mapbox/plane.ts";

const { station, museum, farTown } = town.landmarks;
const [longitude, latitude] = town.center;
const PIN = { markers: [{ coordinates: town.center }] };
const NO_APPS = { capabilities: {} };

const bytes = (value) => new Blob([JSON.stringify(value)]).size;
const handoffOf = ({ result }) => result._meta?.["mapbox/map"];
const imageOf = ({ result }) => result.content.find(({ type }) => type === "image");
const labels = (list) => list.map(({ label }) => label);
const ofType = ({ overlays }, wanted) => overlays.filter(({ type }) => type === wanted);

async function sceneOf(mcp, ...payload_refs) {
  return handoffOf(await mcp.call("render_map_tool", { payload_refs })).scene;
}

function replayOf({ result }) {
  const note = result.content.find(({ text }) => text?.startsWith("For the map page only: "));
  return note && JSON.parse(note.text.slice(note.text.indexOf("{")));
}

for (const client of CLIENTS) {
  Deno.test(`a ${client} client's page gets the scene, and its model a sentence`, async () => {
    await using mcp = await mapServer({ client });
    const route = await mcp.ref("directions", { coordinates: [town.center, farTown.position] });
    const answer = await mcp.call("render_map_tool", { payload_refs: [route], summary: "Drive" });
    assert.equal(answer.text, "The map is in the chat (1 layer, 2 markers).");
    assert.deepEqual(answer.data, {
      rendered: true,
      layer_count: 1,
      marker_count: 2,
      summary: "Drive",
      message: answer.text,
    });
    assert.ok(bytes(answer.result.content) < 400);
    const { scene, token } = handoffOf(answer);
    assert.equal(token, PUBLIC_TOKEN);
    assert.equal(scene.style, "mapbox/standard");
    assert.ok(scene.layers[0].lines[0].coordinates.length > 4000);
    assert.equal(mcp.api.billed.directions, 1);
  });
}

Deno.test("a route has lettered ends, and its alternatives lie under it", async () => {
  await using mcp = await mapServer();
  const coordinates = [station.name, museum.name];
  const scene = await sceneOf(
    mcp,
    await mcp.ref("directions", { coordinates, alternatives: true }),
  );
  assert.equal(scene.title, `${station.name} to ${museum.name}`);
  assert.deepEqual(labels(scene.markers), ["A", "B"]);
  assert.match(scene.legend[1].label, /^Alternative 1 · [\d.]+ min · [\d.]+ km$/);
  const colors = scene.legend.map(({ color }) => color);
  assert.equal(new Set(colors).size, 3);
  assert.deepEqual(scene.layers.map(({ look }) => look.color), colors.toReversed());
});

Deno.test("two isochrones are filled, graded and told apart", async () => {
  await using mcp = await mapServer();
  const from = (coordinates) =>
    mcp.ref("isochrone", { coordinates, profile: "walking", contours_minutes: [5, 10] });
  const scene = await sceneOf(mcp, await from(station.name), await from(town.center));
  assert.deepEqual(labels(scene.legend), [
    `5 min walking from ${station.name}`,
    `10 min walking from ${station.name}`,
    "5 min walking",
    "10 min walking",
  ]);
  assert.equal(new Set(scene.layers.map(({ look }) => look.color)).size, 4);
  assert.deepEqual(scene.layers.map(({ polygons }) => polygons.length), [1, 1, 1, 1]);
});

Deno.test("results with one title get a colour and a legend entry each", async () => {
  await using mcp = await mapServer();
  const to = (end) => mcp.ref("buffer", { geometry: end, distance: 1 });
  const { legend } = await sceneOf(mcp, await to(station.position), await to(museum.position));
  assert.equal(legend[1].label, `${legend[0].label} (2)`);
  assert.notEqual(legend[0].color, legend[1].color);
});

Deno.test("places and stops carry the numbers that their results gave them", async () => {
  await using mcp = await mapServer();
  const search = await mcp.ref("category_search", { category: "gas_station", limit: 4 });
  const stops = town.inCategory("hotel").slice(0, 5).map(({ position }) => position);
  for (const ref of [search, await mcp.ref("optimization", { coordinates: stops })]) {
    const points = (await mcp.read(ref)).features.filter((f) => f.geometry.type === "Point");
    const { markers, title } = await sceneOf(mcp, ref);
    assert.match(title, /^(Gas station|Trip)/);
    assert.deepEqual(
      markers.map(({ label, coordinates }) => [label, coordinates]),
      points.map(({ geometry }, index) => [`${index + 1}`, geometry.coordinates]),
    );
  }
  assert.equal((await sceneOf(mcp, `${search}#3`)).markers.length, 1);
});

Deno.test("the raw trace is dashed, under the matched one", async () => {
  await using mcp = await mapServer();
  const coordinates = town.trace(town.route(town.at(-900, 0), town.at(-200, 600)));
  const scene = await sceneOf(mcp, await mcp.ref("map_matching", { coordinates }));
  assert.deepEqual(scene.layers.map(({ stroke }) => stroke), ["dashed", "cased"]);
  assert.deepEqual(labels(scene.legend), ["Matched trace", "Recorded trace"]);
});

Deno.test("zones are named in the legend, and lie under points whatever the order", async () => {
  await using mcp = await mapServer();
  const points = await mcp.load(customers(500));
  const zones = await mcp.load([square(0, 0, 900, { Name: "East" }), square(-900, 0, 900)]);
  const scene = await sceneOf(mcp, points, zones);
  assert.deepEqual(labels(scene.legend), ["Data", "East", "Data 2"]);
  assert.deepEqual(scene.layers.map(({ points }) => points.length), [0, 0, 500]);

  const polygon = collection(Array.from({ length: 50 }, (_, i) => square(i * 50, 0, 50)));
  const inside = await sceneOf(mcp, await mcp.ref("points_within_polygon", { points, polygon }));
  assert.deepEqual(labels(inside.legend), ["Points inside", "Zones"]);
  assert.deepEqual(inside.layers.map(({ polygons }) => polygons.length), [50]);
});

Deno.test("hand-made layers, markers, legend and camera join the refs", async () => {
  await using mcp = await mapServer();
  const zone = await mcp.load([square(0, 0, 500)]);
  const paint = { "line-color": ["get", "tint"], "line-width": 7 };
  const line = feature("LineString", [town.center, museum.position], { tint: "red" });
  const { scene } = handoffOf(
    await mcp.call("render_map_tool", {
      payload_refs: [zone],
      layers: [
        { id: "same", type: "line", data: line, paint, slot: "top" },
        { id: "same", type: "fill", data: zone },
      ],
      markers: [
        { coordinates: town.center, style: "start" },
        { coordinates: station.position, style: "numbered", popup: "Change here" },
        { coordinates: museum.position, label: "Museum", color: "teal", mapbox_id: "abc" },
      ],
      legend: [{ label: "Mine", color: "f00", opacity: 0.5 }],
      camera: { center: town.center },
      baseStyle: "standard-satellite",
      baseMapConfig: { lightPreset: "dusk" },
    }),
  );
  assert.deepEqual(scene.layers.map(({ gl }) => gl), [
    undefined,
    { type: "line", paint, slot: "top" },
    { type: "fill" },
  ]);
  assert.deepEqual(scene.markers.map(({ label, properties }) => [label, properties]), [
    ["A", {}],
    ["1", { name: "Change here" }],
    [undefined, { name: "Museum", mapbox_id: "abc" }],
  ]);
  assert.deepEqual(scene.legend, [{ label: "Mine", color: "#ff0000", opacity: 0.5 }]);
  assert.deepEqual(scene.camera, { center: town.center, zoom: 12 });
  assert.deepEqual([scene.style, scene.config], ["mapbox/standard-satellite", {
    lightPreset: "dusk",
  }]);
});

Deno.test("the camera takes the short way across the antimeridian", async () => {
  await using mcp = await mapServer();
  const ref = await mcp.load([feature("LineString", [[178, -18], [-179, -16]])]);
  const scene = await sceneOf(mcp, ref);
  assert.deepEqual(scene.camera.bounds, [178, -18, 181, -16]);
  assert.deepEqual(scene.layers[0].lines[0].coordinates, [[178, -18], [181, -16]]);

  await mcp.call("static_map_image_tool", { payload_refs: [ref] });
  const { view, overlays } = mcp.lastImage();
  assert.equal(view.center[0], 179.5);
  assert.deepEqual(overlays.map(({ line }) => line.map(([x]) => x)).sort(), [[-180, -179], [
    178,
    180,
  ]]);
});

Deno.test("30,000 points fit in one result, and every one is counted", async () => {
  await using mcp = await mapServer();
  const answer = await mcp.call("render_map_tool", {
    payload_refs: await mcp.load(customers(30_000)),
  });
  assert.ok(bytes(answer.result) < 1_000_000);
  const [{ points }] = handoffOf(answer).scene.layers;
  assert.equal(points.reduce((total, { count = 1 }) => total + count, 0), 30_000);
  assert.match(answer.text, /Nearby points are merged/);
});

Deno.test("a dead ref is left off with a warning, or is the error if it is all there is", async () => {
  await using mcp = await mapServer();
  const payload_refs = ["mapbox://ref/gone2345"];
  const { text } = await mcp.call("render_map_tool", { ...PIN, payload_refs });
  assert.match(text, /Warning: Left off the map: .*gone2345.*Repeat the call/);
  for (const tool of ["render_map_tool", "static_map_image_tool"]) {
    assert.match(await mcp.fail(tool, { payload_refs }), /unknown or has expired/);
    assert.match(await mcp.fail(tool), /nothing to draw/);
  }
});

Deno.test("bad arguments are refused before any request", async () => {
  await using mcp = await mapServer();
  const overlay = (own) => ["static_map_image_tool", { overlays: [own] }];
  for (
    const [[tool, args], message] of [
      [["render_map_tool", { markers: [{ coordinates: [45, -122] }] }], /markers\[0\].*latitude/],
      [["render_map_tool", { markers: [{ coordinates: [0, 0], color: "url(x)" }] }], /CSS colour/],
      [["render_map_tool", { camera: { bounds: [[0, 5], [1, 4]] } }], /south-west corner first/],
      [
        ["render_map_tool", { layers: [{ type: "line", data: { type: "Oops" } }] }],
        /layers\[0\]\.data/,
      ],
      [["static_map_image_tool", { center: town.center, style: "a/b/../c" }], /expected an id/],
      [
        ["static_map_image_tool", { center: town.center, style: "standard" }],
        /mapbox\/streets-v12/,
      ],
      [["static_map_image_tool", { size: { width: 1281, height: 1 } }], /size\.width/],
      [overlay({ type: "marker", longitude }), /overlays\[0\]\.latitude is required/],
      [overlay({ type: "custom-marker", longitude, latitude, url: "file:///a" }), /http or https/],
      [overlay({ type: "path", encodedPolyline: "1, 2" }), /not an encoded polyline/],
    ]
  ) assert.match(await mcp.fail(tool, args), message);
  assert.deepEqual(mcp.api.requests, []);
});

Deno.test("without apps, or with the UI off, the result is an image and says so", async () => {
  for (const options of [NO_APPS, { ui: false }]) {
    await using mcp = await mapServer(options);
    const payload_refs = await mcp.load([square(0, 0, 500)]);
    const answer = await mcp.call("render_map_tool", { payload_refs });
    assert.equal(
      answer.text,
      "A static image of the map is attached (1 layer, 0 markers). Legend: royalblue: Data.",
    );
    assert.equal(imageOf(answer).mimeType, "image/png");
    assert.deepEqual([answer.data, handoffOf(answer)], [null, undefined]);
    assert.deepEqual(mcp.api.requests.map(({ image }) => image.style), ["mapbox/streets-v12"]);
  }
});

Deno.test("an image takes the classic style nearest to the Standard one asked for", async () => {
  await using mcp = await mapServer(NO_APPS);
  await mcp.call("render_map_tool", { ...PIN, baseStyle: "standard-satellite" });
  assert.equal(mcp.lastImage().style, "mapbox/satellite-streets-v12");
  const night = await mcp.call("render_map_tool", {
    ...PIN,
    baseMapConfig: { lightPreset: "night" },
  });
  assert.equal(mcp.lastImage().style, "mapbox/dark-v11");
  assert.match(night.text, /only approximates baseMapConfig/);
});

Deno.test("a map that cannot be drawn is an error", async () => {
  await using mcp = await mapServer({ token: undefined });
  assert.match(await mcp.fail("render_map_tool", PIN), /needs a Mapbox access token/);
});

Deno.test("the page gets the caller's public token, their account's, or the operator's", async () => {
  const own = makeToken("pk", "ana", "own");
  const operators = makeToken("pk", "operator");
  const unlisting = makeToken("sk", "ana", "noscope");
  for (
    const [token, publicToken, expected] of [
      [own, operators, own],
      [makeToken("tk", "ana"), operators, makeToken("pk", "ana")],
      [unlisting, operators, operators],
      [unlisting, TOKEN, undefined],
    ]
  ) {
    await using mcp = await mapServer({ token, publicToken });
    const answer = await mcp.call("render_map_tool", PIN);
    assert.equal(handoffOf(answer)?.token, expected);
    assert.doesNotMatch(JSON.stringify(answer.result), /[st]k\.eyJ/);
    assert.doesNotMatch(JSON.stringify([answer.result.content, answer.data]), /pk\.eyJ/);
    if (expected) continue;
    assert.ok(imageOf(answer));
    assert.match(answer.text, /static image.*\nWarning: A live map needs a public token/);
  }
});

Deno.test("no caller gets another's public token or scene", async () => {
  await using mcp = await mapServer();
  const toolbox = new Toolbox({ endpoint: mcp.api.endpoint });
  const as = async (token, tool, args) => (
    { result: await toolbox.call(tool, args, { token, showsApps: true }) }
  );
  const ana = makeToken("sk", "ana");
  const made = await as(ana, "buffer_tool", { geometry: town.center, distance: 1 });
  const args = { payload_refs: [made.result.structuredContent!.ref], _page: "scene" };
  assert.equal(handoffOf(await as(ana, "render_map_tool", args)).token, makeToken("pk", "ana"));
  // The second token claims Ana's account, but Mapbox does not accept it.
  for (
    const [caller, token] of [
      [makeToken("sk", "bo"), makeToken("pk", "bo")],
      [makeToken("sk", "ana", "invalid"), undefined],
    ]
  ) {
    assert.deepEqual(handoffOf(await as(caller, "render_map_tool", args)), {
      scene: undefined,
      token,
      missing: args.payload_refs,
    });
  }
});

Deno.test("the calls behind a map are noted in order, if short and cheap to repeat", async () => {
  await using mcp = await mapServer();
  const trip = { coordinates: [station.position, museum.position] };
  const route = await mcp.ref("directions", trip);
  const corridor = await mcp.ref("buffer", { geometry: route, distance: 0.2 });
  const long = await mcp.load(customers(50));
  const addresses = town.addresses.slice(0, 11).map(({ name }) => name);
  const costly = await mcp.ref("batch_geocode", { addresses, proximity: town.center });
  const answer = await mcp.call("render_map_tool", {
    payload_refs: [corridor, long, costly, route],
  });
  assert.deepEqual(replayOf(answer).steps, [
    [route, "directions_tool", trip],
    [corridor, "buffer_tool", { geometry: route, distance: 0.2 }],
  ]);
});

Deno.test("the page is a small resource with its policy, and holds no token", async () => {
  await using mcp = await mapServer({ toolsets: ["maps"], publicToken: PUBLIC_TOKEN });
  assert.equal(mcp.tools[0]._meta.ui.resourceUri, "ui://mapbox/map-app/index.html");
  for (const { name, _meta } of mcp.tools) {
    const [page] = (await mcp.client.readResource({ uri: _meta.ui.resourceUri })).contents;
    assert.equal(page.mimeType, "text/html;profile=mcp-app");
    assert.deepEqual(page._meta.ui.csp.resourceDomains, ["https://api.mapbox.com"]);
    assert.ok(page.text.includes(`data-tool="${name}"`) && bytes(page.text) < 100_000);
    assert.doesNotMatch(page.text, /k\.eyJ/);
  }
});

Deno.test("a confined server serves the page and draws an image", async () => {
  await using fake = await mapServer();
  const env = { MAPBOX_API_ENDPOINT: fake.api.endpoint, MAPBOX_ACCESS_TOKEN: TOKEN };
  await using mcp = await launch([], env, { client: "2025" });
  const { contents } = await mcp.client.readResource({ uri: "ui://mapbox/map-app/index.html" });
  assert.match(contents[0].text, /^<!DOCTYPE html>/);
  assert.equal(imageOf(await mcp.call("render_map_tool", PIN)).mimeType, "image/png");
});

Deno.test("with the UI off, nothing points to the page", async () => {
  await using mcp = await mapServer({ ui: false });
  assert.doesNotMatch(JSON.stringify([mcp.tools, await mcp.client.listResources()]), /ui:\/\//);
  const answer = await mcp.call("static_map_image_tool", { center: station.name, _page: "scene" });
  assert.deepEqual(answer.result.content.map(({ type }) => type), ["text", "image"]);
  assert.equal(handoffOf(answer), undefined);
});

Deno.test("the map tools keep to their share of the catalogue", async () => {
  await using mcp = await connect({ toolsets: ["maps"] });
  const read = mcp.tools.map((
    { name, description, inputSchema },
  ) => ({ name, description, inputSchema }));
  assert.equal(read.length, 2);
  assert.ok(bytes(read) <= 6_000, `${bytes(read)}`);
});

Deno.test("an image takes each of the peer's overlays", async () => {
  await using mcp = await mapServer(NO_APPS);
  const line = [[-95.01, 45], [-95, 45.005], [-94.99, 45]];
  const url = "https://example.com/a(1),b.png?x=#y";
  const answer = await mcp.call("static_map_image_tool", {
    center: { longitude, latitude },
    zoom: 13,
    size: { width: 400, height: 300 },
    style: "mapbox/dark-v11",
    highDensity: true,
    overlays: [
      { type: "marker", longitude, latitude, size: "large", label: "12", color: "f00" },
      { type: "marker", longitude, latitude, label: "Cafe" },
      { type: "marker", longitude, latitude, label: "Q),pin-l(0,0)" },
      { type: "custom-marker", longitude, latitude, url },
      { type: "path", encodedPolyline: encodePolyline(line, 5), strokeColor: "00ff00" },
      { type: "geojson", data: square(0, 0, 500, { fill: "#123456", "stroke-width": 3 }) },
    ],
  });
  assert.equal(answer.text, "A 400×300 map image is attached.");
  assert.equal(answer.data, null);
  const image = mcp.lastImage();
  assert.deepEqual(
    [image.style, image.view.center, image.view.zoom, image.width, image.height, image.retina],
    ["mapbox/dark-v11", town.center, 13, 400, 300, true],
  );
  assert.deepEqual(
    ofType(image, "pin").map(({ size, label, color }) => [size, label, color]).sort(),
    [
      ["l", "12", "ff0000"],
      ["s", "cafe", "2563eb"],
      ["s", "q", "2563eb"],
    ],
  );
  assert.equal(ofType(image, "url")[0].url, url);
  const [path, area] = ofType(image, "path");
  assert.deepEqual([path.line, path.width, path.stroke], [line, 5, "00ff00"]);
  assert.deepEqual([area.fill, area.width], ["123456", 3]);
});

Deno.test("an image centres on a place name, which its page need not look up again", async () => {
  await using mcp = await mapServer();
  const answer = await mcp.call("static_map_image_tool", { center: station.name });
  assert.deepEqual(mcp.lastImage().view.center, station.position);
  assert.deepEqual(replayOf(answer).resolved, { center: station.position });
});

Deno.test("a 500 km route and detailed isochrones are simplified until the URL fits", async () => {
  await using mcp = await mapServer(NO_APPS);
  const route = await mcp.ref("directions", { coordinates: [town.center, farTown.position] });
  await mcp.call("static_map_image_tool", { payload_refs: [route] });
  const [{ line }] = ofType(mcp.lastImage(), "path");
  assert.ok(line.length > 50);
  assert.ok(
    town.metres(line[0], town.center) < 100 && town.metres(line.at(-1), farTown.position) < 100,
  );

  const contours_minutes = [10, 20, 30, 40];
  const rings = await mcp.ref("isochrone", {
    coordinates: town.center,
    profile: "walking",
    contours_minutes,
  });
  await mcp.call("static_map_image_tool", {
    payload_refs: [rings],
    size: { width: 1280, height: 1280 },
  });
  assert.equal(ofType(mcp.lastImage(), "path").filter(({ fill }) => fill).length, 4);
  assert.deepEqual(mcp.api.refusals, []);
});

Deno.test("an image says what it has no room for, and when it shows none of the data", async () => {
  await using mcp = await mapServer(NO_APPS);
  const squares = Array.from({ length: 150 }, (_, i) => square(i * 20 - 1500, 0, 10 + i));
  const payload_refs = [await mcp.load(customers(2000)), await mcp.load(squares)];
  const { text } = await mcp.call("static_map_image_tool", { payload_refs });
  const [pins, paths] = ["pin", "path"].map((type) => ofType(mcp.lastImage(), type).length);
  assert.ok(pins >= 25 && paths >= 40);
  assert.match(text, new RegExp(`room for ${pins} pins, spread among the 2000 points`));
  assert.match(text, new RegExp(`only the largest ${paths} of 150 shapes`));

  const away = await mcp.call("static_map_image_tool", { payload_refs, center: [0, 0] });
  assert.match(away.text, /All of the data is outside the image/);
});

Deno.test("an image over 1 MB is asked for again, smaller", async () => {
  await using mcp = await mapServer(NO_APPS);
  const heavy = () =>
    new Response(new Uint8Array(800_000), { headers: { "content-type": "image/png" } });
  const args = { center: town.center, highDensity: true };
  mcp.api.intercept("@2x", heavy);
  const answer = await mcp.call("static_map_image_tool", args);
  assert.equal(imageOf(answer).mimeType, "image/jpeg");
  assert.match(answer.text, /normal density, to stay under 1 MB/);

  mcp.api.intercept("/static/", heavy);
  assert.match(await mcp.fail("static_map_image_tool", args), /over the 1 MB.*smaller size/);
});

Deno.test("an answer that is no image is an error, and an unknown style names a good one", async () => {
  await using mcp = await mapServer(NO_APPS);
  const center = town.center;
  assert.match(
    await mcp.fail("static_map_image_tool", { center, style: "mapbox/nonesuch" }),
    /Style not found.*mapbox\/streets-v12/s,
  );
  mcp.api.intercept(
    "/static/",
    () => new Response("<html>", { headers: { "content-type": "text/html" } }),
  );
  assert.match(await mcp.fail("static_map_image_tool", { center }), /text\/html/);
});

Deno.test("a marker can stand on a ref, and an image's legend names it", async () => {
  await using mcp = await mapServer(NO_APPS);
  const coordinates = `${await mcp.ref("search_and_geocode", { q: station.name })}#1`;
  const markers = [{ coordinates, color: "red", label: "Meet here" }];
  const { text } = await mcp.call("render_map_tool", { markers });
  assert.match(text, /Legend: red: Meet here\./);
  const [pin] = mcp.lastImage().overlays;
  assert.ok(town.metres(pin.position, station.position) < 2);
});
