// All that the user has chosen to see, and how it is written in an address.

import type { Density } from "./arrow-choice";

/** Ids of things, so that it outlives the data. */
export interface Spot {
  opened: string[];
  selected: string[]; // A thing, or the two ends of a link.
  pinned: string;
}

/** The panel's lists that were made longer, by their keys, and how far it is scrolled. */
export interface Reading {
  lengths: [key: string, length: number][];
  scroll: number;
}

/** The scale against the first one, and the middle of the view as shares of the drawing. So it suits any window. */
export type Zoom = [factor: number, across: number, down: number];

export interface Place extends Spot, Reading {
  isMatrix: boolean;
  isByChange: boolean;
  density: Density;
  query: string;
  zoom: Zoom | undefined;
  active: string; // The file in the editor.
}

/** What follows the "#". It is empty for the place at which the page starts. */
export function addressOf(place: Place): string {
  const fields: Record<string, (string | false | undefined)[]> = {
    view: [place.isMatrix && "matrix"],
    in: place.opened,
    select: place.selected,
    pin: [place.pinned],
    find: [place.query],
    arrows: [place.density !== "main" && place.density],
    colour: [place.isByChange && "change"],
    zoom: [place.zoom?.map((each) => +each.toFixed(4)).join()],
    list: place.lengths.map((each) => each.join(":")),
    scroll: [place.scroll >= 1 && String(Math.round(place.scroll))],
    active: [place.active],
  };
  const parameters = new URLSearchParams();
  for (const [name, values] of Object.entries(fields))
    for (const value of values) if (value) parameters.append(name, value);
  // These three are safe in a fragment, and paths are easier to read with them.
  return parameters.toString().replace(/%2F|%3A|%2C/g, decodeURIComponent);
}

/** Anyone can write an address, so whatever makes no sense is left at its default. */
export function placeAt(address: string): Place {
  const parameters = new URLSearchParams(address);
  const text = (name: string) => parameters.get(name) ?? "";
  const [arrows, zoom] = [text("arrows"), text("zoom").split(",").map(Number)];
  const lengths = parameters.getAll("list").flatMap((each): Reading["lengths"] => {
    const [, key, length] = /^([\w-]+):([1-9]\d*)$/.exec(each) ?? [];
    return key ? [[key, Number(length)]] : [];
  });
  return {
    isMatrix: text("view") === "matrix",
    opened: parameters.getAll("in"),
    selected: parameters.getAll("select").slice(0, 2),
    pinned: text("pin"),
    query: text("find"),
    density: arrows === "wrong" || arrows === "all" ? arrows : "main",
    isByChange: text("colour") === "change",
    zoom: zoom.length === 3 && zoom.every(Number.isFinite) && zoom[0]! > 0 ? (zoom as Zoom) : undefined,
    lengths,
    scroll: Math.max(0, Number(text("scroll")) || 0),
    active: text("active"),
  };
}
