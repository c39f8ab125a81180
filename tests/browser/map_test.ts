import assert from "node:assert/strict";
import { colord } from "colord";
import { customers, feature, mapServer, square } from "../map/support.ts";
import { makeToken, PUBLIC_TOKEN, town } from "../support/fake_mapbox.ts";
import { LAND } from "./base_map.ts";
import { startHost } from "./host.ts";

const { station, museum, markup } = town.landmarks;
const [BLUE, ORANGE] = ["#2563eb", "#ea580c"];
const RENDER = "render_map_tool";
/** On Main Street, which the drive from the station to the centre follows. */
const ON_ROUTE = town.at(-1100, 0);
/** In the middle of a block. */
const OFF_ROAD = town.at(-1100, 300);

let host: Awaited<ReturnType<typeof startHost>>;
Deno.test.beforeAll(async () => host = await startHost());
Deno.test.afterAll(() => host.close());

/** The browser outlives each test. */
function test(name: string, fn: () => Promise<void>) {
  Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });
}

async function assertColors(view, ...expected: [position: number[], color: string][]) {
  const seen = await view.colorsAt(...expected.map(([position]) => position));
  for (const [index, [position, color]] of expected.entries()) {
    const { r, g, b } = colord(color).toRgb();
    const isNear = [r, g, b].every((value, channel) => Math.abs(value - seen[index][channel]) < 8);
    assert.ok(isNear, `${position} is rgb(${seen[index]}), not ${color}`);
  }
}

async function clickAt(view, position: number[]) {
  await view.drawn();
  await view.page.mouse.click(...(await view.pixelsOf([position]))[0]);
}

const drive = async (mcp) => ({
  payload_refs: [await mcp.ref("directions", { coordinates: [station.position, town.center] })],
});
const popupOf = (view) => view.frame.locator(".mapboxgl-popup");
const called = (view) => view.calls.map(({ name }) => name);
const toldModel = (view) =>
  view.page.waitForFunction(() => globalThis.toldModel[0]).then((told) => told.jsonValue());

for (const keeps of ["_meta", "structuredContent", "content"] as const) {
  test(`a route is drawn in a host that passes on ${keeps}, with no request repeated`, async () => {
    await using mcp = await mapServer();
    await using view = await host.show(mcp, RENDER, await drive(mcp), { keeps });
    await assertColors(view, [ON_ROUTE, BLUE], [OFF_ROAD, LAND.day]);
    assert.deepEqual((await view.texts(".mapboxgl-marker")).sort(), ["A", "B"]);
    assert.deepEqual(called(view), keeps === "_meta" ? [] : [RENDER]);
    assert.equal(mcp.api.billed.directions, 1);
    for (const { hostname, pathname, searchParams } of view.requests) {
      assert.match(
        hostname + pathname,
        /^(events\.mapbox\.com|api\.mapbox\.com\/(mapbox-gl-js|styles|map-sessions))\//,
      );
      assert.ok([null, PUBLIC_TOKEN].includes(searchParams.get("access_token")));
    }
  });
}

test("two routes differ in colour and legend, and each has a popup", async () => {
  await using mcp = await mapServer();
  const { payload_refs } = await drive(mcp);
  const coordinates = [town.at(0, 1000), town.at(0, 200)];
  payload_refs.push(await mcp.ref("directions", { coordinates }));
  await using view = await host.show(mcp, RENDER, { payload_refs });
  await assertColors(view, [ON_ROUTE, BLUE], [town.at(0, 500), ORANGE]);
  const swatches = await view.frame.locator("#legend i")
    .evaluateAll((all) => all.map((swatch) => getComputedStyle(swatch).backgroundColor));
  assert.deepEqual(swatches.map((color) => colord(color).toHex()), [BLUE, ORANGE]);
  await clickAt(view, town.at(0, 500));
  assert.match(await popupOf(view).innerText(), /^Route\s+[\d.]+ min · 800 m/);
  await clickAt(view, ON_ROUTE);
  await popupOf(view).filter({ hasText: " km" }).waitFor();
});

