// Makes elements. Text only ever becomes text nodes, so no name can turn into markup.

import { printable, shortened } from "./util";

type Attributes = Record<string, string | number | boolean | undefined | ((event: MouseEvent) => void)>;
export type Child = Node | string | false | undefined | Child[];

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function replace(parent: Element, ...children: Child[]): void {
  parent.replaceChildren();
  append(parent, children);
}

/** An attribute whose name starts with "--" is a CSS variable: the page's policy forbids `style`. */
function filled<Made extends HTMLElement | SVGElement>(
  made: Made,
  attributes: Attributes,
  children: Child[],
) {
  for (const name in attributes) {
    const value = attributes[name];
    if (value === undefined) continue;
    if (typeof value === "function") made.addEventListener(name, value as EventListener);
    else if (name.startsWith("--")) made.style.setProperty(name, String(value));
    else made.setAttribute(name, String(value));
  }
  append(made, children);
  return made;
}

function append(parent: Element, child: Child): void {
  if (Array.isArray(child)) for (const each of child) append(parent, each);
  else if (child) parent.append(typeof child === "string" ? printable(child) : child);
}

const ruler = document.createElement("canvas").getContext("2d")!;
let rulerFont = "";

/** The font is a weight and a size, as the style sheet gives them to that text. */
export function textWidth(text: string, font: string): number {
  if (font !== rulerFont) ruler.font = `${(rulerFont = font)} system-ui, sans-serif`;
  return ruler.measureText(printable(text)).width;
}

export function fitted(text: string, font: string, width: number): string {
  return shortened(text, (each) => textWidth(each, font) <= width);
}
