// Joins the toolbar, the views, the panel, the keyboard and the editor.

import { isLink, type Density, type Selection } from "./arrow-choice";
import type { MapData } from "./data";
import { Diagram } from "./boxes-and-arrows";
import { html, replace } from "./dom";
import { Explorer } from "./navigation";
import { openInEditor, type Received } from "./host";
import { heatLegend } from "./legend";
import { Matrix } from "./matrix";
import type { File, Thing } from "./model";
import { Panel } from "./side-panel";
import type { Scene } from "./scene";
import { search } from "./search";
import { clamp, printable } from "./util";
import { describeLink, type Actions, type View } from "./view";
import { Viewport } from "./viewport";

const ZOOM_STEP = 1.3;
const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class App implements Actions {
  private readonly explorer: Explorer;
  private readonly viewport = new Viewport();
  private readonly diagram = new Diagram(this.viewport, this);
  private readonly matrix = new Matrix(this.viewport, this);
  private readonly panel = new Panel(this, (file, line) => this.openFile(file, line));
  private view: View = this.diagram;
  private drawn: { view: View; scene: Scene; place: string; size: string } | undefined;
  private activePath = "";
  private openedPath = ""; // The file that the page last asked the editor to open.

  private readonly trail = html("nav", { "aria-label": "Where you are" });
  private readonly heatKey = html("div", { class: "heat-legend", role: "note" });
  private readonly status = html("span", { class: "status" });
  private readonly showAll = html(
    "button",
    { class: "link", click: () => this.select(undefined) },
    "Show all",
  );
  private readonly spoken = html("span", { class: "spoken", "aria-live": "polite" });
  private readonly tabs = new Map<View, HTMLElement>([
    [this.diagram, html("button", { click: () => this.switchTo(this.diagram) }, "Map")],
    [this.matrix, html("button", { click: () => this.switchTo(this.matrix) }, "Matrix")],
  ]);
  private isByChange = false;
  private readonly colouring = html(
    "button",
    { title: "Colour by change (C)", click: () => this.switchColours() },
    "Changes",
  );
  private readonly query = html("input", {
    type: "search",
    placeholder: "Find a file or subsystem",
    "aria-label": "Find a file or subsystem",
    spellcheck: false,
    input: () => this.showPanel(),
  });
  private readonly density = html(
    "select",
    { "aria-label": "Arrows", change: () => this.render() },
    html("option", { value: "main" }, "Main arrows"),
    html("option", { value: "wrong" }, "Red arrows"),
    html("option", { value: "all" }, "All arrows"),
  );

  constructor(data: MapData) {
    this.explorer = new Explorer(data);
    const canvas = this.viewport.element;
    const tool = (text: string, title: string, click: () => void) =>
      html("button", { title, "aria-label": title, click }, text);
    const zoom = [
      tool("−", "Zoom out", () => this.viewport.zoomBy(1 / ZOOM_STEP)),
      tool("+", "Zoom in", () => this.viewport.zoomBy(ZOOM_STEP)),
      tool("Fit", "Fit to the window", () => this.viewport.fit()),
    ];
    document.body.append(
      html(
        "header",
        {},
        this.trail,
        html("div", { class: "joined tabs" }, [...this.tabs.values()]),
        html("div", { class: "joined tabs" }, this.colouring),
        this.query,
      ),
      html(
        "main",
        {},
        html("div", { class: "stage" }, canvas, this.viewport.bars),
        this.heatKey,
        html("footer", {}, this.status, this.showAll, this.density, html("div", { class: "joined" }, zoom)),
      ),
      this.panel.element,
      this.spoken,
    );
    canvas.setAttribute("aria-label", "The map. Arrow keys move, Enter opens, and Escape goes back.");
    canvas.addEventListener("click", ({ target }) => {
      if (!(target as Element).closest(".box, .arrow, .name")) this.select(undefined);
    });
    addEventListener("keydown", (event) => this.press(event) && event.preventDefault());
    const resize = () => {
      this.viewport.measure();
      const [width, height] = this.viewport.size;
      this.explorer.resize(clamp(8 * Math.round((width * height) / 130_000), 24, 80));
      this.render();
    };
    resize();
    new ResizeObserver(resize).observe(canvas.parentElement!);
  }

  receive(message: Received): void {
    if (message.type === "map") {
      const isWaiting = !this.explorer.model.file(this.activePath);
      this.explorer.load(message.map);
      if (isWaiting && !this.explorer.selection) this.follow();
      this.render();
    } else if (message.type === "focus") {
      // A file that was opened from a list must not take the list away.
      const isNews = message.path !== this.activePath && message.path !== this.openedPath;
      this.activePath = message.path;
      if (isNews) this.follow();
      this.render(isNews);
    }
  }

  select(selection: Selection | undefined): void {
    this.explorer.select(selection);
    this.moved();
  }

  open(thing: Thing): void {
    if (thing.kind !== "file") this.explorer.open(thing);
    else if (this.explorer.scenes.length === 1) this.explorer.reveal(thing);
    if (thing.kind === "file") this.openFile(thing.files[0]!, 1);
    this.moved();
  }

  reveal(thing: Thing): void {
    this.explorer.reveal(thing);
    this.moved();
  }

  private follow(): void {
    const { model } = this.explorer;
    const file = model.file(this.activePath);
    this.openedPath = "";
    if (file) this.explorer.follow(model.thingOf(file));
  }

  private openFile(file: File, line: number): void {
    this.openedPath = file.path;
    openInEditor(file.path, line);
  }

  private switchTo(view: View): void {
    this.view = view;
    this.render(true);
  }

  private switchColours(): void {
    this.isByChange = !this.isByChange;
    this.render();
  }

  private leaveTo(depth: number): void {
    this.explorer.leaveTo(depth);
    this.moved();
  }

  private moved(): void {
    this.query.value = "";
    this.render(true);
  }

  private render(scrolls = false): void {
    const { model, scene, scenes, selection } = this.explorer;
    const { view, drawn } = this;
    const [place, size] = [scenes.map((each) => each.opened?.id).join(), this.viewport.size.join()];
    const isNew = view !== drawn?.view || place !== drawn.place || size !== drawn.size;
    if (isNew || scene !== drawn?.scene) {
      view.draw(model, scene, isNew);
      this.drawn = { view, scene, place, size };
      this.showToolbar();
    }
    const marks = { selection, active: model.file(this.activePath), density: this.density.value as Density };
    const status = view.mark(marks);
    document.body.classList.toggle("by-change", this.isByChange && model.data.since !== "");
    this.colouring.setAttribute("aria-pressed", String(this.isByChange));
    this.heatKey.hidden = !this.isByChange;
    replace(this.heatKey, heatLegend(model, view === this.matrix));
    this.showAll.hidden = !selection || view === this.matrix;
    this.density.hidden = Boolean(selection) || view === this.matrix;
    replace(this.status, scene.rows.length ? status : "There are only tests here, and tests have no layers.");
    if (selection && scrolls) view.scrollTo(selection);
    if (scrolls)
      replace(
        this.spoken,
        selection && (isLink(selection) ? describeLink(model, selection) : selection.label),
      );
    this.showPanel();
  }

  private showToolbar(): void {
    const { model, scenes } = this.explorer;
    document.title = `${printable(model.data.name)}: Archline map`;
    const steps = scenes.map(({ opened }, depth) => {
      const attributes = { "aria-current": depth === scenes.length - 1, click: () => this.leaveTo(depth) };
      return html("button", attributes, opened?.label ?? model.data.name);
    });
    replace(this.trail, steps);
    for (const [view, tab] of this.tabs) tab.setAttribute("aria-pressed", String(view === this.view));
  }

  private showPanel(): void {
    const { model, scene, selection } = this.explorer;
    const query = this.query.value.trim();
    if (query) this.panel.showMatches(model, query, search(model, query));
    else this.panel.show(model, scene, selection, this.view === this.matrix, this.isByChange);
  }

  /** Returns whether the key was used. */
  private press({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    if (ctrlKey || metaKey || altKey || target === this.density) return false;
    const { selection, scenes } = this.explorer;
    const canvas = this.viewport.element;
    const step = STEPS[key];
    if (key === "Escape" || (key === "Backspace" && target !== this.query)) {
      if (this.query.value || target === this.query) this.moved();
      else if (selection && key === "Escape") this.select(undefined);
      else if (scenes.length > 1) this.leaveTo(scenes.length - 2);
      canvas.focus();
    } else if (step?.[1] && (target === this.query || this.panel.element.contains(target as Node))) {
      const stops = [this.query, ...this.panel.element.querySelectorAll<HTMLElement>("button:not([hidden])")];
      stops[stops.indexOf(target as HTMLElement) + step[1]]?.focus();
    } else if (target === this.query) {
      if (key !== "Enter" || !this.query.value.trim()) return false;
      this.panel.element.querySelector("button")?.click();
      if (!this.query.value) canvas.focus();
    } else if (step) {
      this.select(this.view.step(selection, ...step) ?? selection);
      canvas.focus();
    } else if (key === "Enter" && selection && !(target instanceof HTMLButtonElement)) {
      if (isLink(selection)) this.panel.element.querySelector<HTMLElement>(".import")?.focus();
      else this.open(selection);
    } else if (key === "/") this.query.select();
    else if (key.toLowerCase() === "m") this.switchTo(this.view === this.matrix ? this.diagram : this.matrix);
    else if (key.toLowerCase() === "c") this.switchColours();
    else if (key === "+" || key === "=") this.viewport.zoomBy(ZOOM_STEP);
    else if (key === "-") this.viewport.zoomBy(1 / ZOOM_STEP);
    else if (key === "0") this.viewport.fit();
    else return false;
    return true;
  }
}
