// Chooses the arrows to draw. All of them at once would hide the picture.

import { gravity, linkOf, linksOf } from "./model";
import type { Link, Thing } from "./model";
import { anchorOf, type Scene } from "./scene";
import { descending, sum } from "./util";

export type Density = "main" | "wrong" | "all";
export type Selection = Thing | Link;

const FEW = 16;
const CROWD = 24; // With more things than this, arrows to the neighbours would cross too many.
const MOST_WRONG = 6;
const MOST_SOUND = 22;
const MOST_AT_ONCE = 250;
const MOST_EACH_WAY = 10;

export function isLink(selection: Selection): selection is Link {
  return "edges" in selection;
}

/** For when nothing is selected. Wrong links come last, so that they are drawn on top. */
export function restingLinks(scene: Scene, density: Density): Link[] {
  const { links } = scene;
  const [wrong, sound] = sides(links);
  if (density === "wrong") return wrong.slice(0, MOST_AT_ONCE);
  if (density === "all" || links.length <= FEW) return [...wrong, ...sound].slice(0, MOST_AT_ONCE).reverse();
  const outside = new Set(scene.rows.flatMap((row) => (row.kind === "outside" ? row.things : [])));
  const worst = descending(wrong, (link) => gravity(link) * (outside.has(link.from) ? 0.01 : 1));
  const inner = sound.filter((link) => !outside.has(link.from) && !outside.has(link.to));
  const most = Math.min(MOST_SOUND, Math.ceil(scene.things.size * 0.55));
  return [...backbone(scene, scene.things.size > CROWD ? inner : sound, most), ...worst.slice(0, MOST_WRONG)];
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
  const drawn = ways.flatMap((links) => {
    const [wrong, sound] = sides(links);
    const worst = wrong.slice(0, Math.max(MOST_EACH_WAY / 2, MOST_EACH_WAY - sound.length));
    return [...sound.slice(0, MOST_EACH_WAY - worst.length), ...worst];
  });
  return { all: ways.flat(), drawn: descending(drawn, (link) => -link.wrong) };
}

/** The wrong links and the sound ones, each with the heaviest first. */
function sides(links: Link[]): [Link[], Link[]] {
  const ranked = descending(links, (link) => gravity(link) || link.edges.length);
  return [ranked.filter((link) => link.wrong), ranked.filter((link) => !link.wrong)];
}

/**
 * The links that say most about the structure: strong ones between near rows, few into any one box,
 * and none that two others imply. Files that are used all over, and folds, hardly count.
 */
function backbone({ rows }: Scene, links: Link[], most: number): Link[] {
  const places = new Map(rows.flatMap((row, at) => row.things.map((thing) => [thing, { row, at }])));
  const worth = ({ from, to, edges }: Link) => {
    const [here, there] = [places.get(from)!, places.get(to)!];
    const strength = Math.sqrt(sum(edges, (edge) => (edge.target.special ? 0.3 : 1)));
    return (strength * (to.members ? 0.2 : 1)) / (there.at - here.at || 5) ** 0.3;
  };
  const kept: Link[] = [];
  const downward = links.filter((link) => places.get(link.from)!.at <= places.get(link.to)!.at);
  for (const link of descending(downward, worth)) {
    const out = kept.filter((each) => each.from === link.from);
    const into = kept.filter((each) => each.to === link.to);
    const isImplied = out.some((first) => into.some((second) => first.to === second.from));
    if (out.length < 2 && into.length < 3 && !isImplied && kept.push(link) === most) break;
  }
  return kept;
}
