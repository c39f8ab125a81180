/** Numbers and values as people read them, for results and messages. */

export function round(value: number, decimals = 0): number {
  const scale = 10 ** decimals;
  return Math.round(value * scale) / scale;
}

export function formatMeters(meters: number): string {
  return meters < 999.5 ? `${round(meters)} m` : `${round(meters / 1000, 1)} km`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 59.5) return `${round(seconds)} s`;
  if (seconds < 600) return `${round(seconds / 60, 1)} min`;
  const minutes = round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** In brackets and longitude first, so that it can be passed straight back as an argument. */
export function formatPosition([longitude, latitude]: readonly [number, number]): string {
  return `[${round(longitude, 6)}, ${round(latitude, 6)}]`;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** A caller's value, short enough to quote in a message however large it is. */
export function quote(value: unknown): string {
  let budget = 20;
  const shallow = (_key: string, item: unknown): unknown =>
    budget-- < 0 ? undefined : Array.isArray(item) ? item.slice(0, 5) : item;
  return clip(JSON.stringify(value, shallow) ?? "nothing", 80);
}

/** Joins the parts that are present. */
export function join(
  separator: string,
  ...parts: (string | false | 0 | null | undefined)[]
): string {
  return parts.filter(Boolean).join(separator);
}

export function sum<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
