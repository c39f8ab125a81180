import { colord, extend } from "colord";
import names from "colord/plugins/names";

extend([names]);

/** Each is dark enough for white text, and neighbours differ for colour-blind eyes too. */
const PALETTE = [
  "#2563eb",
  "#ea580c",
  "#0d9488",
  "#c026d3",
  "#a16207",
  "#7c3aed",
  "#4d7c0f",
  "#be123c",
  "#0e7490",
  "#78716c",
];

export const PALETTE_SIZE = PALETTE.length;
export const BLUE = PALETTE[0]!;
export const START = "#15803d";
export const END = "#dc2626";
export const NEUTRAL = "#64748b";

/** Hands out the palette's colours in turn. */
export function palette(): () => string {
  let used = 0;
  return () => PALETTE[used++ % PALETTE.length]!;
}

/** Any CSS colour, or hex digits without their `#`, as `#rrggbb`. */
export function toHex(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const color = colord(value.replace(/^(?=[\da-f]+$)/i, "#"));
  return color.isValid() ? color.alpha(1).toHex() : undefined;
}

export function alphaOf(value: unknown): number {
  return typeof value === "string" ? colord(value).alpha() : 1;
}

/** Turns the hue and lightens, so that steps of one result look related yet distinct. */
export function shade(color: string, amount: number): string {
  return colord(color).rotate(-18 * amount).lighten(0.12 * amount).toHex();
}

export function colorName(color: string): string {
  return colord(color).toName({ closest: true }) ?? color;
}
