// Joins the toolbar, the views, the panel, the keyboard and the editor.

import { isLink, type Density, type Selection } from "./arrow-choice";
import { needsCure, Planner } from "./cures";
import type { MapData } from "./data";
import { Diagram } from "./boxes-and-arrows";
import { html, replace } from "./dom";
import { Explorer } from "./navigation";
import { editor, openInEditor, webView, type Received } from "./host";
import { Matrix } from "./matrix";
import type { File, Thing } from "./model";
import { Details } from "./panel/details";
import { heatLegend } from "./panel/legend";
import { Panel } from "./panel/panel";
import { stepsSection } from "./panel/steps";
import { addressOf, placeAt, type Place } from "./place";
import type { Scene } from "./scene";
import { search } from "./search";
import { clamp, printable } from "./util";
import { describeLink, type Actions, type View } from "./view";
import { Viewport } from "./viewport";
import { BrowserVisits, EditorVisits, type Visits } from "./visits";

const ZOOM_STEP = 1.3;
const NOTING_DELAY = 150; // Milliseconds. Browsers limit how often a page may change its address.
const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class App implements Actions {
  private readonly explorer: Explorer;
  private readonly viewport = new Viewport(() => this.noteSoon());
  private readonly diagram = new Diagram(this.viewport, this);
  private readonly matrix = new Matrix(this.viewport, this);
  private readonly panel = new Panel();
  private readonly planner: Planner;
  private readonly visits: Visits = webView
    ? new EditorVisits(webView, () => this.arrive())
    : new BrowserVisits(() => this.arrive());
  private notingTimer = 0;
  /** Where a reloaded web view was. The data that it was made with may be too old to have that place. */
  private awaited: Place | undefined;
  private view: View = this.diagram;
  private drawn: { view: View; scene: Scene; trail: string; size: string } | undefined;
  private activePath = "";
  private openedPath = ""; // The file that the page last asked the editor to open.

  private readonly trail = html("nav", { "aria-label": "Where you are" });
  private readonly heatKey = html("div", { class: "heat-legend", role: "note" });
  private readonly notice = html("div", { class: "notice", role: "alert", hidden: true });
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
    input: () => this.render(),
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
    this.planner = new Planner(data.plan, editor?.postMessage.bind(editor));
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
        this.notice,
        this.heatKey,
        html("footer", {}, this.status, this.showAll, this.density, html("div", { class: "joined" }, zoom)),
      ),
      this.panel.element,
      this.spoken,
    );
    canvas.setAttribute("aria-label", "The map. Arrow keys move, Enter opens, and Escape goes back.");
    canvas.addEventListener("click", ({ target }) => {
      if (!(target as Element).closest(".box, .arrow, .name")) this.pick(undefined);
    });
    addEventListener("keydown", (event) => this.press(event) && event.preventDefault());
    for (const type of ["scroll", "click"]) this.panel.element.addEventListener(type, () => this.noteSoon());
  }

  start(): void {
    const place = placeAt(this.visits.address);
    this.awaited = webView && this.visits.address ? place : undefined;
    this.measure();
    this.goTo(place);
    const resize = () => {
      this.measure();
      this.render();
    };
    new ResizeObserver(resize).observe(this.viewport.element.parentElement!);
  }

  receive(message: Received): void {
    if (message.type === "map") this.load(message.map);
    else if (message.type === "focus") this.focus(message.path);
    else if (message.type === "plan") this.planner.receive(message);
    else if (message.type === "notice") {
      this.notice.hidden = !message.text;
      replace(this.notice, message.text);
    }
    this.render();
  }

  select(selection: Selection | undefined): void {
    this.move(() => this.explorer.select(selection));
  }

  pick(selection: Selection | undefined): void {
    this.move(() => this.explorer.select(selection), false);
  }

  open(thing: Thing): void {
    this.move(() => {
      if (thing.kind !== "file") this.explorer.open(thing);
      else if (this.explorer.scenes.length === 1) this.explorer.reveal(thing);
    });
    if (thing.kind === "file") this.openFile(thing.files[0]!, 1);
  }

  reveal(thing: Thing): void {
    this.move(() => this.explorer.reveal(thing));
  }

  openFile(file: File, line: number): void {
    this.openedPath = file.path;
    openInEditor(file.path, line);
  }

  private load(data: MapData): void {
    const isWaiting = !this.explorer.model.file(this.activePath);
    this.planner.follow(this.explorer.model.data, data);
    this.explorer.load(data);
    if (this.awaited) this.goTo(this.awaited);
    else if (isWaiting && !this.explorer.selection) this.follow();
    this.awaited = undefined;
  }

  private focus(path: string): void {
    // A file that was opened from a list must not take the list away.
    const isNews = path !== this.activePath && path !== this.openedPath;
    const isFirst = !this.activePath && !this.visits.cameFrom;
    this.activePath = path;
    if (isNews) this.move(() => this.follow(), true, !isFirst);
  }

  private follow(): void {
    const { model } = this.explorer;
    const file = model.file(this.activePath);
    this.openedPath = "";
    if (file) this.explorer.follow(model.thingOf(file));
  }

  private switchTo(view: View): void {
    this.move(() => (this.view = view));
  }

  private switchColours(): void {
    this.isByChange = !this.isByChange;
    this.render();
  }

  private leaveTo(depth: number): void {
    this.move(() => this.explorer.leaveTo(depth));
  }

  /** Goes somewhere else. Back returns from a visit, to the lists and the zoom as they are now. */
  private move(change: () => void, scrolls = true, isVisit = true): void {
    this.note();
    const title = this.title();
    change();
    [this.query.value, this.awaited] = ["", undefined];
    this.wantPlan();
    this.render();
    const { model, selection } = this.explorer;
    if (selection && scrolls) this.view.scrollTo(selection);
    replace(this.spoken, selection && (isLink(selection) ? describeLink(model, selection) : selection.label));
    const address = addressOf(this.place());
    if (!isVisit || address === this.visits.address) return;
    this.visits.add(address, title);
    this.showPanel(); // It now leads back to another place.
  }

  /** The user has gone back or forward, which leaves the editor at its file. */
  private arrive(): void {
    this.goTo({ ...placeAt(this.visits.address), active: this.activePath });
  }

  private wantPlan(): void {
    const subject = this.explorer.selection ?? this.explorer.scene.opened;
    if (subject && needsCure(subject)) this.planner.want(subject);
  }

  private place(): Place {
    return {
      ...this.explorer.spot,
      ...this.panel.reading,
      isMatrix: this.view === this.matrix,
      isByChange: this.isByChange,
      density: this.density.value as Density,
      query: this.query.value,
      zoom: this.viewport.chosenZoom(),
      active: this.activePath,
    };
  }

  private goTo(place: Place): void {
    this.explorer.goTo(place);
    this.panel.resume(place);
    this.view = place.isMatrix ? this.matrix : this.diagram;
    [this.isByChange, this.activePath] = [place.isByChange, place.active];
    [this.density.value, this.query.value] = [place.density, place.query];
    this.render();
    this.viewport.showZoom(place.zoom);
  }

  /** Keeps the present place in the address. */
  private note(): void {
    clearTimeout(this.notingTimer);
    const address = addressOf(this.place());
    if (address !== this.visits.address) this.visits.amend(address);
  }

  private noteSoon(): void {
    clearTimeout(this.notingTimer);
    this.notingTimer = setTimeout(() => this.note(), NOTING_DELAY);
  }

  /** Of what the panel shows. */
  private title(): string {
    const { model, scene, selection } = this.explorer;
    if (this.query.value.trim()) return `“${this.query.value.trim()}”`;
    if (selection && isLink(selection)) return `${selection.from.label} → ${selection.to.label}`;
    return (selection ?? scene.opened)?.label ?? model.data.name;
  }

  private measure(): void {
    const zoom = this.drawn && this.viewport.chosenZoom();
    this.viewport.measure();
    if (zoom) this.viewport.showZoom(zoom);
    const [width, height] = this.viewport.size;
    this.explorer.resize(clamp(8 * Math.round((width * height) / 130_000), 24, 80));
  }

  private render(): void {
    const { model, scene, scenes, selection } = this.explorer;
    const { view, drawn } = this;
    const [trail, size] = [scenes.map((each) => each.opened?.id).join(), this.viewport.size.join()];
    const isSameView = view === drawn?.view && trail === drawn.trail;
    if (!isSameView || scene !== drawn.scene || size !== drawn.size) {
      const zoom = isSameView ? this.viewport.chosenZoom() : undefined;
      view.draw(model, scene);
      this.viewport.showZoom(zoom);
      this.drawn = { view, scene, trail, size };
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
    this.showPanel();
    this.noteSoon();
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
    const { model, scene, selection, spot } = this.explorer;
    const [query, { cameFrom }] = [this.query.value.trim(), this.visits];
    const planFor = (ailing: Selection) => {
      this.planner.want(ailing);
      this.render();
    };
    const details = new Details({
      model,
      scene,
      selection,
      isMatrix: this.view === this.matrix,
      isByChange: this.isByChange,
      actions: this,
      lengths: this.panel.lengths,
      stepsFor: (ailing) => stepsSection(this.planner, ailing, () => planFor(ailing)),
    });
    if (query) return this.panel.fill(`search ${query}`, () => details.matches(search(model, query)));
    const back = { class: "link back", click: () => this.visits.back() };
    const leadsBack = cameFrom !== "" && cameFrom !== this.title() && Boolean(selection ?? scene.opened);
    this.panel.fill(selection ? spot.selected.join() : `in ${scene.opened?.id}`, () => [
      leadsBack && html("button", back, `← Back to ${cameFrom}`),
      details.content(),
    ]);
  }

  /** Returns whether the key was used. */
  private press({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    if (ctrlKey || metaKey || altKey || target === this.density) return false;
    const { selection, scenes } = this.explorer;
    const canvas = this.viewport.element;
    const step = STEPS[key];
    if (key === "Escape" || (key === "Backspace" && target !== this.query)) {
      if (this.query.value || target === this.query) this.move(() => {}, true, false);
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
      const next = this.view.step(selection, ...step) ?? selection;
      this.move(() => this.explorer.select(next), true, !selection);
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
