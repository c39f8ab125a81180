import { ToolError } from "../errors.ts";
import { quote } from "../format.ts";
import { didYouMean } from "../suggest.ts";
import KNOWN_IDS from "./category_ids.json" with { type: "json" };
import type { Mapbox } from "./client.ts";
import { MapboxError } from "./failures.ts";
import type { Places } from "./place.ts";
import { type Categories, listCategories } from "./search.ts";

export const CATEGORY_IDS: readonly string[] = KNOWN_IDS;

const KEEP_MS = 24 * 60 * 60 * 1000;
const MOST_KEPT = 50;

/** The one response that is kept: it is the same for every account, and holds no results. */
const kept = new Map<string, { list: Categories; expires: number }>();

/** Mapbox's current list or, with no token, the ids that this release knows. */
export async function categories(mapbox: Mapbox, language?: string): Promise<Categories> {
  if (!mapbox.hasToken && !language) {
    return { listItems: CATEGORY_IDS.map((canonical_id) => ({ canonical_id })) };
  }
  const key = `${mapbox.endpoint} ${language ?? ""}`;
  const known = kept.get(key);
  if (known && known.expires > Date.now()) return known.list;
  const list = await listCategories(mapbox, language);
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, { list, expires: Date.now() + KEEP_MS });
  return list;
}

function spelling(name: string): string {
  return name.trim().toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/[\s-]+/g, "_");
}

/** The id that a category's name stands for, if any: "Coffee shops" is `coffee_shop`. */
export function knownCategory(name: string, ids = CATEGORY_IDS): string | undefined {
  const typed = spelling(name);
  return [typed, typed.replace(/s$/, ""), typed.replace(/ies$/, "y"), typed.replace(/es$/, "")]
    .find((id) => ids.includes(id));
}

/** The id for a category's name. Mapbox is asked only about a name that this release lacks. */
export async function categoryId(mapbox: Mapbox, name: string): Promise<string> {
  return knownCategory(name) ?? await currentId(mapbox, name);
}

/**
 * The places that a search by these ids finds. The API may answer an id that it has retired with
 * an empty list, which would read as "there are none", so that answer has its ids checked.
 */
export async function unlessRetired(
  mapbox: Mapbox,
  ids: string[],
  search: Promise<Places>,
): Promise<Places> {
  const isSuspect = await search.then(
    ({ features }) => features.length === 0,
    (error) => error instanceof MapboxError && [400, 404, 422].includes(error.status),
  );
  for (const id of isSuspect ? ids : []) await currentId(mapbox, id);
  return await search;
}

/** Like {@link categoryId}, but by Mapbox's list alone, if that can be had. */
async function currentId(mapbox: Mapbox, name: string): Promise<string> {
  const ids = await categories(mapbox).then(
    ({ listItems }) => listItems.map((item) => item.canonical_id),
    () => CATEGORY_IDS,
  );
  const id = knownCategory(name, ids);
  if (id) return id;
  throw new ToolError(
    `Unknown category ${quote(name)}.${didYouMean(spelling(name), ids, 5)} ` +
      "mapbox://categories lists them all. For a name or a brand, search by text instead.",
  );
}
