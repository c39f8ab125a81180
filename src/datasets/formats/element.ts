/** An XML element, named without its namespace prefix. */
export interface Element {
  name: string;
  attributes: Record<string, string>;
  line: number;
  text: string;
  children: Element[];
}

/** Sees each element as it closes. Returns true for one that its parent need not keep. */
export type Visitor = (element: Element, ancestors: Element[]) => boolean;

export function childrenOf(element: Element | undefined, name: string): Element[] {
  return element?.children.filter((child) => child.name === name) ?? [];
}

/** The text at the end of a path of children, unless it is missing or empty. */
export function textOf(element: Element | undefined, ...path: string[]): string | undefined {
  for (const name of path) element = element?.children.find((child) => child.name === name);
  return element?.text.trim() || undefined;
}

/** A time in UTC, which GPX and KML mean where they name no zone. Null if it is not a time. */
export function toIsoTime(text = ""): string | null {
  if (!/^\d{4}-\d\d-\d\d[T ]\d/.test(text)) return null;
  if (/^.{10}T\d\d:\d\d:\d\dZ$/.test(text)) return text;
  const time = new Date(/(Z|[+-]\d\d:?\d\d)$/i.test(text) ? text : `${text}Z`);
  return time.toJSON()?.replace(".000", "") ?? null;
}

/** A list with one value for each vertex, unless no vertex has one. */
export function perVertex<Value>(values: (Value | null)[]): (Value | null)[] | undefined {
  return values.some((value) => value !== null) ? values : undefined;
}
