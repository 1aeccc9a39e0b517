// Chooses the arrows to draw. All of them at once would hide the picture.

import { linkOf, linksOf } from "./model";
import type { Link, Thing } from "./model";
import { anchorOf, type Scene } from "./scene";
import { descending, groupBy, sum } from "./util";

export type Density = "main" | "wrong" | "all";
export type Selection = Thing | Link;

const FEW = 16;
const MOST_WRONG = 8;
const MOST_SOUND = 28;
const MOST_AT_ONCE = 400;
const MOST_EACH_WAY = 12;

export function isLink(selection: Selection): selection is Link {
  return "edges" in selection;
}

/** For when nothing is selected. Wrong links come last, so that they are drawn on top. */
export function restingLinks({ links }: Scene, density: Density): Link[] {
  const wrong = heaviest(links.filter((link) => link.wrong));
  const sound = heaviest(links.filter((link) => !link.wrong));
  if (density === "wrong") return wrong.slice(0, MOST_AT_ONCE);
  if (density === "all" || links.length <= FEW) return [...wrong, ...sound].slice(0, MOST_AT_ONCE).reverse();
  return [...backbone(sound), ...wrong.slice(0, MOST_WRONG)];
}

/** Every link of the selection, between things in the scene, and those of them that have room to be drawn. */
export function selectedLinks(scene: Scene, selection: Selection): { all: Link[]; drawn: Link[] } {
  if (isLink(selection)) {
    const [from, to] = [anchorOf(scene, selection.from), anchorOf(scene, selection.to)];
    const all = from && to && from !== to ? [linkOf(from, to, selection.edges)] : [];
    return { all, drawn: all };
  }
  const anchor = anchorOf(scene, selection);
  if (!anchor) return { all: [], drawn: [] };
  const ways = (["in", "out"] as const).map((way) =>
    linksOf(selection, way, (file) => scene.owners.get(file))
      .map((link) => (way === "in" ? { ...link, to: anchor } : { ...link, from: anchor }))
      .filter((link) => link.from !== link.to && link.from.id !== link.to.id),
  );
  const drawn = ways.flatMap((links) => heaviest(links).slice(0, MOST_EACH_WAY));
  return { all: ways.flat(), drawn: descending(drawn, (link) => -link.wrong) };
}

function heaviest(links: Link[]): Link[] {
  return descending(links, (link) => link.wrong * 1e6 + link.edges.length);
}

/** Each thing's two strongest links, less those that two others imply. Files used all over do not count. */
function backbone(links: Link[]): Link[] {
  const weight = (link: Link) => sum(link.edges, (edge) => (edge.target.special ? 0.05 : 1));
  const strongest = new Map(
    [...groupBy(descending(links, weight), (link) => link.from)].map(([from, own]) => [
      from,
      own.slice(0, 2),
    ]),
  );
  const isImplied = ({ from, to }: Link) =>
    strongest.get(from)!.some((first) => strongest.get(first.to)?.some((second) => second.to === to));
  const kept = [...strongest.values()].flat().filter((link) => !isImplied(link));
  return descending(kept, weight).slice(0, MOST_SOUND);
}
