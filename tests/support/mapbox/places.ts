/** What can be searched for: areas, addresses and points of interest. */
import { createHash } from "node:crypto";
import { type Point, type Position, range, round, seeded, toPosition } from "./plane.ts";
import { AVENUES, BLOCK, EDGE, ends, RIVER, spurs, STREETS, tracks } from "./roads.ts";

export interface Area {
  type: "country" | "region" | "district" | "place" | "postcode" | "neighborhood" | "street";
  name: string;
  mapbox_id: string;
  position: Position;
  /** A country's or region's code. */
  code?: string;
  /** The areas around it, finest first. */
  within: Area[];
}

export interface Address {
  type: "address";
  /** Such as "12 Oak Street". */
  name: string;
  /** With the town, region, postcode and country. */
  full: string;
  mapbox_id: string;
  number: number;
  street: string;
  position: Position;
  /** The spot on the road outside. */
  routable: Position;
  within: Area[];
}

export interface Place {
  type: "poi";
  name: string;
  mapbox_id: string;
  /** Canonical ids, the main one first. */
  categories: string[];
  position: Position;
  routable: Position;
  /** Such as "12 Oak Street". */
  address: string;
  rating: number;
  priceLevel: string;
  openNow: boolean;
  within: Area[];
}

export type Entry = Area | Address | Place;

export const digest = (text: string) => createHash("md5").update(text).digest("hex");

export const uuid = (text: string) =>
  digest(text).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

const idOf = (kind: string, key: string) => btoa(`urn:mbx${kind}:${uuid(key)}`).replaceAll("=", "");

export const nameOf = (within: Area[], type: string) => within.find((a) => a.type === type)?.name;

/** Such as "Alderford, Lakeland 55901, United States". */
export function placeFormatted(within: Area[]): string {
  const region = [nameOf(within, "region"), nameOf(within, "postcode")].join(" ").trim();
  return [nameOf(within, "place"), region, nameOf(within, "country")].filter(Boolean).join(", ");
}

export const areas: Area[] = [];

function area(type: Area["type"], name: string, position: Position, parent?: Area, code?: string) {
  const within = parent ? [parent, ...parent.within] : [];
  areas.push({ type, name, mapbox_id: idOf("plc", name + parent?.name), position, code, within });
  return areas.at(-1)!;
}

const country = area("country", "United States", [-97.9, 39.4], undefined, "US");
const region = area("region", "Lakeland", toPosition([200_000, 0]), country, "LK");

function settlement(name: string, postcode: string, neighborhood: string, point: Point): Area {
  const position = toPosition(point);
  const place = area("place", name, position, area("district", `${name} County`, position, region));
  return area("neighborhood", neighborhood, position, area("postcode", postcode, position, place));
}

const oldTown = settlement("Alderford", "55901", "Old Town", [0, 0]);
const eastBank = area("neighborhood", "East Bank", toPosition([1600, 0]), oldTown.within[0]);
const brindle = settlement("Brindle", "55990", "Stockyards", ends.farTown);

for (
  const [state, code, position] of [
    ["Illinois", "IL", [-89.65, 39.8]],
    ["Missouri", "MO", [-93.29, 37.21]],
    ["Massachusetts", "MA", [-72.59, 42.1]],
  ] as [string, string, Position][]
) area("place", "Springfield", position, area("region", state, position, country, code));

/** Every address that geocodes, those of places included, by name. */
export const addressBook = new Map<string, Address>();

function address(number: number, street: string, door: Point, kerb: Point): Address {
  const [position, routable] = [toPosition(door), toPosition(kerb)];
  const quarter = door[0] > 200_000 ? brindle : door[0] > RIVER.west + 50 ? eastBank : oldTown;
  const road = areas.find((a) => a.name === street) ?? area("street", street, routable, quarter);
  const within = [road, quarter, ...quarter.within];
  const name = `${number} ${street}`;
  const full = `${name}, ${placeFormatted(within)}`;
  const ids = { type: "address", mapbox_id: idOf("adr", name) } as const;
  addressBook.set(name, { ...ids, name, full, number, street, position, routable, within });
  return addressBook.get(name)!;
}

const random = seeded(7);
const pick = (count: number) => Math.floor(random() * count);

/** A free plot on the grid, 15 m back from the road. House numbers rise by one every 10 m. */
function plot(suits: (east: number, north: number) => boolean = () => true): Address {
  for (;;) {
    const [onAvenue, index, number] = [random() < 0.5, pick(STREETS.length), pick(600)];
    const [along, across] = [number * 10 - EDGE, index * BLOCK - EDGE];
    const at = (offset: number): Point => onAvenue ? [offset, along] : [along, offset];
    const street = (onAvenue ? AVENUES : STREETS)[index]!;
    const [east, north] = at(across);
    const atCorner = (number + 2) % 20 <= 4;
    const inRiver = east > RIVER.west && east < RIVER.east;
    if (atCorner || inRiver || addressBook.has(`${number} ${street}`)) continue;
    if (!suits(east, north)) continue;
    return address(number, street, at(across + (number % 2 ? 15 : -15)), at(across));
  }
}

