// Leads arrows between the boxes, so that none crosses a name or seems to start where it does not.

import { centreOf, MARGIN, type Box, type Layout, type Line } from "./layout";
import type { Link } from "./model";
import { clamp, descending, groupBy, least } from "./util";

export interface Route {
  link: Link;
  path: string; // It stops short of the box, to leave room for the head.
  tip: [x: number, y: number];
  isHeadUp: boolean;
}

/** Where an arrow leaves a box, enters one, or passes through a line of them. */
interface Stop {
  x: number;
  enter: number;
  leave: number;
  /** The stops of one lane are spread over it, in the order of their leaning. */
  lane: string;
  low: number;
  high: number;
  leaning: number;
}

export const HEAD = 7;
const CLEARANCE = 4;

export function routesOf(layout: Layout, links: Link[]): Route[] {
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

function plan(layout: Layout, link: Link) {
  const [from, to] = [layout.boxes.get(link.from)!, layout.boxes.get(link.to)!];
  const step = Math.sign(to.line - from.line);
  const goal = centreOf(to)[0];
  if (!step) {
    // Within a line, a wrong arrow bows over the boxes and a sound one under them.
    const [line, isOver] = [layout.lines[from.line]!, link.wrong > 0];
    const stops = [port(from, isOver, goal), port(to, isOver, centreOf(from)[0])];
    return { link, stops, isHeadUp: !isOver, bow: isOver ? line.top - 24 : line.bottom + 24 };
  }
  const passes: Stop[] = [];
  let x = centreOf(from)[0];
  for (let at = from.line + step; at !== to.line; at += step) {
    const wish = x + (goal - x) / (Math.abs(to.line - at) + 1);
    const stop = passage(layout.lines[at]!, at, wish, step, layout.width);
    stop.leaning = x + goal;
    passes.push(stop);
    x = stop.x;
  }
  const stops = [port(from, step < 0, passes[0]?.x ?? goal), ...passes, port(to, step > 0, x)];
  return { link, stops, isHeadUp: step < 0, bow: undefined };
}

function port(box: Box, isTop: boolean, towards: number): Stop {
  const y = isTop ? box.y : box.y + box.height;
  const [low, high] = [box.x + 12, box.x + box.width - 12];
  const x = clamp((centreOf(box)[0] * 2 + towards) / 3, low, high);
  return { x, enter: y, leave: y, lane: `${box.thing.id} ${isTop}`, low, high, leaning: towards };
}

/** The free place in a line that is nearest to the one wished for. */
function passage(
  { boxes, top, bottom }: Line,
  number: number,
  wish: number,
  step: number,
  width: number,
): Stop {
  const lanes = [...boxes, undefined].map((right, at) => {
    const left = boxes[at - 1];
    return {
      low: (left ? left.x + left.width : MARGIN) + CLEARANCE,
      high: (right?.x ?? width - MARGIN) - CLEARANCE,
    };
  });
  const { low, high } = least(lanes, (lane) => Math.abs(clamp(wish, lane.low, lane.high) - wish))!;
  const inset = Math.min(8, (high - low) / 2);
  const [enter, leave] = step > 0 ? [top + 5, bottom - 5] : [bottom - 5, top + 5];
  return {
    x: clamp(wish, low + inset, high - inset),
    enter,
    leave,
    lane: `${number} ${low}`,
    low,
    high,
    leaning: 0,
  };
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
