// Places a scene's things as boxes, in lines that fit the width, inside bands.

import { sizerFor, type Size } from "./box-size";
import { textWidth } from "./dom";
import type { Thing } from "./model";
import { tiers } from "./order";
import type { Row, Scene } from "./scene";
import { clamp, descending, groupBy, sum } from "./util";

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Box extends Rectangle, Size {
  thing: Thing;
  row: Row;
  line: number;
}

export interface Line {
  boxes: Box[]; // From left to right.
  top: number;
  bottom: number;
}

export interface Band {
  rows: { row: Row; top: number; bottom: number }[];
  top: number;
  bottom: number;
}

export interface Layout {
  boxes: Map<Thing, Box>;
  lines: Line[];
  bands: Band[];
  width: number;
  height: number;
}

export const MARGIN = 12;
export const LABEL_FONT = "600 11.5px";
const GUTTER = 34;
const GAP = 16;
const WIDEST_GAP = 70;
const BAND_HEAD = 24;
const BAND_FOOT = 11;
const BAND_GAP = 6;
const LINE_PITCH = 80; // About what a line of boxes takes, with the space for its arrows.
const TAG_LINE = 0.7; // The share of that which a row of neighbours, tests or special files takes.

export function layOut(scene: Scene, width: number, height: number): Layout {
  const inner = width - 2 * GUTTER;
  const sizeOf = sizerFor(scene, inner, textWidth);
  const layout: Layout = { boxes: new Map(), lines: [], bands: [], width, height: 0 };
  const stacked = scene.rows.filter(({ kind }) => kind === "layer" || kind === "group");
  const spareLines = height / LINE_PITCH - TAG_LINE * (scene.rows.length - stacked.length);
  const depth = Math.max(1, Math.floor(spareLines / stacked.length));
  const linesOf = new Map<Row, Line[]>();
  for (const row of scene.rows) {
    const boxes = new Map(
      row.things.map((thing) => [thing, { ...sizeOf(row, thing), thing, row, x: 0, y: 0, line: 0 }]),
    );
    const most = Math.max(depth, row.kind === "group" ? Math.round(Math.sqrt(boxes.size) * 0.6) : 1);
    const lines = (stacked.includes(row) ? tiers(row.things, scene.links, most) : [row.things])
      .flatMap((tier) =>
        wrapped(
          tier.map((thing) => boxes.get(thing)!),
          inner,
        ),
      )
      .map((own) => ({ boxes: own, top: 0, bottom: 0 }));
    for (const [thing, box] of boxes) layout.boxes.set(thing, box);
    linesOf.set(row, lines);
    layout.lines.push(...lines);
  }
  untangle(layout, scene);
  stack(layout, linesOf, height);
  return layout;
}

export function bandLabel({ kind, label }: Row): string {
  return kind === "layer" ? `${label} layer` : label;
}

export function centreOf(box: Rectangle): [number, number] {
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** In lines of about equal length. */
function wrapped(boxes: Box[], room: number): Box[][] {
  const fill = (limit: number) => {
    const lines: Box[][] = [];
    let used = Infinity;
    for (const box of boxes) {
      if (used + box.width > limit) [used] = [0, lines.push([])];
      lines.at(-1)!.push(box);
      used += box.width + GAP;
    }
    return lines;
  };
  const fewest = fill(room).length;
  let limit = room;
  while (fewest > 1 && limit > GAP && fill(limit - GAP).length === fewest) limit -= GAP;
  return fill(limit);
}

/** Sets every vertical position. Spare height goes between the lines, where the arrows bend. */
function stack(layout: Layout, linesOf: Map<Row, Line[]>, room: number): void {
  const tallest = (line: Line) => Math.max(...line.boxes.map((box) => box.height));
  // A band's label needs a line of its own only if a box would cover it.
  const headOf = ([row]: Row[]) => {
    const end = MARGIN + 24 + textWidth(bandLabel(row!), LABEL_FONT);
    return linesOf.get(row!)![0]!.boxes[0]!.x > end ? BAND_FOOT : BAND_HEAD;
  };
  const bands = runsOf([...linesOf.keys()]);
  const fixed =
    sum(layout.lines, tallest) +
    sum(bands, headOf) +
    bands.length * (BAND_FOOT + BAND_GAP - 26) +
    26 +
    2 * MARGIN;
  const space = clamp((room - fixed) / layout.lines.length, 26, 52);
  const inset = (space - 26) / 2;
  let y = MARGIN;
  for (const rows of bands) {
    const band: Band = { rows: [], top: y, bottom: 0 };
    y += headOf(rows) + inset;
    for (const row of rows) {
      const top = y - space / 2;
      for (const line of linesOf.get(row)!) {
        [line.top, line.bottom] = [y, y + tallest(line)];
        for (const box of line.boxes) box.y = Math.round((line.top + line.bottom - box.height) / 2);
        y = line.bottom + (row.kind === "apart" || row.kind === "tests" ? 8 : space);
      }
      band.rows.push({ row, top, bottom: linesOf.get(row)!.at(-1)!.bottom + space / 2 });
    }
    band.bottom = linesOf.get(rows.at(-1)!)!.at(-1)!.bottom + BAND_FOOT + inset;
    layout.bands.push(band);
    y = band.bottom + BAND_GAP;
  }
  layout.height = y - BAND_GAP + MARGIN;
  layout.lines.forEach((line, number) => line.boxes.forEach((box) => (box.line = number)));
}

/** Splits the rows where the label changes. */
export function runsOf(rows: Row[]): Row[][] {
  let run = 0;
  const isNew = (at: number) =>
    rows[at]!.label !== rows[at - 1]?.label || rows[at]!.kind !== rows[at - 1]?.kind;
  return [...groupBy(rows.keys(), (at) => (run += +isNew(at))).values()].map((own) =>
    own.map((at) => rows[at]!),
  );
}

/** Sets every horizontal position, moving each box towards those that it is linked with. */
function untangle({ boxes, lines, width }: Layout, scene: Scene): void {
  const spread = (line: Line) => {
    const used = sum(line.boxes, (box) => box.width);
    const gap = clamp((width - 2 * GUTTER - used) / line.boxes.length, GAP, WIDEST_GAP);
    let x = (width - used - gap * (line.boxes.length - 1)) / 2;
    for (const box of line.boxes) [box.x, x] = [Math.round(x), x + box.width + gap];
  };
  const ends = scene.links.flatMap(({ from, to, edges }) => [
    { thing: from, other: boxes.get(to)!, weight: edges.length },
    { thing: to, other: boxes.get(from)!, weight: edges.length },
  ]);
  const ties = groupBy(ends, (end) => end.thing);
  const wish = (box: Box) => {
    const own = ties.get(box.thing);
    if (box.thing.members || !own) return box.thing.members ? 2 * width : width + box.x / width;
    return sum(own, (tie) => tie.weight * centreOf(tie.other)[0]) / sum(own, (tie) => tie.weight);
  };
  lines.forEach(spread);
  for (const line of [...lines, ...lines.toReversed(), ...lines]) {
    line.boxes = descending(line.boxes, (box) => -wish(box));
    spread(line);
  }
}
