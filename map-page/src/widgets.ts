// The pieces that the side panel is made of.

import { html, svg, type Child } from "./dom";
import { outlineOf, type Shape } from "./shapes";
import { figure, folderOf } from "./util";

const STEP = 100;

/** A list that shows its first items, and more on request. `lengths` remembers how many, by its key. */
export function section<Item>(
  lengths: Map<string, number>,
  key: string,
  title: string,
  items: readonly Item[],
  first: number,
  render: (item: Item) => Child,
): Child {
  if (!items.length) return undefined;
  const list = html("ul");
  const more = html("button", { class: "more", click: () => grow(list.childElementCount + STEP, true) });
  const grow = (length: number, isAsked: boolean) => {
    const added = items.slice(list.childElementCount, length).map((item) => html("li", {}, render(item)));
    list.append(...added);
    if (isAsked) lengths.set(key, length);
    more.textContent = `${figure(items.length - list.childElementCount)} more…`;
    more.hidden = length >= items.length;
    if (isAsked) added[0]?.querySelector("button")?.focus();
  };
  grow(lengths.get(key) ?? (items.length > first + 1 ? first : first + 1), false);
  return html("section", { "data-list": key }, html("h3", {}, title), list, more);
}

export function entry(name: Child, note: Child, click: () => void, detail?: Child): HTMLElement {
  const parts = [html("span", { class: "name" }, name), html("span", { class: "note" }, note)];
  return html("button", { class: "entry", click }, parts, detail && html("span", { class: "names" }, detail));
}

/** The folder is fainter than the name, and gives way first. */
export function pathLabel(path: string, suffix = ""): HTMLElement {
  const folder = folderOf(path);
  return html(
    "span",
    { class: "path", title: path },
    folder && html("span", { class: "folder" }, html("bdi", {}, folder)),
    html("span", { class: "base" }, path.slice(folder.length), suffix),
  );
}

export function fact(...content: Child[]): HTMLElement {
  return html("p", { class: "facts" }, content);
}

export function linkButton(text: Child, click: () => void): HTMLElement {
  return html("button", { class: "link", click }, text);
}

export function wrongCount(count: number): Child {
  return count > 0 && html("span", { class: "wrong-count" }, `▲${figure(count)}`);
}

export function icon(...content: Child[]): SVGElement {
  return svg("svg", { class: "icon", viewBox: "-2 -2 30 18", "aria-hidden": true }, content);
}

export function shapeIcon(shape: Shape): SVGElement {
  return icon(
    svg("g", { class: `box ${shape} ${shape === "fold" ? "" : "in-apart"}` }, outlineOf(shape, 24, 13)),
  );
}

export function arrowIcon(kind: string): SVGElement {
  const [shaft, head] = [
    svg("path", { class: "shaft", d: "M0 7H19" }),
    svg("path", { class: "head", d: "M26 7l-8 3.5v-7z" }),
  ];
  return icon(svg("g", { class: `arrow ${kind}`, "stroke-width": 1.8 }, shaft, head));
}
