/** Cuts a matrix into few requests, by trying the ways to slice it, and covers no cell twice. */

import { slices } from "./fan_out.ts";

/** One request's rows and columns, as indexes of points. */
export interface Tile {
  sources: number[];
  destinations: number[];
}

/** `limit` is the number of different points that one request may name. */
export function tileMatrix(sources: number[], destinations: number[], limit: number): Tile[] {
  if (new Set([...sources, ...destinations]).size <= limit) return [{ sources, destinations }];
  const rectangle = rectangleTiler(sources.length, destinations.length, limit);
  const plain = rectangle.tiles(sources, destinations);

  // A point that is both a source and a destination is named once, so such tiles can be larger.
  const both = new Set(sources).intersection(new Set(destinations));
  const shared = [...both];
  const onlySources = sources.filter((point) => !both.has(point));
  const onlyDestinations = destinations.filter((point) => !both.has(point));
  const sharing = [
    ...tileSquare(shared, limit, rectangle),
    ...rectangle.tiles(onlySources, destinations),
    ...rectangle.tiles(shared, onlyDestinations),
  ];
  return sharing.length < plain.length && !sharing.some(isSingleCell) ? sharing : plain;
}

/** The API does not support these. */
export function isSingleCell({ sources, destinations }: Tile): boolean {
  return sources.length === 1 && destinations.length === 1;
}

interface RectangleTiler {
  requests(rows: number, columns: number): number;
  tiles(sources: number[], destinations: number[]): Tile[];
}

/** Solves every size up to the given one, each from the best strip to cut off it. */
function rectangleTiler(maxRows: number, maxColumns: number, limit: number): RectangleTiler {
  const cell = (rows: number, columns: number): number => rows * (maxColumns + 1) + columns;
  const fewest = new Float64Array(cell(maxRows, maxColumns) + 1);
  /** Rows to cut off if positive, columns if negative. */
  const cuts = new Int8Array(fewest.length);
  const requests = (rows: number, columns: number): number => fewest[cell(rows, columns)]!;

  for (let rows = 1; rows <= maxRows; rows++) {
    for (let columns = 1; columns <= maxColumns; columns++) {
      const here = cell(rows, columns);
      fewest[here] = rows + columns <= limit && rows * columns > 1 ? 1 : Infinity;
      const consider = (cut: number, total: number): void => {
        if (total < fewest[here]!) [fewest[here], cuts[here]] = [total, cut];
      };
      for (let strip = limit - 1; strip > 0; strip--) {
        if (strip < rows) {
          consider(strip, requests(strip, columns) + requests(rows - strip, columns));
        }
        if (strip < columns) {
          consider(-strip, requests(rows, strip) + requests(rows, columns - strip));
        }
      }
    }
  }

  const tiles = (sources: number[], destinations: number[]): Tile[] => {
    const done: Tile[] = [];
    const pending = sources.length * destinations.length > 0 ? [{ sources, destinations }] : [];
    for (let tile; (tile = pending.pop());) {
      const cut = cuts[cell(tile.sources.length, tile.destinations.length)]!;
      const side = cut > 0 ? "sources" : "destinations";
      if (cut === 0) done.push(tile);
      else {
        const [strip, rest] = [tile[side].slice(0, Math.abs(cut)), tile[side].slice(Math.abs(cut))];
        pending.push({ ...tile, [side]: rest }, { ...tile, [side]: strip });
      }
    }
    return done;
  };
  return { requests, tiles };
}

/**
 * Every pair of the same points: either bands of rows, or two smaller squares and the rectangles
 * between them.
 */
function tileSquare(points: number[], limit: number, rectangle: RectangleTiler): Tile[] {
  const plans: { requests: number; cut?: number; height?: number }[] = [];
  for (let size = 0; size <= points.length; size++) {
    // A point's trip to itself needs no request.
    const options: typeof plans = size > limit ? [] : [{ requests: size > 1 ? 1 : 0 }];
    for (let cut = 1; size > limit && cut <= size / 2; cut++) {
      const squares = plans[cut]!.requests + plans[size - cut]!.requests;
      options.push({ cut, requests: squares + 2 * rectangle.requests(cut, size - cut) });
    }
    for (let height = 2; size > limit && height < limit; height++) {
      const band = (rows: number): number => rows && Math.ceil((size - rows) / (limit - rows));
      const requests = Math.floor(size / height) * band(height) + band(size % height);
      if (size % height !== 1) options.push({ height, requests });
    }
    plans.push(options.reduce((best, plan) => plan.requests < best.requests ? plan : best));
  }

  const tiles = (group: number[]): Tile[] => {
    const { cut, height } = plans[group.length]!;
    if (height) return slices(group, height).flatMap((rows) => tileBand(rows, group, limit));
    if (!cut) return group.length > 1 ? [{ sources: group, destinations: group }] : [];
    const [a, b] = [group.slice(0, cut), group.slice(cut)];
    return [...tiles(a), ...tiles(b), ...rectangle.tiles(a, b), ...rectangle.tiles(b, a)];
  };
  return tiles(points);
}

/** The trips among a band's own points ride free in its first request. */
function tileBand(sources: number[], points: number[], limit: number): Tile[] {
  return slices(points.filter((point) => !sources.includes(point)), limit - sources.length)
    .map((others, index) => ({ sources, destinations: index ? others : [...sources, ...others] }));
}
