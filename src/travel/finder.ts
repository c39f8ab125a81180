import { categoryId, unlessRetired } from "../mapbox/categories.ts";
import type { Place } from "../mapbox/place.ts";
import {
  CATEGORY_LIMIT,
  searchCategory,
  type SearchOptions,
  searchText,
  TEXT_LIMIT,
} from "../mapbox/search.ts";
import type { Job } from "./job.ts";

/** Searches for one kind of place, again and again in different spots. */
export interface Finder {
  /** What it looks for, for titles. */
  subject: string;
  /** A search that returns this many may have left some out. */
  limit: number;
  /** Every place found so far, once each. */
  found: Map<string, Place>;
  /** Credit to pass on, known after the first search. */
  attribution?: string;
  search(where: Pick<SearchOptions, "proximity" | "bbox" | "along">): Promise<Place[]>;
}

export type Wanted = { category: string } | { q: string };

export async function finderFor(
  { mapbox }: Job,
  wanted: Wanted,
  language?: string,
): Promise<Finder> {
  const isText = "q" in wanted;
  const subject = isText ? wanted.q : await categoryId(mapbox, wanted.category);
  const limit = isText ? TEXT_LIMIT : CATEGORY_LIMIT;
  const finder: Finder = {
    subject,
    limit,
    found: new Map(),
    async search(where) {
      const options = { ...where, limit, language };
      const { features, attribution } =
        await (isText
          ? searchText(mapbox, subject, { ...options, types: ["poi"] })
          : unlessRetired(mapbox, [subject], searchCategory(mapbox, subject, options)));
      finder.attribution ??= attribution;
      return features.map((place) => {
        const { mapbox_id, name } = place.properties;
        return finder.found.getOrInsert(
          mapbox_id ?? `${name} ${place.geometry.coordinates}`,
          place,
        );
      });
    },
  };
  return finder;
}
