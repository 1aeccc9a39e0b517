// The size and the text of each box. Where a box says how many files it holds, they alone decide its size.

import type { Thing } from "./model";
import { nameIn, type Row, type Scene } from "./scene";
import { clamp, counted, least, shortened } from "./util";

export interface Size {
  width: number;
  height: number;
  title: string[]; // Its lines.
  isSmall: boolean; // The title is in smaller type.
  caption: string;
}

export type Ruler = (text: string, font: string) => number;

const TITLE_FONT = "600 12.5px";
const SMALL_FONT = "600 11px";
const FILE_FONT = "400 12px";
const CAPTION_FONT = "400 10.5px";
const PADDING = 10;
const NARROWEST = 68;
const WIDEST_FOR_A_NAME = 128;
const LARGEST_FOLD = 1.15; // As a scale of the largest subsystem. A fold can hold a hundred times as much.

/** `room` is the width of a line of boxes. */
export function sizerFor(scene: Scene, room: number, ruler: Ruler): (row: Row, thing: Thing) => Size {
  const counting = scene.rows.flatMap((row) => row.things.filter((thing) => showsCount(row, thing)));
  const largest = Math.max(12, ...counting.map((thing) => (thing.members ? 0 : thing.files.length)));
  // Every box starts from one size, which the least breakable name decides.
  const needed = (name: string) => widthOf(halves(name, ruler), SMALL_FONT, ruler) + PADDING;
  const narrowest = clamp(
    Math.max(...counting.map((thing) => needed(thing.label))),
    NARROWEST,
    clamp(room / 4, NARROWEST, WIDEST_FOR_A_NAME),
  );
  const widest = Math.max(narrowest + 30, Math.min(220, room / 3.5));
  const scaleOf = ({ files }: Thing) => Math.min(LARGEST_FOLD, Math.sqrt(files.length / largest));
  const widthFor = (thing: Thing) => Math.round(narrowest + (widest - narrowest) * scaleOf(thing) ** 1.5);
  const titleFor = (thing: Thing) => titleWithin(thing.label, widthFor(thing) - PADDING, ruler);
  const lowest = counting.some((thing) => titleFor(thing).title.length > 1) ? 41 : 33;
  const growth = Math.min(28, room / 24, 200 / scene.rows.length);
  return (row, thing) => {
    if (!showsCount(row, thing)) return tag(scene, row, thing, room, ruler);
    const [width, height] = [widthFor(thing), Math.round(lowest + growth * scaleOf(thing) ** 1.5)];
    return { width, height, caption: counted(thing.files.length, "file"), ...titleFor(thing) };
  };
}

function showsCount(row: Row, thing: Thing): boolean {
  return (thing.members?.[0] ?? thing).kind !== "file" && row.kind !== "outside";
}

/** A long name is set smaller, then in two lines, and only then cut. */
function titleWithin(name: string, width: number, ruler: Ruler): Pick<Size, "title" | "isSmall"> {
  if (ruler(name, TITLE_FONT) <= width) return { title: [name], isSmall: false };
  const fits = (text: string) => ruler(text, SMALL_FONT) <= width;
  const lines = fits(name) ? [name] : halves(name, ruler);
  return { title: lines.map((line) => shortened(line, fits)), isSmall: true };
}

/** The two most even lines that a break between words gives, or one line if there is no such break. */
function halves(name: string, ruler: Ruler): string[] {
  const breaks = [...name.matchAll(/(?<=[/_\-. ])(?=.)|(?<=\p{Ll})(?=\p{Lu})/gu)];
  const choices = breaks.map(({ index }) => [name.slice(0, index).trimEnd(), name.slice(index)]);
  return least(choices, (lines) => widthOf(lines, SMALL_FONT, ruler)) ?? [name];
}

function widthOf(lines: string[], font: string, ruler: Ruler): number {
  return Math.max(...lines.map((line) => ruler(line, font)));
}

/** For a file, a fold of files, or a neighbour of what is open: it is as wide as its name. */
function tag(scene: Scene, row: Row, thing: Thing, room: number, ruler: Ruler): Size {
  const [isFile, file] = [thing.kind === "file", thing.files[0]!];
  const namesHome = isFile && row.kind === "layer" && file.part!.files.length < scene.owners.size;
  const font = isFile ? FILE_FONT : TITLE_FONT;
  const padding = isFile && file.special ? 30 : 20;
  const widest = Math.min(room - padding, 240);
  const cut = (text: string, itsFont: string) => shortened(text, (each) => ruler(each, itsFont) <= widest);
  const whole = nameIn(scene, row, thing);
  // A file's folders give way before its name does.
  const isLong = isFile && whole.includes("/") && ruler(whole, font) > widest;
  const title = cut(isLong ? `…${whole.slice(whole.lastIndexOf("/"))}` : whole, font);
  const caption = namesHome ? cut(`in ${file.subsystem}`, CAPTION_FONT) : "";
  const width = Math.ceil(Math.max(ruler(title, font), ruler(caption, CAPTION_FONT)) + padding);
  return { width, height: caption ? 36 : 26, title: [title], isSmall: false, caption };
}
