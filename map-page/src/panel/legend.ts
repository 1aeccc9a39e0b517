// How to read and work the view that is showing.

import { html, svg, type Child } from "../dom";
import { editor } from "../host";
import type { Model } from "../model";
import type { Scene } from "../scene";
import { mirrorCorner, peak } from "../shapes";
import { arrowIcon, icon, shapeIcon } from "../widgets";

export function legend(model: Model, scene: Scene, isMatrix: boolean): HTMLElement {
  const wrong = model.data.checked ? "that archline check reports" : "that go against the layers";
  const keys = isMatrix ? matrixKeys(wrong) : diagramKeys(scene, wrong);
  return html(
    "section",
    { class: "legend" },
    html("h3", {}, "How to read it"),
    keys.map((key) => key && html("p", {}, key[0], html("span", {}, key[1]))),
  );
}

type Key = [Child, string] | false;

function matrixKeys(wrong: string): Key[] {
  const square = (shade: string) => svg("path", { class: `cell ${shade}`, d: "M5 -1h16v16h-16z" });
  return [
    [icon(square("shade-2")), "Imports from the row to the column"],
    [
      icon(svg("path", { class: "cell wrong", d: peak(5, -1, 16) })),
      `Imports ${wrong}. If there are others too, the number of all is below.`,
    ],
    [
      icon(square("shade-0"), svg("path", { class: "two-way", d: mirrorCorner(5, -1, 16, true) })),
      "Imports also go the other way, in the mirror cell across the diagonal.",
    ],
    [
      undefined,
      "A blue cell left of the diagonal goes up, but is let pass: an import of types, say, or one through a package's entry file.",
    ],
  ];
}

function diagramKeys(scene: Scene, wrong: string): Key[] {
  const things = [...scene.things.values()];
  const has = (special: string) => things.some((t) => t.kind === "file" && t.files[0]!.special === special);
  const hasSubsystems = !scene.opened && things.some((thing) => thing.kind === "subsystem");
  return [
    hasSubsystems && [
      shapeIcon("subsystem"),
      "A subsystem: the more files, the larger. Double-click to open it.",
    ],
    [arrowIcon(""), "Imports: the more, the thicker. Code builds on what is below it."],
    scene.rows.some((row) => row.level) && [
      icon(svg("text", { class: "level", x: 13, y: 11 }, "1")),
      "A level, counted from the bottom",
    ],
    scene.links.some((link) => link.wrong) && [
      arrowIcon("wrong"),
      `Imports ${wrong}. ▲ counts those from a box.`,
    ],
    has("omnipresent") && [shapeIcon("omnipresent"), "Omnipresent: tied to much of the project"],
    has("library") && [shapeIcon("library"), "Library: much used, and uses nothing"],
    things.some((thing) => thing.members) && [
      shapeIcon("fold"),
      "More than there is room for. It opens too.",
    ],
    Boolean(editor) && [
      icon(svg("circle", { class: "here shown", cx: 13, cy: 7, r: 5 })),
      "The file in the editor",
    ],
  ];
}

/** It stays below the picture, as the panel has no legend while something is selected. */
export function heatLegend({ data, heat }: Model, isMatrix: boolean): Child {
  if (!data.since) return data.noHistory;
  const swatch = (shade: string) =>
    icon(svg("rect", { class: `swatch ${shade}`, width: 26, height: 14, rx: 2 }));
  return [
    html("span", {}, `Commits to ${isMatrix ? "a row" : "a box"}’s most changed file, since ${data.since}`),
    html(
      "span",
      { class: "scale" },
      heat.scale().map(([shade, commits]) => html("span", {}, swatch(shade), commits)),
    ),
  ];
}

export function shortcuts(): HTMLElement {
  const keys = [
    ["← ↑ → ↓", "move"],
    ["Enter", "open"],
    ["Esc", "up"],
    ["/", "search"],
    ["M", "matrix"],
    ["C", "changes"],
    ["+ − 0", "zoom"],
  ];
  return html(
    "p",
    { class: "shortcuts" },
    keys.map(([key, does]) => html("span", {}, html("kbd", {}, key), ` ${does}`)),
  );
}
