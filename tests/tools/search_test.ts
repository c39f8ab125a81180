import assert from "node:assert/strict";
import { town } from "../support/fake_mapbox.ts";
import { assertIncludes, assertNear, assertWarns, lonLat, namesIn, testInTown } from "./in_town.ts";

const SEARCH = "search_and_geocode_tool";
const CATEGORY = "category_search_tool";
const { museum, station, farCafe } = town.landmarks;
const proximity = lonLat(town.center);

const nearest = (places, to = town.center) =>
  places.toSorted((a, b) => town.metres(a.position, to) - town.metres(b.position, to))
    .map(({ name }) => name);

function boxOf(west: number, south: number, east: number, north: number) {
  const [[minLongitude, minLatitude], [maxLongitude, maxLatitude]] = [
    town.at(west, south),
    town.at(east, north),
  ];
  const holds = ({ position: [x, y] }) =>
    x >= minLongitude && x <= maxLongitude && y >= minLatitude && y <= maxLatitude;
  return { bbox: { minLongitude, minLatitude, maxLongitude, maxLatitude }, holds };
}

testInTown("a search names the place, in text, in data and behind its ref", async (mcp) => {
  const { text, data, ref } = await mcp.call(SEARCH, { q: "Clockwork Museum", proximity });
  assert.equal(
    text,
    `1. Clockwork Museum, 1004 Main Street, Alderford, Lakeland 55901, United States \
[-94.993514, 45.00009]; museum; 510 m away; rated ${museum.rating}; ${museum.priceLevel}; \
id ${museum.mapbox_id}
${data.attribution}
Ref: ${ref}`,
  );
  assert.match(data.attribution, /© 2027 Mapbox/);
  for (const { features: [found, ...others] } of [data, await mcp.read(ref)]) {
    assert.deepEqual(found.geometry.coordinates, museum.position);
    assert.equal(found.properties.mapbox_id, museum.mapbox_id);
    assert.deepEqual(others, []);
  }
});

testInTown("an address is found with its areas and where to pull up", async (mcp) => {
  const [address] = town.addresses;
  const { data, text } = await mcp.call(SEARCH, { q: address.name });
  const { full_address, context, coordinates } = data.features[0].properties;
  assert.equal(full_address, address.full);
  assert.equal(context.place.name, town.name);
  assert.deepEqual(coordinates.routable_points, [{ name: "default", ...lonLat(address.routable) }]);
  assertIncludes(text, address.full, `in ${context.neighborhood.name}, Alderford County`);
  assert.equal(data.warnings, undefined);
});

testInTown("a house that does not exist is not passed off as found", async (mcp) => {
  assertWarns(await mcp.call(SEARCH, { q: "9999 Oak Street" }), /matched only loosely/);
});

testInTown("a search that finds nothing says so, and gives no ref", async (mcp) => {
  const { text, data } = await mcp.call(SEARCH, { q: "Atlantis" });
  assert.match(text, /^Nothing was found/);
  assert.deepEqual([data.features, data.ref], [[], undefined]);
});

testInTown("each filter of a text search narrows it", async (mcp, api) => {
  const cafes = town.inCategory("cafe");
  const { bbox, holds } = boxOf(-900, 100, -100, 900);
  for (
    const [args, expected] of [
      [{}, nearest(cafes).slice(0, 5)],
      [{ limit: 10 }, nearest(cafes).slice(0, 10)],
      [{ bbox }, nearest(cafes.filter(holds)).slice(0, 5)],
      [{ open_now: true }, nearest(cafes.filter((cafe) => cafe.openNow)).slice(0, 5)],
      [{ open_now: false }, nearest(cafes).slice(0, 5)],
      [{ minimum_rating: 4.7 }, nearest(cafes.filter((cafe) => cafe.rating >= 4.7)).slice(0, 5)],
      [
        { price_levels: ["$", "$$"] },
        nearest(cafes.filter((cafe) => cafe.priceLevel.length <= 2)).slice(0, 5),
      ],
      [{ country: ["FR"] }, []],
      [{ country: ["US", "CA"], language: "fr" }, nearest(cafes).slice(0, 5)],
    ] as const
  ) {
    const { data } = await mcp.call(SEARCH, { q: "cafe", proximity, ...args });
    assert.deepEqual(namesIn(data), expected, JSON.stringify(args));
  }
  assert.equal(api.requests.at(-1)!.params.language, "fr");
});

