// The dependency matrix. A row imports the columns, and both run from the top layer down.

import { pointer } from "d3-selection";
import { isLink, tangledFiles, type Selection } from "./arrow-choice";
import { fitted, replace, svg, textWidth, type Child } from "./dom";
import { LABEL_FONT, runsOf } from "./box-layout";
import type { Link, Model, Thing } from "./model";
import { anchorOf, nameIn, type Row, type Scene } from "./scene";
import { mirrorCorner, peak } from "./shapes";
import { clamp, printable, sum } from "./util";
import { describeLink, hueOf, type Actions, type Marks, type View } from "./view";
import type { Viewport } from "./viewport";

type Cell = [row: number, column: number];

const FONT = "400 11.5px";
const STRIP = 24; // For the names of the layers.
const LEGIBLE_STRIP = 70; // In a shorter one, a name that is cut says nothing.
const SMALLEST_CELL = 13.5;
const SMALLEST_SPLIT_CELL = 18; // It holds two numbers.
const SLANT = 55; // Degrees.
const SINE = Math.sin((SLANT * Math.PI) / 180);

function isMixed({ wrong, edges }: Link): boolean {
  return 0 < wrong && wrong < edges.length;
}

export class Matrix implements View {
  private model!: Model;
  private scene!: Scene;
  private things: Thing[] = [];
  private links = new Map<number, Link>();
  private labels: SVGElement[][] = []; // Of the rows, then of the columns.
  private size = 0;
  private left = 0;
  private top = 0;
  private readonly guides = svg("g", { class: "guides" });
  private readonly cursor = svg("g");

  constructor(
    private readonly viewport: Viewport,
    private readonly actions: Actions,
  ) {}

  draw(model: Model, scene: Scene): void {
    const rows = scene.rows.filter((row) => row.kind !== "apart" && row.kind !== "tests");
    [this.model, this.scene, this.things] = [model, scene, rows.flatMap((row) => row.things)];
    const [width, height] = this.viewport.size;
    const widest = clamp(width * 0.25, 90, 170);
    const names = rows.flatMap((row) => row.things.map((t) => fitted(nameIn(scene, row, t), FONT, widest)));
    const longest = Math.max(70, ...names.map((name) => textWidth(name, FONT)));
    [this.left, this.top] = [STRIP + longest + 16, longest * SINE + 22];
    const overhang = longest * 0.45;
    const [across, down] = [width - this.left - overhang, height - this.top - 12].map(
      (room) => room / names.length,
    );
    // It is seen whole if the numbers can still be read, and otherwise scrolls.
    const whole = Math.min(across!, down!, 40);
    const smallest = scene.links.some(isMixed) ? SMALLEST_SPLIT_CELL : SMALLEST_CELL;
    this.size = whole >= smallest ? whole : clamp(across!, smallest + 2, 24);
    this.links = new Map(scene.links.map((link) => [this.keyOf(this.cellOf(link)!), link]));
    this.labels = [this.rowLabels(names), this.columnLabels(names)];

    const side = this.size * names.length;
    const cover = (across: number, down: number) =>
      svg("rect", { class: "cover", width: across, height: down });
    const body = this.body(rows, side);
    const rowHeads = svg("g", {}, cover(this.left, this.top + side), this.strips(rows), this.labels[0]);
    const columnHeads = svg("g", {}, cover(this.left + side + overhang, this.top), this.labels[1]);
    const corner = svg(
      "g",
      { class: "corner" },
      cover(this.left - 2, this.top),
      svg("text", { x: this.left - 10, y: this.top - 26 }, "imported →"),
      svg("text", { x: this.left - 10, y: this.top - 10 }, "importer ↓"),
    );
    replace(this.viewport.element, svg("g", { class: "matrix" }, body, rowHeads, columnHeads, corner));
    // The names stay in sight as the cells scroll.
    this.viewport.onMove = ({ x, y, k }) => {
      const place = (part: Element, across: number, down: number) =>
        part.setAttribute("transform", `translate(${across} ${down}) scale(${k})`);
      place(body, x + this.left * k, y + this.top * k);
      place(rowHeads, Math.max(x, 0), y);
      place(columnHeads, x, Math.max(y, 0));
      place(corner, Math.max(x, 0), Math.max(y, 0));
    };
    this.viewport.hold(this.left + side + overhang, this.top + side + 12, 1);
  }

