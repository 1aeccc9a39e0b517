// The drawing area. The wheel scrolls it, dragging pans it, and pinching or Ctrl and the wheel zoom it.

import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform, type ZoomTransform } from "d3-zoom";
import { html, svg } from "./dom";
import type { Rectangle } from "./box-layout";
import type { Zoom } from "./place";
import { clamp } from "./util";

const LINE_PIXELS = 30;

export class Viewport {
  readonly element = svg("svg", { class: "canvas", tabindex: 0, role: "application" });
  /** Thin bars that show, as a scroll bar would, that there is more out of sight. */
  readonly bars = [html("div", { class: "bar across" }), html("div", { class: "bar down" })];
  onMove: (transform: ZoomTransform) => void = () => {};
  private readonly target = select(this.element);
  private readonly zoom = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.1, 4])
    .clickDistance(4)
    .extent(() => [[0, 0], this.size])
    .filter((event: MouseEvent) => (event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button))
    .wheelDelta(
      (event: WheelEvent) => -clamp(event.deltaY * (event.deltaMode ? LINE_PIXELS : 1), -25, 25) / 100,
    )
    .on("zoom", (event: { transform: ZoomTransform }) => this.moved(event.transform));
  size: [width: number, height: number] = [800, 600];

  /** How the drawing is first shown. */
  private home = zoomIdentity;

  constructor(private readonly afterMove: () => void) {
    this.target.call(this.zoom).on("dblclick.zoom", null);
    this.element.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
  }

  measure(): void {
    const { width, height } = this.element.getBoundingClientRect();
    if (width && height) this.size = [Math.max(width, 240), height];
  }

  /** Sets the size of the drawing, and shows it from the top left. */
  hold(width: number, height: number, scale: number): void {
    this.zoom.translateExtent([
      [0, 0],
      [width, height],
    ]);
    this.startAt(scale);
    this.home = zoomTransform(this.element);
  }

  /** How the user has zoomed and scrolled, if they have. */
  chosenZoom(): Zoom | undefined {
    const [now, { k, x, y }] = [zoomTransform(this.element), this.home];
    if (Math.abs(now.k / k - 1) < 0.001 && Math.hypot(now.x - x, now.y - y) < 0.5) return undefined;
    const [, [width, height]] = this.zoom.translateExtent();
    const [across, down] = now.invert([this.size[0] / 2, this.size[1] / 2]);
    return [now.k / k, across / width, down / height];
  }

  showZoom(zoom: Zoom | undefined): void {
    if (!zoom) return this.startAt(this.home.k);
    const [, [width, height]] = this.zoom.translateExtent();
    this.target.call(this.zoom.scaleTo, this.home.k * zoom[0]);
    this.target.call(this.zoom.translateTo, zoom[1] * width, zoom[2] * height);
  }

  zoomBy(factor: number): void {
    this.target.call(this.zoom.scaleBy, factor);
  }

  fit(): void {
    const [, [width, height]] = this.zoom.translateExtent();
    this.startAt(Math.min(1, this.size[0] / width, this.size[1] / height));
  }

  /** Pans as little as shows the area, clear of whatever covers the left and the top. */
  reveal(area: Rectangle, left = 24, top = 24): void {
    const { x, y, k } = zoomTransform(this.element);
    const shift = (start: number, length: number, low: number, high: number) =>
      clamp(0, low - start, high - start - length);
    const across = shift(area.x + x / k, area.width, left, this.size[0] / k - 24);
    const down = shift(area.y + y / k, area.height, top, this.size[1] / k - 24);
    if (across || down) this.target.call(this.zoom.translateBy, across, down);
  }

  private startAt(scale: number): void {
    this.target.call(this.zoom.transform, zoomIdentity.scale(scale));
    this.target.call(this.zoom.translateBy, 0, 0);
  }

  private moved(transform: ZoomTransform): void {
    this.onMove(transform);
    this.afterMove();
    this.bars.forEach((bar, axis) => {
      const whole = this.zoom.translateExtent()[1][axis]! * transform.k;
      bar.hidden = whole <= this.size[axis]! + 16;
      bar.style.setProperty("--start", `${(-100 * (axis ? transform.y : transform.x)) / whole}%`);
      bar.style.setProperty("--length", `${(100 * this.size[axis]!) / whole}%`);
    });
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return;
    const unit = -(event.deltaMode ? LINE_PIXELS : 1) / zoomTransform(this.element).k;
    const [across, down] = event.shiftKey ? [event.deltaX || event.deltaY, 0] : [event.deltaX, event.deltaY];
    this.target.call(this.zoom.translateBy, across * unit, down * unit);
  }
}
