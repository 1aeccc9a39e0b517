// Leads arrows between the boxes, so that none crosses a name or seems to start where it does not.

import type { Arrow } from "./arrow-choice";
import { centreOf, MARGIN, type Box, type Layout, type Line } from "./box-layout";
import { clamp, descending, groupBy, least } from "./util";

export interface Route {
  link: Arrow;
  path: string; // It stops short of the box, to leave room for the head.
  tip: [x: number, y: number];
  isHeadUp: boolean;
}

interface Range {
  low: number;
  high: number;
}

/** Where an arrow leaves a box, enters one, or passes through a line of them. */
interface Stop extends Range {
  x: number;
  enter: number;
  leave: number;
  /** The stops of one lane are spread over it, in the order of their leaning. */
  lane: string;
  leaning: number;
}

export const HEAD = 7;
const CLEARANCE = 4;
const BEND = 60; // A bend is as bad as a detour of so many pixels.

export function routesOf(layout: Layout, links: Arrow[]): Route[] {
  const plans = links.map((link) => plan(layout, link));
  for (const stops of groupBy(
    plans.flatMap((each) => each.stops),
    (stop) => stop.lane,
  ).values())
    spread(stops);
  return plans.map(({ link, stops, isHeadUp, bow }) => {
    const last = stops.at(-1)!;
    const tip: Route["tip"] = [last.x, last.enter];
    last.enter = last.leave = last.enter + (isHeadUp ? HEAD : -HEAD);
    return { link, path: pathThrough(stops, bow), tip, isHeadUp };
  });
}

function plan(layout: Layout, link: Arrow) {
  const [from, to] = [layout.boxes.get(link.from)!, layout.boxes.get(link.to)!];
  const step = Math.sign(to.line - from.line);
  const goal = centreOf(to)[0];
  if (!step) {
    // Within a line, a wrong arrow bows over the boxes and a sound one under them.
    const [line, isOver] = [layout.lines[from.line]!, link.wrong > 0];
    const stops = [port(from, isOver, goal), port(to, isOver, centreOf(from)[0])];
    return { link, stops, isHeadUp: !isOver, bow: isOver ? line.top - 24 : line.bottom + 24 };
  }
  const between: Line[] = [];
  for (let at = from.line + step; at !== to.line; at += step) between.push(layout.lines[at]!);
  const lanes = between.map((line) => lanesOf(line, layout.width));
  const [first, last] = [portRange(from), portRange(to)];
  const xs = straightest([[first], ...lanes, [last]], centreOf(from)[0], goal);
  const passes = between.map(({ top, bottom }, at): Stop => {
    const x = xs[at + 1]!;
    const lane = lanes[at]!.find((each) => x <= each.high)!;
    const [enter, leave] = step > 0 ? [top + 5, bottom - 5] : [bottom - 5, top + 5];
    return { ...lane, x, enter, leave, lane: `${top} ${lane.low}`, leaning: xs[0]! + goal };
  });
  const [start, end] = [port(from, step < 0, xs[1]!, xs[0]), port(to, step > 0, xs.at(-2)!, xs.at(-1))];
  return { link, stops: [start, ...passes, end], isHeadUp: step < 0, bow: undefined };
}

/** It stays clear of the corners, and of the badge on the right. */
function portRange(box: Box): Range {
  const reach = Math.max(box.width / 2 - 24, 8);
  return { low: centreOf(box)[0] - reach, high: centreOf(box)[0] + reach };
}

function port(box: Box, isTop: boolean, towards: number, x = towards): Stop {
  const [y, range] = [isTop ? box.y : box.y + box.height, portRange(box)];
  const lane = `${box.thing.id} ${isTop}`;
  return { ...range, x: clamp(x, range.low, range.high), enter: y, leave: y, lane, leaning: towards };
}

/** The free stretches of a line. */
function lanesOf({ boxes }: Line, width: number): Range[] {
  return [...boxes, undefined].map((right, at) => {
    const left = boxes[at - 1];
    const low = left ? left.x + left.width : MARGIN + 8;
    return { low: low + CLEARANCE, high: (right?.x ?? width - MARGIN) - CLEARANCE };
  });
}

/** A place in one range of each stage, such that the way through them is short and has few bends. */
function straightest(stages: Range[][], start: number, goal: number): number[] {
  const ends = [start, goal];
  const inner = ({ low, high }: Range, x: number) => {
    const inset = Math.min(8, (high - low) / 2);
    return Math.round(clamp(x, low + inset, high - inset));
  };
  // The places worth trying: in each stage, the few that are nearest to either end.
  const nearest = (ranges: Range[], end: number) =>
    descending(
      ranges.map((range) => inner(range, end)),
      (x) => -Math.abs(x - end),
    ).slice(0, 3);
  const places = [...new Set(stages.flatMap((ranges) => ends.flatMap((end) => nearest(ranges, end))))];
  type Way = { x: number; cost: number; before?: Way };
  const cost = (way: Way, x: number) =>
    way.cost + (x === way.x ? 0 : BEND + Math.abs(x - way.x) + (x - way.x) ** 2 / 300);
  let ways: Way[] = [];
  for (const ranges of stages) {
    const free = places.filter((x) => ranges.some(({ low, high }) => low <= x && x <= high));
    ways = free.map((x) => {
      const before = least(ways, (way) => cost(way, x));
      return { x, before, cost: before ? cost(before, x) : Math.abs(x - start) / 2 };
    });
  }
  const xs = [];
  let way = least(ways, (each) => each.cost + Math.abs(each.x - goal) / 2);
  for (; way; way = way.before) xs.unshift(way.x);
  return xs;
}

/** Keeps the stops of a lane apart, as near as they can be to where they were. */
function spread(lane: Stop[]): void {
  const stops = descending(lane, (stop) => -stop.x - stop.leaning / 1000);
  const { low, high, enter, leave } = stops[0]!;
  const apart = Math.min(enter === leave ? 11 : 5, (high - low) / Math.max(1, stops.length - 1));
  let edge = low;
  for (const stop of stops) edge = (stop.x = Math.max(stop.x, edge)) + apart;
  edge = high;
  for (const stop of stops.reverse()) edge = (stop.x = Math.min(stop.x, edge)) - apart;
}

function pathThrough(stops: Stop[], bow: number | undefined): string {
  const curves = stops.slice(1).map((stop, at) => {
    const last = stops[at]!;
    const y = bow ?? (last.leave + stop.enter) / 2;
    return `C${last.x} ${y} ${stop.x} ${y} ${stop.x} ${stop.enter}V${stop.leave}`;
  });
  return `M${stops[0]!.x} ${stops[0]!.leave}${curves.join("")}`;
}