  mark({ selection, active }: Marks): string {
    const cell = selection && this.cellOf(selection);
    const owner = active && this.scene.owners.get(active);
    const tangled = new Set(tangledFiles(selection).map((file) => this.scene.owners.get(file)));
    this.labels.forEach((labels, axis) =>
      labels.forEach((label, at) => {
        label.classList.toggle("selected", at === cell?.[axis] || tangled.has(this.things[at]));
        label.classList.toggle("active", this.things[at] === owner);
      }),
    );
    replace(
      this.cursor,
      cell && [
        this.crossAt(cell),
        this.mirrorFrame(cell),
        svg("rect", { class: "cursor", ...this.areaOf(cell) }),
      ],
    );
    return "Rows import columns. Left of the diagonal is upward.";
  }

  scrollTo(selection: Selection): void {
    const cell = this.cellOf(selection);
    if (!cell) return;
    const area = this.areaOf(cell);
    this.viewport.reveal({ ...area, x: area.x + this.left, y: area.y + this.top }, this.left, this.top);
  }

  /** Empty cells are passed over. */
  step(selection: Selection | undefined, across: number, down: number): Selection | undefined {
    let cell = selection && this.cellOf(selection);
    if (!cell) return this.things[0];
    do cell = [cell[0] + down, cell[1] + across];
    while (cell.every((at) => this.things[at]) && !this.contentOf(cell));
    return this.contentOf(cell);
  }

  private cellOf(selection: Selection): Cell | undefined {
    const ends = isLink(selection) ? [selection.from, selection.to] : [selection, selection];
    const [row, column] = ends.map((end) => this.things.indexOf(anchorOf(this.scene, end)!));
    return row! < 0 || column! < 0 ? undefined : [row!, column!];
  }

  private keyOf([row, column]: Cell): number {
    return row * this.things.length + column;
  }

  private contentOf(cell: Cell): Selection | undefined {
    if (!cell.every((at) => this.things[at])) return undefined;
    return cell[0] === cell[1] ? this.things[cell[0]] : this.links.get(this.keyOf(cell));
  }

  private areaOf([row, column]: Cell) {
    return { x: column * this.size, y: row * this.size, width: this.size, height: this.size };
  }

  private crossAt(cell: Cell): SVGElement {
    const [{ x, y }, size, side] = [this.areaOf(cell), this.size, this.size * this.things.length];
    return svg("path", { class: "cross", d: `M0 ${y}h${side}v${size}H0zM${x} 0h${size}v${side}H${x}z` });
  }

  /** The imports that go the other way. */
  private mirrorOf([row, column]: Cell): Link | undefined {
    return row === column ? undefined : (this.contentOf([column, row]) as Link | undefined);
  }

  private mirrorFrame([row, column]: Cell): SVGElement | undefined {
    const frame = { class: "cursor mirror", ...this.areaOf([column, row]) };
    return this.mirrorOf([row, column]) && svg("rect", frame);
  }

  private describe(cell: Cell): string {
    const [content, mirror] = [this.contentOf(cell), this.mirrorOf(cell)];
    if (!content || !isLink(content)) return printable(content?.label ?? "");
    const links = mirror ? [content, mirror] : [content];
    return links.map((link) => printable(describeLink(this.model, link))).join("\n");
  }

  private body(rows: Row[], side: number): SVGElement {
    const { size } = this;
    const tip = svg("title");
    const under = (event: MouseEvent) =>
      pointer(event, body)
        .map((at) => Math.floor(at / size))
        .reverse() as Cell;
    const heaviest = Math.max(2, ...this.scene.links.map((link) => link.edges.length));
    const body: SVGGElement = svg(
      "g",
      {
        class: "cells",
        "--size": `${clamp(size * 0.54, 8.5, 12)}px`,
        click: (event) => {
          event.stopPropagation();
          this.actions.pick(this.contentOf(under(event)));
        },
        dblclick: (event) => {
          const content = this.contentOf(under(event));
          if (content && !isLink(content)) this.actions.open(content);
        },
        mousemove: (event) => {
          const cell = under(event);
          replace(this.guides, this.crossAt(cell), this.mirrorFrame(cell));
          tip.textContent = this.describe(cell);
        },
        mouseleave: () => replace(this.guides),
      },
      tip,
      svg("rect", { class: "ground", width: side, height: side }),
      svg("path", { class: "upward-side", d: `M0 0L${side} ${side}H0z` }),
      this.spans(rows).map(({ row, start, length }) =>
        svg("rect", {
          class: `block ${row.kind}`,
          "--hue": hueOf(this.model, row, this.scene),
          x: start,
          y: start,
          width: length,
          height: length,
        }),
      ),
      this.things.map((thing, at) =>
        svg("rect", { class: `swatch ${this.model.heat.classOf(thing)}`, ...this.areaOf([at, at]) }),
      ),
      svg("path", {
        class: "grid",
        d: this.things.map((_, at) => `M0 ${at * size}H${side}M${at * size} 0V${side}`).join(""),
      }),
      svg("path", { class: "diagonal", d: `M0 0L${side} ${side}` }),
      this.scene.links.map((link) => this.cell(link, heaviest)),
      this.guides,
      this.cursor,
    );
    return body;
  }