test("contours deepen towards their origin", async () => {
  await using mcp = await mapServer();
  const payload_refs = await mcp.ref("isochrone", {
    coordinates: town.at(-1200, 0),
    profile: "walking",
    contours_minutes: [8, 16],
  });
  await using view = await host.show(mcp, RENDER, { payload_refs });
  const spots = [100, 1100, 1700].map((west) => town.at(-1200 - west, 100));
  const [inner, outer, beyond] = (await view.colorsAt(...spots)).map(([red]) => red);
  assert.ok(inner < outer - 15 && outer < beyond - 15, `${[inner, outer, beyond]}`);
});

test("the panel and the pins are tied, by mouse and by keyboard", async () => {
  await using mcp = await mapServer();
  const payload_refs = await mcp.ref("category_search", {
    category: "hotel",
    proximity: town.center,
    limit: 4,
  });
  const names = (await mcp.read(payload_refs)).features.map(({ properties }) => properties.name);
  await using view = await host.show(mcp, RENDER, { payload_refs });
  await view.drawn();
  assert.deepEqual(await view.texts("#results b"), names);

  await view.frame.locator("#map").getByTitle(names[1]).click();
  await popupOf(view).getByText("hours").waitFor();
  assert.deepEqual(await view.texts("#results [aria-current] b"), [names[1]]);

  await view.frame.locator("#results button").nth(1).focus();
  await view.page.keyboard.press("Tab");
  await view.page.keyboard.press("Enter");
  await popupOf(view).filter({ hasText: names[2] }).getByText("hours").waitFor();
  assert.deepEqual(await view.texts("#map [aria-current]"), ["3"]);
  await view.page.keyboard.press("Escape");
  await popupOf(view).waitFor({ state: "detached" });

  await view.page.keyboard.press("Enter");
  await popupOf(view).getByText("hours").waitFor();
  assert.equal(mcp.api.billed.details, 2);
});

