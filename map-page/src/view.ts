// What the diagram and the matrix have in common.

import type { Density, Selection } from "./arrow-choice";
import type { Child } from "./dom";
import type { File, Link, Model, Thing } from "./model";
import type { Row, Scene } from "./scene";
import { counted, figure } from "./util";

/** What a view or the panel can ask for. */
export interface Actions {
  select(selection: Selection | undefined): void;
  /** Selects what is under the pointer. Nothing scrolls, or the second click of two would miss it. */
  pick(selection: Selection | undefined): void;
  /** Goes inside a subsystem, a fold or a tangle, or opens a file in the editor. */
  open(thing: Thing): void;
  /** Goes to where the thing has a box of its own, and selects it. */
  reveal(thing: Thing): void;
  openFile(file: File, line: number): void;
}

export interface Marks {
  selection: Selection | undefined;
  active: File | undefined; // The file in the editor.
  density: Density;
}

export interface View {
  draw(model: Model, scene: Scene): void;
  /** Returns a line that says what is shown. */
  mark(marks: Marks): Child;
  scrollTo(selection: Selection): void;
  /** What an arrow key leads to. */
  step(selection: Selection | undefined, across: number, down: number): Selection | undefined;
}

export function describeLink(model: Model, { from, to, edges, wrong }: Link): string {
  const note = wrong ? `, ${wrong < edges.length ? `${figure(wrong)} ` : ""}${model.data.term}` : "";
  return `${from.label} → ${to.label}: ${counted(edges.length, "import")}${note}`;
}

/** Layers go from violet at the top to green at the bottom. Red is kept for what is wrong. */
export function hueOf(model: Model, row: Row, scene: Scene): number {
  const layers = [...new Set(model.data.shelves.map((shelf) => shelf.label))];
  const opened = scene.opened?.files[0]!.part?.shelf;
  const layer = row.kind === "layer" ? row.label : model.data.shelves[opened ?? -1]?.label;
  return layers.length > 1 && layer ? 295 - (130 * layers.indexOf(layer)) / (layers.length - 1) : 235;
}