testInTown("types, poi_category and auto_complete change what matches", async (mcp) => {
  const names = async (args) => namesIn((await mcp.call(SEARCH, args)).data);
  assert.deepEqual(await names({ q: "Alderford", types: ["place"] }), ["Alderford"]);
  assert.deepEqual(await names({ q: "Clockw" }), []);
  assert.deepEqual(await names({ q: "Clockw", auto_complete: true }), [museum.name]);
  assert.deepEqual(
    await names({ q: "Heron", poi_category: ["Restaurants"], proximity }),
    nearest(town.inCategory("restaurant").filter(({ name }) => name.includes("Heron"))),
  );
});

testInTown("travel times start at the origin, and count as matrix elements", async (mcp, api) => {
  const { data, text, ref } = await mcp.call(SEARCH, {
    q: museum.name,
    eta_type: "navigation",
    navigation_profile: "walking",
    origin: lonLat(station.position),
  });
  const minutes = town.travel(station.position, museum.position, "walking")!.duration / 60;
  assertNear(data.features[0].properties.eta, minutes, 0.01);
  assertNear((await mcp.read(ref)).features[0].properties.minutes, minutes, 0.01);
  assertIncludes(text, `${minutes.toFixed(1)} min`);
  assert.deepEqual(data.usage, { requests: 1, matrix_elements: api.billed.matrixElements });

  const unplaced = await mcp.fail(SEARCH, { q: museum.name, eta_type: "navigation" });
  assert.match(unplaced, /give origin or proximity/);
});

testInTown("distances are from the origin, where there is one", async (mcp) => {
  const { data } = await mcp.call(SEARCH, { q: museum.name, proximity, origin: station.position });
  assertNear(data.features[0].properties.distance, 3000, 1);
});

testInTown("a query reaches Mapbox as text, whatever it holds", async (mcp, api) => {
  const q = "Tom & Jerry's #1 café?limit=1&access_token=x/../%";
  await mcp.call(SEARCH, { q });
  assert.deepEqual(api.requests[0].params, { q, limit: "5" });
});

testInTown("a category search lists the nearest, in text and in data", async (mcp) => {
  const expected = nearest(town.inCategory("pharmacy")).slice(0, 10);
  const { data, text, ref } = await mcp.call(CATEGORY, { category: "pharmacy", proximity });
  assert.deepEqual(namesIn(data), expected);
  assert.deepEqual(namesIn(await mcp.read(ref)), expected);
  assertIncludes(text, ref, ...expected.map((name, index) => `${index + 1}. ${name}, `));
  assert.equal(data.warnings, undefined);
});

testInTown("a full page keeps every place and its rating, and says there is more", async (mcp) => {
  const answer = await mcp.call(CATEGORY, { category: "cafe", proximity, limit: 25 });
  assert.deepEqual(namesIn(answer.data), nearest(town.inCategory("cafe")).slice(0, 25));
  assert.equal(answer.text.match(/; rated \d/g)?.length, 25);
  assertWarns(answer, /may be more than these 25/);
  assertWarns(answer, /Left out for size: website, phone/);
  assert.ok((await mcp.read(answer.ref)).features.every(({ properties }) => properties.phone));
});

testInTown(
  "a category search takes a box, exclusions, a country and a format",
  async (mcp, api) => {
    const { bbox, holds } = boxOf(-3000, 0, 0, 3000);
    const schools = town.inCategory("school").filter(holds).map(({ name }) => name).sort();
    for (const form of [bbox, Object.values(bbox), Object.values(bbox).join()]) {
      const { data } = await mcp.call(CATEGORY, { category: "school", bbox: form });
      assert.deepEqual(namesIn(data).sort(), schools);
    }

    const { data, text } = await mcp.call(CATEGORY, {
      category: "food_and_drink",
      poi_category_exclusions: ["cafes"],
      proximity,
      country: ["us"],
      language: "de",
      limit: 3,
      format: "json_string",
    });
    assert.deepEqual(namesIn(data), nearest(town.inCategory("restaurant")).slice(0, 3));
    assert.deepEqual(JSON.parse(text), data);
    assert.partialDeepStrictEqual(api.requests.at(-1)!.params, { country: "us", language: "de" });
  },
);

