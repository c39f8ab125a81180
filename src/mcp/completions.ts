import { nearestNames } from "../suggest.ts";

const MODES = ["driving", "driving-traffic", "walking", "cycling"];

/** Only suggestions: any language tag may be sent. */
const LANGUAGES =
  "ar cs da de el en es et fi fr he hr hu it ja ko lt lv nl no pl pt ro ru sk sl sv tr uk zh"
    .split(" ");

/** What starts with the text, then, once there is enough to go on, what it may be a typo for. */
function complete(text: string, names: readonly string[]): string[] {
  const typed = text.trim().toLowerCase().replaceAll(" ", "_");
  const starts = names.filter((name) => name.startsWith(typed));
  if (typed.length < 3) return starts;
  const stemOf = (name: string): string => name.slice(0, typed.length);
  const stems = starts.length > 0 ? [] : nearestNames(typed, new Set(names.map(stemOf)));
  const unfinished = stems.flatMap((stem) => names.filter((name) => stemOf(name) === stem));
  return [...new Set([...starts, ...nearestNames(typed, names, Infinity), ...unfinished])];
}

export function completeMode(text = ""): string[] {
  return complete(text, MODES);
}

export async function completeCategory(text = ""): Promise<string[]> {
  return complete(text, (await import("../mapbox/categories.ts")).CATEGORY_IDS);
}

/** By code or by English name: both `d` and `germ` offer `de`. */
export function completeLanguage(text = ""): string[] {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const byName = new Map(LANGUAGES.map((code) => [names.of(code)!.toLowerCase(), code]));
  const named = complete(text, [...byName.keys()]).map((name) => byName.get(name)!);
  return [...new Set([...text.length < 3 ? complete(text, LANGUAGES) : [], ...named])];
}
