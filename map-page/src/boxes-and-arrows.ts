// The boxes and arrows.

import {
  arrowOf,
  completeFrom,
  isLink,
  restingLinks,
  selectedLinks,
  tangledFiles,
  type Selection,
} from "./arrow-choice";
import { fitted, html, replace, svg, type Child } from "./dom";
import {
  bandLabel,
  centreOf,
  LABEL_FONT,
  layOut,
  MARGIN,
  type Band,
  type Box,
  type Layout,
} from "./box-layout";
import { describeHeat } from "./heat";
import type { Link, Model, Thing } from "./model";
import { HEAD, routesOf, type Route } from "./arrow-routes";
import { anchorOf, type Scene } from "./scene";
import { outlineOf } from "./shapes";
import { counted, figure, groupBy, least } from "./util";
import { describeLink, hueOf, type Actions, type Marks, type View } from "./view";
import { arrowIcon } from "./widgets";
import type { Viewport } from "./viewport";

const SCALES = [1, 0.94, 0.88, 0.82, 0.76];
const FEW_BOXES = 14;
const SCROLLING_SCALE = 0.9;
const HEAVY = 30; // Imports. With fewer, even the heaviest arrow is not drawn at full width.
const HOVER_DELAY = 220; // Milliseconds. A pointer that only passes over boxes should not flash them.

export class Diagram implements View {
  private model!: Model;
  private scene!: Scene;
  private layout!: Layout;
  private marks!: Marks;
  private readonly arrows = svg("g");
  private readonly elements = new Map<Thing, SVGGElement>();
  private hoverTimer = 0;
  private isPreviewing = false;

  constructor(
    private readonly viewport: Viewport,
    private readonly actions: Actions,
  ) {}

  draw(model: Model, scene: Scene): void {
    const [width, height] = this.viewport.size;
    // A picture that nearly fits is better seen whole.
    const at = (scale: number) => (this.layout = layOut(scene, width / scale, height / scale));
    const scale =
      [...(scene.things.size <= FEW_BOXES && width > 700 ? [1.25] : []), ...SCALES].find(
        (each) => at(each).height * each <= height + MARGIN,
      ) ?? SCROLLING_SCALE;
    [this.model, this.scene] = [model, scene];
    if (scale === SCROLLING_SCALE) at(scale);
    const wrong = groupBy(model.wrong, (edge) => scene.owners.get(edge.source));
    const badgeOf = ({ thing, row }: Box) => (row.kind === "outside" ? 0 : (wrong.get(thing)?.length ?? 0));
    this.elements.clear();
    const root = svg(
      "g",
      { class: "diagram" },
      this.layout.bands.map((band) => this.band(band)),
      this.arrows,
      this.layout.bands.map((band) => this.bandLabel(band)),
      [...this.layout.boxes.values()].map((box) => this.box(box, badgeOf(box))),
    );
    replace(this.viewport.element, root);
    this.viewport.onMove = (transform) => root.setAttribute("transform", transform.toString());
    this.viewport.hold(this.layout.width, this.layout.height, scale);
  }

  mark(marks: Marks): Child {
    clearTimeout(this.hoverTimer);
    [this.marks, this.isPreviewing] = [marks, false];
    return this.light(marks.selection);
  }

  scrollTo(selection: Selection): void {
    const box = this.boxOf(selection);
    if (box) this.viewport.reveal(box);
  }

  step(selection: Selection | undefined, across: number, down: number): Selection | undefined {
    const { lines } = this.layout;
    const box = selection && this.boxOf(selection);
    if (!box) return lines[0]?.boxes[0]?.thing;
    if (down) {
      const distance = (other: Box) => Math.abs(centreOf(other)[0] - centreOf(box)[0]);
      return least(lines[box.line + down]?.boxes ?? [], distance)?.thing;
    }
    const all = lines.flatMap((line) => line.boxes);
    return all[all.indexOf(box) + across]?.thing;
  }

  private boxOf(selection: Selection): Box | undefined {
    return this.layout.boxes.get(anchorOf(this.scene, isLink(selection) ? selection.from : selection)!);
  }

  private light(selection: Selection | undefined): Child {
    const { scene, marks } = this;
    const chosen = selection && !isLink(selection) ? anchorOf(scene, selection) : undefined;
    const own = selection && selectedLinks(scene, selection);
    const tangled = tangledFiles(selection);
    const isLit = Boolean(chosen || own?.all.length || tangled.length);
    const resting = isLit ? [] : restingLinks(scene, marks.density);
    const links = isLit ? own!.drawn : resting.map((link) => arrowOf(link));
    const related = new Set(own?.all.flatMap((link) => [link.from, link.to]));
    for (const file of tangled) related.add(scene.owners.get(file)!);
    const active = marks.active && scene.owners.get(marks.active);
    // The editor's file is selected nearly all the time, and must not put out the rest of the map.
    const fades = isLit && selection !== (marks.active && this.model.thingOf(marks.active));
    for (const [thing, element] of this.elements) {
      element.classList.toggle("selected", thing === chosen);
      element.classList.toggle("faded", fades && thing !== chosen && !related.has(thing));
      element.classList.toggle("active", thing === active);
    }
    const heaviest = Math.max(HEAVY, ...links.map((link) => link.edges.length));
    const wayOf = (link: Link) => (!isLit ? "" : link.to === chosen ? "lit in" : "lit out");
    replace(
      this.arrows,
      routesOf(this.layout, links).map((route) => this.arrow(route, wayOf(route.link), heaviest)),
    );

    const total = isLit ? own!.all.length : scene.links.length;
    const floor = marks.density === "main" && completeFrom(scene.links, resting);
    const heavy = floor ? `, including all with ${figure(floor)} or more imports` : "";
    const share =
      links.length < total && `${figure(links.length)} of ${counted(total, "arrow")} drawn${heavy}. `;
    if (!chosen) return share && [share, "Select a box to see its own."];
    // A file's arrows start at its subsystem's box, so the line must say whose they are.
    const name = fitted((selection as Thing).label, LABEL_FONT, 170);
    const key = [html("b", {}, name), arrowIcon("out"), "imports", arrowIcon("in"), "is imported by"];
    return [key, share && ` · ${share}`];
  }