testInTown("a search is placed by a name, or boxed by a ref", async (mcp) => {
  const near = await mcp.call(CATEGORY, { category: "cafe", proximity: "Brindle", limit: 1 });
  assert.deepEqual(namesIn(near.data), [farCafe.name]);
  assert.match(near.text, /Resolved: Brindle, Lakeland/);

  const zone = await mcp.call("buffer_tool", { geometry: near.ref, distance: 1 });
  const boxed = await mcp.call(CATEGORY, { category: "cafe", bbox: zone.ref });
  assert.deepEqual(namesIn(boxed.data), [farCafe.name]);
  assert.match(await mcp.fail(CATEGORY, { category: "cafe", bbox: near.ref }), /use proximity/);
});

testInTown("a bad box is refused before any request", async (mcp, api) => {
  for (
    const [bbox, message] of [
      [[170, 0, -170, 1], /antimeridian/],
      [[44, -96, 46, -94], /swapped/],
      [{ minLongitude: 1 }, /expected \{minLongitude/],
    ] as const
  ) assert.match(await mcp.fail(CATEGORY, { category: "cafe", bbox }), message);
  assert.deepEqual(api.requests, []);
});

testInTown("a category search with no location says whose location it used", async (mcp) => {
  assertWarns(await mcp.call(CATEGORY, { category: "park" }), /near the server, not the user/);
});

testInTown("a category may be given in plain words", async (mcp, api) => {
  for (const category of ["Coffee shops", "Café", "gas-station", "PHARMACIES"]) {
    await mcp.call(CATEGORY, { category, proximity });
  }
  assert.deepEqual(
    api.requests.map(({ path }) => path.split("/").at(-1)),
    ["coffee_shop", "cafe", "gas_station", "pharmacy"],
  );
});

testInTown("an unknown category gets the nearest ids, wherever it is given", async (mcp, api) => {
  for (
    const [tool, args] of [
      [CATEGORY, { category: "resturant" }],
      [CATEGORY, { category: "cafe", poi_category_exclusions: ["resturant"] }],
      [SEARCH, { q: "Heron", poi_category: ["resturant"] }],
    ] as const
  ) {
    const message = await mcp.fail(tool, { ...args, proximity });
    assert.match(message, /Unknown category "resturant"\. Did you mean restaurant\b/);
  }
  assert.deepEqual(api.requests.filter(({ path }) => !path.endsWith("list/category")), []);
});

// This release knows `coffee_roaster` and `zoo`. The fake lists only the second, and has neither.
testInTown(
  "a category that Mapbox has retired is an error, and an empty one is not",
  async (mcp, api) => {
    const retired = /Unknown category "coffee_roaster"\. Did you mean coffee/;
    const category = "coffee_roaster";
    assert.match(await mcp.fail(CATEGORY, { category, proximity }), retired);
    assert.match(await mcp.fail(SEARCH, { q: "Heron", poi_category: [category] }), retired);
    assert.match(
      await mcp.fail("ground_location_tool", { ...proximity, query: category }),
      retired,
    );
    const reach = { origin: proximity, category };
    assert.match(await mcp.fail("reachable_places_tool", reach), retired);
    api.intercept(category, () => Response.json({ message: "Not Found" }, { status: 404 }));
    assert.match(await mcp.fail(CATEGORY, { category, proximity }), retired);

    assert.match((await mcp.call(CATEGORY, { category: "zoo", proximity })).text, /^Nothing was/);
  },
);

testInTown("a category newer than this release is searched for", async (mcp, api) => {
  api.intercept(
    "list/category",
    () => Response.json({ listItems: [{ canonical_id: "hover_port" }] }),
  );
  await mcp.call(CATEGORY, { category: "Hover ports", proximity });
  assert.match(api.requests.at(-1)!.path, /category\/hover_port$/);
});

testInTown("without Mapbox's list, the built-in ids still give suggestions", async (mcp, api) => {
  api.intercept("list/category", () => new Response("", { status: 403 }));
  assert.match(await mcp.fail(CATEGORY, { category: "bakry", proximity }), /Did you mean bakery/);
});

testInTown("a search says when it is full, or went wider than the shape given", async (mcp) => {
  const full = { q: "cafe", proximity: town.center, limit: 10 };
  assertWarns(await mcp.call("search_and_geocode_tool", full), /may be more than these 10/);
  const { ref: bbox } = await mcp.call("buffer_tool", { geometry: town.center, distance: 0.3 });
  assertWarns(await mcp.call("category_search_tool", { category: "cafe", bbox }), /box round/);
});