  /** Where only some imports are wrong, their number is in a red roof over the number of all. */
  private cell(link: Link, heaviest: number): Child {
    const cell = this.cellOf(link)!;
    const area = this.areaOf(cell);
    const [x, y, size] = [area.x + 0.5, area.y + 0.5, this.size - 1];
    const [all, isSplit] = [link.edges.length, isMixed(link)];
    const shade = `shade-${Math.round((3 * Math.log(all)) / Math.log(heaviest))}`;
    const ends = { "data-from": link.from.label, "data-to": link.to.label };
    const part = (kind: string, d: string, count: number, middle: number) => {
      const text = count < 1000 ? String(count) : `${Math.round(count / 1000)}k`;
      const look = `${kind} ${isSplit || text.length > 2 ? "long" : ""}`;
      return [
        svg("path", { class: `cell ${kind}`, d, ...ends }),
        svg("text", { class: look, x: x + size / 2, y: y + size * middle }, text),
      ];
    };
    const roof = isSplit ? size * 0.55 : 0;
    return [
      link.wrong < all &&
        part(shade, `M${x} ${y + roof}h${size}V${y + size}H${x}z`, all, isSplit ? 0.79 : 0.52),
      link.wrong > 0 && part("wrong", peak(x, y, size, roof || size), link.wrong, isSplit ? 0.33 : 0.62),
      this.mirrorOf(cell) &&
        svg("path", { class: "two-way", d: mirrorCorner(x, y, size, cell[1] < cell[0]) }),
    ];
  }

  /** Where each layer starts along the diagonal, and how far it goes. */
  private spans(rows: Row[]) {
    return runsOf(rows).map((run) => ({
      row: run[0]!,
      start: this.things.indexOf(run[0]!.things[0]!) * this.size,
      length: sum(run, (row) => row.things.length) * this.size,
    }));
  }

  private strips(rows: Row[]): SVGElement[] {
    return this.spans(rows).map(({ row, start, length }) => {
      const transform = `translate(${STRIP - 6} ${this.top + start + length / 2}) rotate(-90)`;
      return svg(
        "g",
        { class: `band ${row.kind}`, "--hue": hueOf(this.model, row, this.scene) },
        svg("title", {}, row.label),
        svg("rect", { x: 4, y: this.top + start + 1, width: STRIP - 4, height: length - 2, rx: 5 }),
        length > Math.min(LEGIBLE_STRIP, textWidth(row.label, LABEL_FONT) + 6) &&
          svg(
            "text",
            { class: `band-label ${row.kind}`, transform },
            fitted(row.label, LABEL_FONT, length - 6),
          ),
      );
    });
  }

  private rowLabels(names: string[]): SVGElement[] {
    return names.map((name, at) =>
      this.label(name, at, `translate(${this.left - 8} ${this.top + (at + 0.5) * this.size})`, "row"),
    );
  }

  private columnLabels(names: string[]): SVGElement[] {
    const transform = (at: number) =>
      `translate(${this.left + (at + 0.5) * this.size} ${this.top - 7}) rotate(${-SLANT})`;
    return names.map((name, at) => this.label(name, at, transform(at), "column"));
  }

  private label(name: string, at: number, transform: string, axis: string): SVGElement {
    const thing = this.things[at]!;
    const [click, dblclick] = [() => this.actions.pick(thing), () => this.actions.open(thing)];
    return svg(
      "text",
      { class: `name ${axis}`, transform, click, dblclick },
      name,
      svg("title", {}, thing.label),
    );
  }
}