  private hover(thing: Thing | undefined): void {
    clearTimeout(this.hoverTimer);
    if (this.marks.selection || (!thing && !this.isPreviewing)) return;
    this.hoverTimer = setTimeout(() => {
      this.isPreviewing = Boolean(thing);
      this.light(thing);
    }, HOVER_DELAY);
  }

  private band({ rows, top, bottom }: Band): SVGElement {
    const [first, width] = [rows[0]!.row, this.layout.width - 2 * MARGIN];
    return svg(
      "g",
      { class: `band ${first.kind}`, "--hue": hueOf(this.model, first, this.scene) },
      svg("rect", { x: MARGIN, y: top, width, height: bottom - top, rx: 10 }),
      rows.map(({ row, top: y, bottom: end }, at) => [
        at > 0 && svg("path", { d: `M${MARGIN} ${y}h${width}` }),
        Boolean(row.level) &&
          svg(
            "text",
            { class: "level", x: MARGIN + 11, y: (y + end) / 2 + 4 },
            String(row.level),
            svg("title", {}, `Level ${row.level}`),
          ),
      ]),
    );
  }

  private bandLabel({ rows, top }: Band): SVGElement {
    const { row } = rows[0]!;
    const label = fitted(bandLabel(row), LABEL_FONT, this.layout.width - 60);
    const hue = hueOf(this.model, row, this.scene);
    return svg("text", { class: `band-label ${row.kind}`, "--hue": hue, x: MARGIN + 10, y: top + 16 }, label);
  }

  private box({ thing, row, title, isSmall, caption, x, y, width, height }: Box, wrong: number): SVGElement {
    const shape = (thing.kind === "file" && thing.files[0]!.special) || thing.kind;
    const name = thing.kind === "file" ? thing.files[0]!.path : thing.label;
    const badge = `▲${figure(wrong)}`;
    const badgeWidth = 10 + 6 * badge.length;
    const pitch = isSmall ? 11 : 13;
    const firstLine = height / 2 + 4 - (pitch * (title.length - (caption ? 0 : 1))) / 2;
    const element = svg(
      "g",
      {
        class: `box ${shape} in-${row.kind} ${this.model.heat.classOf(thing)}`,
        "data-name": name,
        "--hue": hueOf(this.model, row, this.scene),
        transform: `translate(${x} ${y})`,
        role: "button",
        click: () => this.actions.pick(thing),
        dblclick: () => this.actions.open(thing),
        mouseenter: () => this.hover(thing),
        mouseleave: () => this.hover(undefined),
      },
      svg(
        "title",
        {},
        name,
        wrong > 0 && `, with ${counted(wrong, `${this.model.data.term} import`)}`,
        this.model.data.since && ` (${describeHeat(thing)})`,
      ),
      outlineOf(shape, width, height),
      svg(
        "text",
        { class: `title ${isSmall ? "small" : ""}` },
        title.map((line, at) => svg("tspan", { x: width / 2, y: firstLine + at * pitch }, line)),
      ),
      caption &&
        svg("text", { class: "caption", x: width / 2, y: firstLine + title.length * pitch }, caption),
      wrong > 0 &&
        svg(
          "g",
          { class: "badge", transform: `translate(${width - badgeWidth + 6} -10)` },
          svg("rect", { width: badgeWidth, height: 14, rx: 7 }),
          svg("text", { x: badgeWidth / 2, y: 10.5 }, badge),
        ),
      svg("circle", { class: "here", cx: 1, cy: 1, r: 5 }),
    );
    this.elements.set(thing, element);
    return element;
  }

  private arrow({ link, path, tip: [x, y], isHeadUp }: Route, way: string, heaviest: number): SVGElement {
    const weight = link.wrong
      ? Math.min(2.4, 1.5 + Math.log2(link.wrong) * 0.18)
      : 1 + 2 * Math.sqrt((link.edges.length - 1) / heaviest);
    const [half, back] = [2.6 + weight / 2, isHeadUp ? HEAD + 1 : -HEAD - 1];
    return svg(
      "g",
      {
        class: `arrow ${link.wrong ? "wrong" : ""} ${way}`,
        "data-from": link.from.label,
        "data-to": link.to.label,
        click: () => this.actions.pick(link.meaning),
      },
      svg("title", {}, describeLink(this.model, link.meaning)),
      svg("path", { class: "reach", d: path }),
      svg("path", { class: "shaft", d: path, "stroke-width": weight }),
      svg("path", { class: "head", d: `M${x} ${y}l${half} ${back}h${-2 * half}z` }),
    );
  }
}