test("a hand-placed marker opens its details, whose links go to the host", async () => {
  await using mcp = await mapServer();
  const markers = [{ coordinates: museum.position, mapbox_id: museum.mapbox_id }];
  await using view = await host.show(mcp, RENDER, { markers });
  await clickAt(view, museum.position);
  await popupOf(view).filter({ hasText: museum.name }).getByRole("link").click();
  const link = await view.page.waitForFunction(() => globalThis.links[0]);
  assert.match(await link.jsonValue(), /^https:\/\/example\.com\//);
});

test("markup stays text wherever it is shown", async () => {
  await using mcp = await mapServer();
  const { name } = markup;
  const properties = { name, [name]: name, website: "javascript:alert(1)" };
  await using view = await host.show(mcp, RENDER, {
    payload_refs: [
      await mcp.ref("place_details", { mapbox_id: markup.mapbox_id }),
      await mcp.load([square(-1500, -500, 600, properties)]),
    ],
    markers: [{ coordinates: town.center, label: name, popup: name }],
    summary: name,
    legend: [{ label: name, color: "red" }, { label: "</script>", color: "blue" }],
  });
  const injected = view.frame.locator("body img, a[href^=javascript], b b, h1 *, li b");
  await clickAt(view, town.at(-1200, -200));
  await popupOf(view).getByText("javascript:alert(1)").waitFor();
  assert.deepEqual(
    await view.texts("h1, #results b, li:first-child, dd:first-of-type"),
    Array(5).fill(name),
  );
  assert.equal(await injected.count(), 0);
  await view.frame.locator("#results button").first().click();
  await popupOf(view).filter({ hasText: name }).getByText("hours").waitFor();
  assert.equal(await injected.count(), 0);
});

test("thousands of points cluster, and a cluster opens from the keyboard", async () => {
  await using mcp = await mapServer();
  await using view = await host.show(mcp, RENDER, {
    payload_refs: await mcp.load(customers(5000)),
  });
  await view.drawn();
  const clusters = view.frame.locator(".cluster");
  const counts = await clusters.evaluateAll((all) =>
    all.map(({ ariaLabel }) => parseInt(ariaLabel))
  );
  assert.ok(counts.length > 5 && counts.length < 100);
  assert.equal(counts.reduce((a, b) => a + b), 5000);
  const before = await view.frame.evaluate(() => glMap.getZoom());
  await clusters.first().press("Enter");
  await view.frame.waitForFunction((before) => glMap.getZoom() > before, before);
});

test("lines, pins and clusters are in view on both sides of the antimeridian", async () => {
  await using mcp = await mapServer();
  const heap = (x) => Array.from({ length: 150 }, (_, i) => feature("Point", [x, -16 + i / 1e4]));
  await using view = await host.show(mcp, RENDER, {
    payload_refs: [
      await mcp.load([feature("LineString", [[178, -17], [-178, -17]], { "stroke-width": 6 })]),
      await mcp.load([...heap(179), ...heap(-179)]),
    ],
    markers: [{ coordinates: [-179, -18], popup: "East" }],
  });
  await assertColors(view, [[179, -17], BLUE], [[181, -17], BLUE]);
  assert.deepEqual(await view.texts(".cluster"), ["150", "150"]);
  await clickAt(view, [181, -18]);
  assert.match(await popupOf(view).innerText(), /East/);
  await assertColors(view, [[179, -17], BLUE]);
});

test("hand-made layers keep their paint and slot, on a restyled base map", async () => {
  await using mcp = await mapServer();
  const fill = (data, slot) => ({
    type: "fill",
    data,
    slot,
    paint: { "fill-color": ["get", "tint"] },
  });
  await using view = await host.show(mcp, RENDER, {
    layers: [
      fill(square(-500, -100, 200, { tint: "#ff0000" }), "bottom"),
      fill(square(-200, -100, 150, { tint: "#00ff00" }), "top"),
      { type: "circle", data: feature("Point", town.center), paint: { "circle-radius": "big" } },
    ],
    camera: { center: town.center, zoom: 15 },
    baseMapConfig: { colorWater: "#ff00ff" },
  });
  await assertColors(
    view,
    [town.at(-450, 50), "#ff0000"],
    [town.at(-450, 0), "#ffffff"],
    [town.at(-120, 0), "#00ff00"],
    [town.at(300, 100), "#ff00ff"],
  );
  await view.says(/A layer is left out.*circle-radius/);
  assert.match(await toldModel(view), /circle-radius/);
});

test("3D objects are on only where the host allows WebAssembly", async () => {
  await using mcp = await mapServer();
  for (const allowsWasm of [false, true]) {
    const args = { markers: [{ coordinates: town.center }], baseStyle: "standard-satellite" };
    await using view = await host.show(mcp, RENDER, args, { allowsWasm });
    await view.drawn();
    assert.ok(view.requests.some(({ pathname }) => pathname.endsWith("/standard-satellite")));
    const shows = await view.frame.evaluate(() =>
      glMap.getConfigProperty("basemap", "show3dObjects")
    );
    assert.equal(shows, allowsWasm);
  }
});

test("the map follows the host's theme, and fills the screen when asked", async () => {
  await using mcp = await mapServer();
  await using view = await host.show(mcp, RENDER, await drive(mcp), { theme: "dark" });
  const isDark = async () =>
    colord(await view.frame.evaluate(() => getComputedStyle(document.body).backgroundColor))
      .isDark();
  await assertColors(view, [ON_ROUTE, BLUE], [OFF_ROAD, LAND.night]);
  assert.ok(await isDark());

  await view.page.evaluate(() => bridge.sendHostContextChange({ theme: "light" }));
  await view.frame.locator("html.light").waitFor();
  await assertColors(view, [ON_ROUTE, BLUE], [OFF_ROAD, LAND.day]);
  assert.ok(!await isDark());

  await view.frame.getByRole("button", { name: "Full screen" }).click();
  await view.frame.waitForFunction(() => glMap.getCanvas().clientHeight > 600);
  await view.frame.getByRole("button", { name: "Exit full screen" }).click();
  await view.frame.waitForFunction(() => innerHeight === 540);
});

test("at a phone's width the pins, the panel and Mapbox's credit are all in view", async () => {
  await using mcp = await mapServer();
  const payload_refs = await mcp.ref("category_search", {
    category: "hotel",
    proximity: town.center,
  });
  await using view = await host.show(mcp, RENDER, { payload_refs }, { width: 320 });
  await view.drawn();
  const box = (selector) => view.frame.locator(selector).boundingBox();
  const [map, panel, logo, credit] = await Promise.all(
    ["canvas", "#results", ".mapboxgl-ctrl-logo", ".mapboxgl-ctrl-attrib-inner"].map(box),
  );
  assert.ok(map.width === 320 && map.height > 250 && panel.y >= map.y + map.height);
  assert.ok(logo.x + logo.width <= credit.x && credit.x + credit.width <= 320);
  for (const pin of await view.frame.locator(".mapboxgl-marker").all()) {
    const { x, y } = await pin.boundingBox();
    assert.ok(x > 0 && x < 296 && y > map.y && y < map.y + map.height - 24);
  }
});

for (const keeps of ["_meta", "content"] as const) {
  test(`after a restart, a host that kept ${keeps} still draws the map`, async () => {
    await using mcp = await mapServer();
    const [geometry] = (await drive(mcp)).payload_refs;
    const args = {
      payload_refs: [geometry, await mcp.ref("buffer", { geometry, distance: 0.15 })],
    };
    const { result } = await mcp.call(RENDER, args);
    await using restarted = await mcp.restart();
    await using view = await host.show(restarted, RENDER, args, { keeps, result });
    await assertColors(view, [ON_ROUTE, BLUE], [OFF_ROAD, LAND.day]);
    assert.equal((await view.texts("#legend li")).length, 2);
    const replayed = [RENDER, "directions_tool", "buffer_tool", RENDER];
    assert.deepEqual(called(view), keeps === "_meta" ? [] : replayed);
  });
}

test("where data cannot be had again, the page and the model learn what to ask for", async () => {
  await using mcp = await mapServer();
  await using restarted = await mcp.restart();
  const lost = await mcp.load(customers(50));
  const reopen = async (args, blocks?) => {
    const { result } = await mcp.call(RENDER, args);
    return host.show(restarted, RENDER, args, { keeps: "content", result, blocks });
  };
  await using empty = await reopen({ payload_refs: [lost] });
  await empty.says(/No map can be shown.*expired.*Ask the assistant/);
  assert.match(await toldModel(empty), /No map can be shown/);

  const some = { payload_refs: [lost, ...(await drive(mcp)).payload_refs] };
  await using partial = await reopen(some);
  await assertColors(partial, [ON_ROUTE, BLUE]);
  await partial.says(/Part of this map's data has expired/);

  await using image = await reopen(some, "webgl");
  await image.says(/Showing a static image.*Part of this map's data has expired/);
});

for (
  const [reason, hostOptions, serverOptions] of [
    [/does not allow WebGL/, { blocks: "webgl" }],
    [/blocks the web workers/, { blocks: "workers", keeps: "content" }],
    [/refused the public token/, { styleStatus: 403 }],
    [/base map could not be loaded/, { styleStatus: 500 }],
    [/needs a public Mapbox token/, {}, { token: makeToken("sk", "ana", "noscope") }],
  ]
) {
  test(`the page shows the static image, and says "${reason.source}"`, async () => {
    await using mcp = await mapServer(serverOptions);
    const payload_refs = await mcp.ref("category_search", { category: "hotel", limit: 3 });
    await using view = await host.show(mcp, RENDER, { payload_refs }, hostOptions);
    await view.says(new RegExp(`Showing a static image.*${reason.source}`));
    await view.frame.waitForFunction(() => document.querySelector("img")?.naturalWidth === 800);
    assert.equal(await view.frame.locator("canvas").count(), 0);
    assert.equal(await view.frame.locator("#results button:visible").count(), 3);
    assert.equal(mcp.lastImage().overlays.length, 3);
    assert.equal(mcp.api.billed.static, 1);
  });
}

test("a static image opens into the live map, and loads nothing until then", async () => {
  await using mcp = await mapServer();
  const args = { ...await drive(mcp), center: station.name, zoom: 13, style: "mapbox/dark-v11" };
  await using view = await host.show(mcp, "static_map_image_tool", args, { keeps: "content" });
  await view.frame.locator("img").waitFor();
  assert.deepEqual([view.requests, view.calls], [[], []]);
  const billed = { ...mcp.api.billed, tokens: 0 };
  await view.frame.getByRole("button", { name: "Open live map" }).click();
  await assertColors(view, [ON_ROUTE, BLUE], [OFF_ROAD, LAND.night]);
  assert.deepEqual({ ...mcp.api.billed, tokens: 0 }, billed);
});

test("a failed call shows its error", async () => {
  await using mcp = await mapServer();
  await using view = await host.show(mcp, RENDER, {});
  await view.says(/There is nothing to draw/);
  assert.deepEqual(view.requests, []);
});
