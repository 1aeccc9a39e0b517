// Chooses the arrows to draw. All of them at once would hide the picture.

import { gravity, linksOf, tangleOn } from "./model";
import type { File, Link, Thing } from "./model";
import { anchorOf, type Scene } from "./scene";
import { descending, least } from "./util";

export type Density = "main" | "wrong" | "all";
export type Selection = Thing | Link;

/** It joins two boxes, but can stand for less than they hold, such as one file's imports. */
export interface Arrow extends Link {
  meaning: Link;
}

const FEW = 16;
const CROWD = 24; // With more things than this, arrows to the neighbours would cross too many.
const MOST_WRONG = 6;
const MOST_SOUND = 22;
const FEWEST_OUTER = 4;
const MOST_AT_ONCE = 250;
const MOST_EACH_WAY = 10;

export function isLink(selection: Selection): selection is Link {
  return "edges" in selection;
}

export function tangledFiles(selection: Selection | undefined): File[] {
  return selection && !isLink(selection) && selection.kind === "tangle" ? selection.files : [];
}

/** For when nothing is selected. Wrong links come last, so that they are drawn on top. */
export function restingLinks(scene: Scene, density: Density): Link[] {
  const { links } = scene;
  const [wrong, sound] = sides(links);
  if (density === "wrong") return wrong.slice(0, MOST_AT_ONCE);
  if (density === "all" || links.length <= FEW) return [...wrong, ...sound].slice(0, MOST_AT_ONCE).reverse();
  const outside = new Set(scene.rows.flatMap((row) => (row.kind === "outside" ? row.things : [])));
  const worst = descending(wrong, (link) => gravity(link) * (outside.has(link.from) ? 0.01 : 1));
  // Beside one file, any box of many would outweigh the arrows that show how the files fit together.
  const isApart = (thing: Thing) => outside.has(thing) || thing.members?.[0]!.kind === "file";
  const outer = new Set(links.filter((link) => isApart(link.from) || isApart(link.to)));
  const inner = links.filter((link) => !outer.has(link));
  const most = Math.min(MOST_SOUND, Math.ceil(scene.things.size * 0.8));
  const main = heaviest(scene, inner, most);
  if (scene.things.size - outside.size <= CROWD || !main.length)
    main.push(...heaviest(scene, [...outer], Math.max(most - main.length, FEWEST_OUTER)));
  return descending(new Set([...main, ...worst.slice(0, MOST_WRONG)]), (link) => -link.wrong);
}

/** The number of imports from which on every link is among those drawn, unless none is that heavy. */
export function completeFrom(links: Link[], drawn: Link[]): number | undefined {
  const shown = new Set(drawn);
  const floor = links.reduce((most, link) => (shown.has(link) ? most : Math.max(most, link.edges.length)), 0);
  const heavier = drawn.map((link) => link.edges.length).filter((count) => count > floor);
  return least(heavier, (count) => count);
}

export function arrowOf(link: Link, from = link.from, to = link.to): Arrow {
  return { ...link, from, to, meaning: link };
}

/** Every link of the selection, between things in the scene, and those of them that have room to be drawn. */
export function selectedLinks(scene: Scene, selection: Selection): { all: Arrow[]; drawn: Arrow[] } {
  if (isLink(selection)) {
    const [from, to] = [anchorOf(scene, selection.from), anchorOf(scene, selection.to)];
    const all = from && to && from !== to ? [arrowOf(selection, from, to)] : [];
    return { all, drawn: all };
  }
  if (selection.kind === "tangle" && selection !== scene.opened) {
    const links = scene.links.filter((link) => link.edges.some((edge) => tangleOn(edge) === selection));
    const all = links.map((link) => arrowOf(link));
    return { all, drawn: sides(all).flat().slice(0, MOST_SOUND).reverse() };
  }
  const anchor = anchorOf(scene, selection);
  if (!anchor) return { all: [], drawn: [] };
  const ways = (["in", "out"] as const).map((way) =>
    linksOf(selection, way, (file) => scene.owners.get(file))
      .map((link) => (way === "in" ? arrowOf(link, link.from, anchor) : arrowOf(link, anchor)))
      .filter((link) => link.from !== link.to && link.from.id !== link.to.id),
  );
  const drawn = ways.flatMap((links) => {
    const [wrong, sound] = sides(links);
    const worst = wrong.slice(0, Math.max(MOST_EACH_WAY / 2, MOST_EACH_WAY - sound.length));
    return [...sound.slice(0, MOST_EACH_WAY - worst.length), ...worst];
  });
  return { all: ways.flat(), drawn: descending(drawn, (link) => -link.wrong) };
}

/** The wrong links and the sound ones, each with the heaviest first. */
function sides<Each extends Link>(links: Each[]): [Each[], Each[]] {
  const ranked = descending(links, (link) => gravity(link) || link.edges.length);
  return [ranked.filter((link) => link.wrong), ranked.filter((link) => !link.wrong)];
}

/**
 * No link is left out for a lighter one. Between files most weigh the same, and then those are taken that say
 * most about the structure: between near rows, few at any one box, and not implied by two others.
 */
function heaviest({ rows }: Scene, links: Link[], most: number): Link[] {
  const floor = descending(links, (link) => link.edges.length)[most]?.edges.length ?? 0;
  const kept = links.filter((link) => link.edges.length > floor);
  const rowOf = new Map(rows.flatMap((row, at) => row.things.map((thing) => [thing, at])));
  const drop = ({ from, to }: Link) => rowOf.get(to)! - rowOf.get(from)!;
  const worth = (link: Link) => (link.edges[0]!.target.special ? 0.5 : 1) / (drop(link) || 5) ** 0.3;
  const tied = links.filter((link) => link.edges.length === floor && !link.wrong && drop(link) >= 0);
  for (const link of descending(tied, worth)) {
    if (kept.length === most) break;
    const out = kept.filter((each) => each.from === link.from);
    const into = kept.filter((each) => each.to === link.to);
    const isImplied = out.some((first) => into.some((second) => first.to === second.from));
    if (out.length < 2 && into.length < 3 && !isImplied) kept.push(link);
  }
  return kept;
}
