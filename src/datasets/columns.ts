import { ToolError } from "../errors.ts";
import { clip, quote } from "../format.ts";
import type { Feature, Geometry } from "../geo/types.ts";
import { didYouMean } from "../suggest.ts";

/** One way to read a value from each feature, which makes a dataset a table. */
export interface Column {
  name: string;
  value(feature: Feature): unknown;
}

/** Properties of a track with one value for each vertex. */
export const PER_VERTEX = ["times", "elevations"];

const known = new WeakMap<Feature[], Column[]>();

export function propertyNames(features: Feature[]): Set<string> {
  const names = new Set<string>();
  for (const { properties } of features) for (const name in properties) names.add(name);
  return names;
}

/** The features' ids, their properties, then the position of points and any other `geometry`. */
export function columnsOf(features: Feature[]): Column[] {
  return known.getOrInsertComputed(features, () => {
    const names = propertyNames(features);
    const properties = [...names].map((name): Column => ({
      name,
      value: ({ properties }) => Object.hasOwn(properties, name) ? properties[name] : undefined,
    }));
    const derived = (name: string, value: Column["value"]): Column[] => {
      const addsNothing = (feature: Feature): boolean =>
        value(feature) === undefined || value(feature) === feature.properties[name];
      if (features.every(addsNothing)) return [];
      return [{ name: names.has(name) ? `feature_${name}` : name, value }];
    };
    const axis = (index: 0 | 1): Column["value"] => ({ geometry }) =>
      geometry?.type === "Point" ? geometry.coordinates[index] : undefined;
    const onlyPoints = features.every(({ geometry }) => !geometry || geometry.type === "Point");
    return [
      ...derived("id", ({ id }) => id),
      ...properties,
      ...onlyPoints
        ? [...derived("longitude", axis(0)), ...derived("latitude", axis(1))]
        : derived("geometry", ({ geometry }) => geometry ?? undefined),
    ];
  });
}

/** Whether a column's value is the feature's own geometry. */
export function isGeometry(value: unknown, { geometry }: Feature): value is Geometry {
  return geometry !== null && value === geometry;
}

/** The name among `names` that the caller means, in any letter case. */
export function findName(typed: string, names: string[]): string {
  const spelling = (name: string): string => name.normalize().trim().toLowerCase();
  const found = names.includes(typed)
    ? typed
    : names.find((name) => spelling(name) === spelling(typed));
  if (found !== undefined) return found;
  throw new ToolError(
    `There is no column ${quote(typed)}.${didYouMean(typed, names)} ` +
      `The columns are: ${clip(names.join(", "), 600)}.`,
  );
}

export function findColumn(typed: string, columns: Column[]): Column {
  const found = findName(typed, columns.map(({ name }) => name));
  return columns.find(({ name }) => name === found)!;
}
