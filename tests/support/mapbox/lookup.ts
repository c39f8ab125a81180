/** Finding entries by text or by position, for Search Box and Geocoding alike. */
import { numbers, type Params, position as isPosition } from "./checks.ts";
import { type Address, addressBook, areas, type Entry, entryById, places } from "./places.ts";
import { CENTER, metres, type Position, range, sortBy } from "./plane.ts";

export interface Hit {
  entry: Entry;
  match_code?: Record<string, string>;
}

const SYNONYMS = new Map([["st", "street"], ["ave", "avenue"], ["rd", "road"], ["usa", "us"]]);
const FILLER = ["the", "in", "near", "at"];
const FINEST_FIRST = ["street", "neighborhood", "place", "postcode", "district", "region"];

const wordsOf = (text: string) =>
  (text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").match(/[\p{L}\d]+/gu) ?? [])
    .map((word) => SYNONYMS.get(word) ?? word).filter((word) => !FILLER.includes(word));

const surroundings = ({ within }: Entry) =>
  wordsOf(within.filter((a) => a.type !== "street").map((a) => `${a.name} ${a.code ?? ""}`).join());

function edits(a: string, b: string): number {
  let row = range(b.length + 1);
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1];
    for (const j of range(b.length)) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + Number(letter !== b[j])));
    }
    row = next;
  }
  return row.at(-1)!;
}

const byStreet = Map.groupBy(addressBook.values(), (entry) => wordsOf(entry.street).join(" "));

/** Takes "12 Oak Street, ...", settling for a nearby number or a similar street name. */
function findAddress([house = "", ...words]: string[]): Hit | undefined {
  if (!/^\d+$/.test(house)) return undefined;
  const typos = (street: string) =>
    edits(street, words.slice(0, street.split(" ").length).join(" "));
  const street = sortBy([...byStreet.keys()], typos)[0]!;
  if (typos(street) > 2) return undefined;

  const entry: Address = sortBy(byStreet.get(street)!, (a) => Math.abs(a.number - +house))[0]!;
  const rest = words.slice(street.split(" ").length);
  const known = surroundings(entry);
  const elsewhere = rest.some((word) => !known.includes(word));
  const given = (type: string, otherwise: string) =>
    rest.includes(wordsOf(entry.within.find((a) => a.type === type)!.name)[0]!)
      ? "matched"
      : otherwise;
  const wrongNumber = entry.number !== +house;
  const match_code = {
    address_number: wrongNumber ? "unmatched" : "matched",
    street: typos(street) > 0 ? "unmatched" : "matched",
    postcode: given("postcode", "inferred"),
    place: given("place", elsewhere ? "unmatched" : "inferred"),
    region: given("region", "inferred"),
    locality: "not_applicable",
    country: given("country", "inferred"),
    confidence: wrongNumber || elsewhere ? "low" : typos(street) > 0 ? "medium" : "exact",
  };
  return { entry, match_code };
}

const indexed = <T extends Entry>(entries: T[]) =>
  entries.map((entry) => ({ entry, name: wordsOf(entry.name), around: surroundings(entry) }));
const areaIndex = indexed(areas);
const placeIndex = indexed(places).map((item) => ({
  ...item,
  kinds: wordsOf(item.entry.categories.join()),
}));

/** An address, or else the areas that account for most of the query. Never a place of interest. */
export function geocode(query: string, autocomplete: boolean): Hit[] {
  const identified = entryById(query);
  if (identified) return identified.type === "poi" ? [] : [{ entry: identified }];
  const words = wordsOf(query);
  const address = findAddress(words);
  if (address) return [address];

  const typed = words.join(" ");
  const begun = (name: string[]) =>
    autocomplete && typed.length > 2 && name.join(" ").startsWith(typed);
  const scored = areaIndex
    .filter(({ name }) => name.every((word) => words.includes(word)) || begun(name))
    .map(({ entry, name, around }) => ({
      entry,
      score: words.filter((word) => name.includes(word) || around.includes(word)).length -
        name.filter((word) => !words.includes(word)).length,
    }));
  const best = Math.max(...scored.map(({ score }) => score));
  const hits = scored.filter(({ score }) => score === best).map(({ entry }) => ({ entry }));
  return sortBy(hits, ({ entry }) => FINEST_FIRST.indexOf(entry.type));
}

/** Places with exactly this name, or else those whose name or category holds every word. */
export function findPlaces(query: string, autocomplete: boolean): Entry[] {
  const words = wordsOf(query);
  const among = (known: string[]) => (word: string) =>
    known.some((k) => k === word || `${k}s` === word || autocomplete && k.startsWith(word));
  const found = placeIndex.filter(({ name, kinds, around }) => {
    const telling = words.filter((word) => !around.includes(word));
    return telling.length > 0 && telling.every(among([...name, ...kinds]));
  });
  const exact = found.filter(({ name }) => name.every((word) => words.includes(word)));
  return (exact.length > 0 ? exact : found).map(({ entry }) => entry);
}

/** The nearest address and the areas around it, finest first. Out of town, only the wider areas. */
export function reverse(position: Position): Entry[] {
  const within = (limit: number, entries: Entry[]) =>
    nearest(entries, position).find((entry) => metres(entry.position, position) < limit);
  const finest = within(1000, [...addressBook.values()]) ??
    within(20_000, areas.filter((area) => area.type === "place"));
  return finest ? [finest, ...finest.within] : [];
}

export const nearest = <T extends Entry>(entries: T[], to: Position) =>
  sortBy(entries, (entry) => metres(entry.position, to));

/** A `proximity` of `ip`, or none, stands for the town centre. */
export const biasOf = (value = ""): Position =>
  isPosition(value) ? numbers(value) as Position : CENTER;

/** Applies `types`, `country` and `bbox`. */
export function passes({ type, position: [x, y] }: Entry, { types, country, bbox }: Params) {
  const [west, south, east, north] = numbers(bbox ?? "-180,-90,180,90");
  return (types?.replace("city", "place").split(",").includes(type) ?? true) &&
    (country?.toLowerCase().split(",").includes("us") ?? true) &&
    x >= west! && x <= east! && y >= south! && y <= north!;
}
