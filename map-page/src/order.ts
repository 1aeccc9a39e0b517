// Puts things in an order in which sound imports go down and wrong ones go up.

import type { Link, Thing } from "./model";
import { descending, groupBy } from "./util";

const SWEEPS = 3;

/** From the top down. It starts from the heights, and moves each thing to its best place in turn. */
export function ordered(things: Thing[], links: Link[]): Thing[] {
  const start = descending(things, (thing) => thing.height);
  const number = new Map(start.map((thing, at) => [thing, at]));
  const size = start.length;
  const gain = new Float64Array(size * size); // At [a, b]: what is won by having a above b, and not below.
  for (const { from, to, edges, wrong } of links) {
    const [a, b] = [number.get(from), number.get(to)];
    if (a === undefined || b === undefined) continue;
    gain[a * size + b]! += edges.length - 3 * wrong;
    gain[b * size + a]! -= edges.length - 3 * wrong;
  }
  const order = [...start.keys()];
  for (let turn = 0; turn < SWEEPS * size; turn++) {
    const [moved, was] = [turn % size, order.indexOf(turn % size)];
    order.splice(was, 1);
    const worth = [0];
    for (const other of order) worth.push(worth.at(-1)! - gain[moved * size + other]!);
    const place = worth.reduce((best, value, at) => (value > worth[best]! ? at : best), was);
    order.splice(place, 0, moved);
  }
  return order.map((at) => start[at]!);
}

/** Splits ordered things into at most so many tiers, each importing only from later ones as far as that allows. */
export function tiers(things: Thing[], links: Link[], most: number): Thing[][] {
  const place = new Map(things.map((thing, at) => [thing, at]));
  const inside = links.filter((link) => place.has(link.from) && place.has(link.to));
  const pairs = inside.map((link) => [place.get(link.from)!, place.get(link.to)!].sort((a, b) => a - b));
  const depth = things.map(() => 0);
  for (const [high, low] of pairs.sort((a, b) => a[0]! - b[0]!)) {
    depth[low!] = Math.max(depth[low!]!, depth[high!]! + 1);
  }
  const count = Math.max(...depth) + 1;
  const byDepth = descending(things, (thing) => -depth[place.get(thing)!]!);
  const tierOf = (thing: Thing) => Math.floor(depth[place.get(thing)!]! * Math.min(1, most / count));
  return [...groupBy(byDepth, tierOf).values()];
}
