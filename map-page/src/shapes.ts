// Each kind of thing has a shape of its own, so that colour never has to say what it is.

import type { Special } from "./data";
import { svg } from "./dom";
import type { Thing } from "./model";

export type Shape = Thing["kind"] | Special;

export function outlineOf(shape: Shape, width: number, height: number): SVGElement[] {
  const rectangle = (rx: number, shift = 0) =>
    svg("rect", { class: "outline", x: shift, y: shift, width, height, rx });
  const point = Math.min(10, height / 2.5);
  switch (shape) {
    case "subsystem":
      return [rectangle(Math.min(7, height / 4))];
    case "file":
      return [rectangle(2)];
    case "fold":
    case "tangle":
      return [rectangle(5, height > 20 ? 4 : 2), rectangle(5)];
    case "library":
      return [rectangle(height / 2)];
    case "omnipresent": {
      const d = `M0 ${height / 2}L${point} 0H${width - point}L${width} ${height / 2}L${width - point} ${height}H${point}z`;
      return [svg("path", { class: "outline", d })];
    }
  }
}

/** A cell of the matrix that holds a wrong import points up. */
export function peak(x: number, y: number, size: number, height = size): string {
  const roof = height * 0.36;
  return `M${x} ${y + height}V${y + roof}l${size / 2} ${-roof}l${size / 2} ${roof}V${y + height}z`;
}

/** The corner of a cell that faces the diagonal, and so its mirror cell. */
export function mirrorCorner(x: number, y: number, size: number, isUpward: boolean): string {
  const leg = Math.max(4, size * 0.24);
  return isUpward ? `M${x + size} ${y}h${-leg}l${leg} ${leg}z` : `M${x} ${y + size}h${leg}l${-leg} ${-leg}z`;
}
