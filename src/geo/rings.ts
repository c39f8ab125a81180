import { extentOf } from "./bbox.ts";
import { ringLocator } from "./contains.ts";
import { wrapLongitude } from "./sphere.ts";
import type { Box, Line, Polygon, Position } from "./types.ts";
import { unwrapRing } from "./unwrap.ts";

const VERTICES_SAMPLED = 40;
/** A hole that was drawn or rounded carelessly may have this share of its vertices outside. */
const STRAY_SHARE = 0.1;
/** A hole follows its shell closely, and trying every shell would take quadratic time. */
const SHELLS_TRIED = 50;

interface Shell {
  polygon: Polygon;
  locate?: ReturnType<typeof locator>;
}

/**
 * Sorts rings into polygons. A ring is a hole in an earlier shell, unless it lies apart from them
 * all. `onOverlap` hears of a hole that is only partly inside.
 */
export function polygonsFrom(rings: Line[], onOverlap?: (index: number) => void): Polygon[] {
  const shells: Shell[] = [{ polygon: [rings[0]!] }];
  for (let index = 1; index < rings.length; index++) {
    const ring = rings[index]!;
    const stride = Math.ceil(ring.length / VERTICES_SAMPLED);
    const sample = ring.filter((_, i) => i > 0 && i % stride === 0);
    const home = shells.slice(-SHELLS_TRIED).findLast((shell) => {
      const locate = shell.locate ??= locator(shell.polygon[0]!);
      const places = sample.map((vertex, i) => {
        const place = locate(vertex);
        return place === "outside" && locate(drawnIn(sample, i)) === "inside" ? "edge" : place;
      });
      const strays = places.filter((place) => place === "outside").length / places.length;
      if (strays <= STRAY_SHARE) return true;
      if (places.includes("inside")) onOverlap?.(index);
      return places.includes("inside");
    });
    if (home) home.polygon.push(ring);
    else shells.push({ polygon: [ring] });
  }
  return shells.map(({ polygon }) => polygon);
}

/** Some programs write a MultiPolygon's parts as the rings of one Polygon. */
export function regroup(polygons: Polygon[]): Polygon[] {
  return polygons.flatMap((rings) => polygonsFrom(rings));
}

/** A vertex moved a little towards its neighbours. Rounding may have put it just over a shell. */
function drawnIn(ring: Line, index: number): Position {
  const [x, y] = ring[index]!;
  const [a, b] = [ring.at(index - 1)!, ring[index + 1] ?? ring[0]!];
  const east = wrapLongitude(a[0] - x) + wrapLongitude(b[0] - x);
  return [x + east / 1000, y + (a[1] + b[1] - 2 * y) / 1000];
}

function locator(shell: Line) {
  const ring = unwrapRing(shell);
  const [west, , east] = extentOf(ring);
  const locate = ringLocator(ring);
  return ([x, y]: Position) => locate(wrapLongitude(x, (west + east) / 2), y);
}

/** A box's outline. Vertices between its corners leave no doubt which way round it goes. */
export function boxRing([west, south, east, north]: Box): Line {
  const width = east - west + (east < west ? 360 : 0);
  const between = width < 180 && west <= east
    ? []
    : [1, 2].map((third) => wrapLongitude(west + width * third / 3));
  const xs = [west, ...between, east];
  return [
    ...xs.map((x): Position => [x, south]),
    ...xs.toReversed().map((x): Position => [x, north]),
    [west, south],
  ];
}

/** Whether a ring is so plain that its jump over 180 degrees could be meant either way round. */
export function isDoubtfulBox(ring: Line): boolean {
  return ring.length <= 5 && ring.some(([x], i) => {
    const jump = Math.abs(x - ring.at(i - 1)![0]);
    return jump > 180 && jump < 360;
  });
}
