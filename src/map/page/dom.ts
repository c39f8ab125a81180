/// <reference lib="dom" />

type Child = Node | string | false | undefined;

/** Strings become text nodes, so nothing from a result is ever read as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id)!;
}

export function tinted(element: HTMLElement, color: string): HTMLElement {
  element.style.setProperty("--color", color);
  return element;
}

export function badge(color: string, label?: string): HTMLElement {
  return tinted(h("span", { className: "badge" }, label), color);
}