const beside = (street: string, [east, north]: Point, number = 1) =>
  address(number, street, [east + 10, north + 10], [east, north]);

/** Each main category with the others that its places carry. */
export const CATEGORIES: Record<string, string[]> = {
  cafe: ["coffee", "coffee_shop", "food_and_drink"],
  restaurant: ["food", "food_and_drink"],
  hotel: ["lodging"],
  school: ["education"],
  park: ["outdoors"],
  pharmacy: ["health_services", "shopping"],
  gas_station: ["transportation"],
  museum: ["tourist_attraction"],
  railway_station: ["transportation"],
  townhall: ["government"],
  lighthouse: ["tourist_attraction"],
  viewpoint: ["outdoors"],
  factory: [],
};

export const places: Place[] = [];

function place(name: string, category: string, at: Address): Place {
  places.push({
    type: "poi",
    name,
    mapbox_id: idOf("poi", name),
    categories: [category, ...CATEGORIES[category]!],
    position: at.position,
    routable: at.routable,
    address: at.name,
    rating: round(3 + 2 * random()),
    priceLevel: "$".repeat(1 + pick(4)),
    openNow: random() < 0.7,
    within: at.within,
  });
  return places.at(-1)!;
}

const FIRST = `Blue Copper Golden Little Quiet Rustic Silver Velvet Wild Lucky Sleepy Merry Red
  Humble Bright Crooked Misty`.split(/\s+/);
const SECOND = `Heron Kettle Lantern Fox Anchor Sparrow Acorn Compass Otter Barrel Finch Meadow
  Badger Clover Pebble Thistle Robin Saddle Moon`.split(/\s+/);

function several(category: string, noun: string, sites: Address[]) {
  for (const site of sites) {
    const n = places.length;
    place(`${FIRST[n % FIRST.length]} ${SECOND[n % SECOND.length]} ${noun}`, category, site);
  }
}

const plots = (count: number, suits?: Parameters<typeof plot>[0]) =>
  range(count).map(() => plot(suits));
const blocksAway = (east: number, north: number) => (Math.abs(east) + Math.abs(north)) / BLOCK;

export const addresses = plots(300);

several("cafe", "Cafe", [
  ...plots(64, (e, n) => e <= RIVER.west && blocksAway(e, n) < 4),
  ...plots(24, (e, n) => e <= RIVER.west && blocksAway(e, n) >= 4 && blocksAway(e, n) < 5.5),
  ...plots(6, (e, n) => e >= RIVER.east && blocksAway(e, n) < 3.2),
  ...plots(56, (e, n) => blocksAway(e, n) > 6),
]);
several("restaurant", "Restaurant", plots(50, (e, n) => blocksAway(e, n) < 12));
several("hotel", "Hotel", plots(12));
several("school", "School", plots(10));
several("park", "Park", plots(10));
several("pharmacy", "Pharmacy", plots(12));
several("gas_station", "Fuel", [...plots(3), ...spurs.map(({ name, end }) => beside(name, end))]);
for (const [i, { name, end }] of tracks.entries()) {
  place(`Backcountry Fuel ${i + 1}`, "gas_station", beside(name, end));
}

const inBrindle = (east: number): Point => [ends.farTown[0] + east, ends.farTown[1]];

/** Places whose names find them and nothing else. */
export const landmarks = {
  townHall: place("Alderford Town Hall", "townhall", beside("Main Street", [-100, 0], 1000)),
  station: place("Grand Station", "railway_station", beside("Main Street", [-2500, 0], 1002)),
  /** 500 m from the centre, but across the river. */
  museum: place("Clockwork Museum", "museum", beside("Main Street", [500, 0], 1004)),
  /** Just over the toll bridge, which free bridges can replace. */
  overTollBridge: place("Tollgate Inn", "hotel", beside("Ivy Street", [700, -1200], 1000)),
  /** Only by a toll road. */
  lookout: place("Eagle Lookout", "viewpoint", beside("Lookout Toll Road", ends.lookout)),
  /** Only under a bridge 3 m high. */
  quarry: place("Granite Quarry", "factory", beside("Quarry Lane", ends.quarry)),
  /** Only by ferry. */
  island: place("Gull Island Lighthouse", "lighthouse", beside("Lighthouse Road", ends.island)),
  /** On a road that joins no other. */
  islet: place("Seal Rock Beacon", "lighthouse", beside("Seal Rock Road", ends.islet)),
  /** At the far end of the highway. */
  farTown: place("Drovers Hotel", "hotel", beside("Market Road", inBrindle(100))),
  farCafe: place("Last Stop Cafe", "cafe", beside("Market Road", inBrindle(300), 21)),
  markup: place(
    `<img src=x onerror="alert(1)"> Tom & Jerry's <b>Diner</b>`,
    "restaurant",
    beside("Pine Street", [-300, 200], 1000),
  ),
};

export const entries: Entry[] = [...places, ...addressBook.values(), ...areas];

export const entryById = (id: string) => entries.find((entry) => entry.mapbox_id === id);
