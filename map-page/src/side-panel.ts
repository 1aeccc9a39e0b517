// The side panel: what is selected, and the imports behind it.

import { isLink, type Selection } from "./arrow-choice";
import { KIND_NOTES } from "./data";
import { html, replace, type Child } from "./dom";
import { editor } from "./host";
import { legend, shortcuts } from "./legend";
import { gravity, isWrong, linkOf, linksOf } from "./model";
import type { Edge, File, Link, Model, Thing } from "./model";
import type { Scene } from "./scene";
import { commonFolder, counted, descending, figure, groupBy, printable, sum } from "./util";
import { describeLink, type Actions } from "./view";
import { entry, pathLabel, section, wrongCount } from "./widgets";

const SPECIAL_NOTES = {
  omnipresent: "Omnipresent: it is tied to much of the project.",
  library: "A library: it is much used, and uses nothing.",
};

export class Panel {
  readonly element = html("aside", { "aria-label": "Details" });
  private model!: Model;
  private subject = "";
  private isByChange = false;
  private lastMessage: string | undefined; // A run of imports with one message shows it once.
  private readonly lengths = new Map<string, number>();

  constructor(
    private readonly actions: Actions,
    private readonly openFile: (file: File, line: number) => void,
  ) {}

  show(
    model: Model,
    scene: Scene,
    selection: Selection | undefined,
    isMatrix: boolean,
    isByChange: boolean,
  ): void {
    [this.model, this.isByChange] = [model, isByChange];
    if (selection && isLink(selection)) {
      return this.fill(`${selection.from.id} ${selection.to.id}`, () => this.link(selection));
    }
    const key = legend(model, scene, isMatrix);
    // An editor opens the page with its file selected, so the legend cannot wait until nothing is.
    if (selection) return this.fill(selection.id, () => [this.thing(selection, true), editor && key]);
    const { opened } = scene;
    this.fill(`in ${opened?.id}`, () => [
      opened ? this.thing(opened, false, key) : this.project(key),
      shortcuts(),
    ]);
  }

  showMatches(model: Model, query: string, matches: Thing[]): void {
    this.model = model;
    const title = `${figure(matches.length)} found`;
    this.fill(`search ${query}`, () =>
      matches.length
        ? this.list(title, matches, 30, (thing) => this.thingEntry(thing))
        : html("p", {}, "No subsystem or file has that in its name."),
    );
  }

  /** New data about the same subject leaves the scroll position and the keyboard's place as they were. */
  private fill(subject: string, content: () => Child): void {
    const isSame = subject === this.subject;
    const buttons = () => [...this.element.querySelectorAll("button")];
    const focused = buttons().indexOf(document.activeElement as HTMLButtonElement);
    const top = isSame ? this.element.scrollTop : 0;
    if (!isSame) this.lengths.clear();
    [this.subject, this.lastMessage] = [subject, undefined];
    replace(this.element, content());
    this.element.scrollTop = top;
    if (focused >= 0) buttons()[isSame ? focused : 0]?.focus({ preventScroll: true });
  }

  private list<Item>(
    title: string,
    items: readonly Item[],
    first: number,
    render: (item: Item) => Child,
  ): Child {
    return section(this.lengths, title, items, first, render);
  }

  private project(key: Child): Child {
    const { data, files, parts, central, wrong } = this.model;
    const product = sum(parts, (part) => part.files.length);
    const subsystems = counted(new Set(parts.map((part) => part.files[0]!.subsystem)).size, "subsystem");
    const fresh = wrong.filter((edge) => edge.isNew);
    const testCount = files.filter((file) => file.role === "test").length;
    const tests = testCount ? `, and ${counted(testCount, "test")}` : "";
    return [
      html("h2", {}, data.name),
      html("p", { class: "facts" }, `${counted(product, "file")} in ${subsystems}${tests}`),
      data.aside !== "" && html("p", { class: "facts" }, data.aside),
      data.unseen !== "" && html("p", { class: "facts" }, data.unseen),
      this.list(counted(fresh.length, "new finding"), fresh, 5, (edge) => this.edge(edge, "both")),
      this.mostChanged(
        "Most changed files",
        files.filter((file) => file.part),
      ),
      key,
      this.list("Most central files", central, 6, (file) => this.fileEntry(file)),
      this.wrongSection(wrong),
    ];
  }

  private thing(thing: Thing, canOpen: boolean, key?: Child): Child {
    if (thing.kind === "file") return this.file(thing, thing.files[0]!);
    const { files, members } = thing;
    const own = new Set(files);
    const partOf = (file: File) => (own.has(file) ? undefined : file.part);
    const shelf = this.model.data.parts[this.model.parts.indexOf(thing)];
    const folder = commonFolder(files);
    const tests = members ? 0 : this.model.testsOf(thing).length;
    const named = members?.toSorted((a, b) => (a.label < b.label ? -1 : 1));
    const ranked = members ? [] : descending(files, (file) => -Math.min(file.rank, 1e9));
    const toOthers = (title: string, way: "out" | "in") =>
      this.list(title, linksOf(thing, way, partOf), 5, (link) =>
        this.linkEntry(link, way === "out" ? link.to.label : link.from.label),
      );
    return [
      this.heading(
        thing.label,
        canOpen && html("button", { class: "open", click: () => this.actions.open(thing) }, "Open"),
      ),
      html(
        "p",
        { class: "facts" },
        counted(files.length, "file"),
        folder && ` in ${folder}`,
        tests > 0 && `, and ${counted(tests, "test")}`,
      ),
      shelf !== undefined && html("p", { class: "facts" }, this.placeOf(shelf)),
      this.mostChanged("Its most changed files", files, folder),
      key,
      this.list("It holds", named ?? [], 12, (member) => this.thingEntry(member)),
      this.list("Its most central files", ranked, 4, (file) => this.fileEntry(file, folder)),
      this.wrongSection(this.model.wrong.filter((edge) => own.has(edge.source))),
      toOthers("It imports", "out"),
      toOthers("It is imported by", "in"),
    ];
  }

  private file(thing: Thing, file: File): Child {
    const home = this.model.homeOf(file);
    const product = sum(this.model.parts, (part) => part.files.length);
    const percent = Math.ceil((100 * file.rank) / product);
    const open = html("button", { class: "open", click: () => this.openFile(file, 1) }, "Open file");
    return [
      this.heading(thing.label, editor && open),
      html("p", { class: "facts" }, file.path),
      html(
        "p",
        { class: "facts" },
        "In ",
        home
          ? html("button", { class: "link", click: () => this.actions.reveal(home) }, file.subsystem)
          : file.subsystem,
        ` · ${file.part ? this.placeOf(file.shelf) : file.role === "test" ? "a test" : `${file.role}, set aside`}`,
        percent <= 25 && ` · top ${percent}% central`,
      ),
      file.users > file.importers.length &&
        html("p", { class: "facts" }, `With re-exports, ${counted(file.users, "file")} use it.`),
      this.model.data.since &&
        html("p", { class: "facts" }, `${counted(file.commits, "commit")} since ${this.model.data.since}`),
      file.special && html("p", { class: "facts" }, SPECIAL_NOTES[file.special]),
      this.list(`It imports ${counted(file.imports.length, "file")}`, wrongFirst(file.imports), 8, (edge) =>
        this.edge(edge, "target"),
      ),
      this.list(
        `It is imported by ${counted(file.importers.length, "file")}`,
        wrongFirst(file.importers),
        8,
        (edge) => this.edge(edge, "source"),
      ),
    ];
  }

  private link({ from, to, edges, wrong }: Link): Child {
    const end = (thing: Thing) =>
      html("button", { class: "link", click: () => this.actions.select(thing) }, thing.label);
    const sides = groupBy(wrongFirst(edges), isWrong);
    const render = (edge: Edge) => this.edge(edge, "both");
    return [
      this.heading([end(from), " → ", end(to)]),
      !edges.length && html("p", { class: "facts" }, "No imports are left."),
      this.list(counted(wrong, `${this.model.data.term} import`), sides.get(true) ?? [], 30, render),
      this.list(
        counted(edges.length - wrong, wrong ? "other import" : "import"),
        sides.get(false) ?? [],
        30,
        render,
      ),
    ];
  }

  private heading(name: Child, action?: Child): Child {
    const close = {
      class: "close",
      title: "Clear the selection (Esc)",
      click: () => this.actions.select(undefined),
    };
    return html(
      "div",
      { class: "heading" },
      html("h2", {}, name),
      action,
      !this.subject.startsWith("in ") && html("button", close, "×"),
    );
  }

  private placeOf(shelf: number): string {
    const { shelves } = this.model.data;
    const { label, level } = shelves[shelf]!;
    return `${label} layer${level ? `, level ${level} of ${shelves[0]!.level}` : ""}`;
  }

  /** By pair of subsystems, or by pair of files where both ends are in one. */
  private wrongSection(edges: Edge[]): Child {
    const endsOf = ({ source, target }: Edge): [Thing, Thing] =>
      source.part && target.part && source.part !== target.part
        ? [source.part, target.part]
        : [this.model.thingOf(source), this.model.thingOf(target)];
    const pairs = groupBy(edges, (edge) =>
      endsOf(edge)
        .map((end) => end.id)
        .join("\0"),
    );
    const links = [...pairs.values()].map((own) => linkOf(...endsOf(own[0]!), own));
    const { checked, term } = this.model.data;
    const title = `${checked || edges.length < 10 ? "" : "About "}${counted(edges.length, `${term} import`)}`;
    return this.list(title, descending(links, gravity), 5, (link) =>
      this.linkEntry(link, `${link.from.label} → ${link.to.label}`),
    );
  }

  private mostChanged(title: string, files: File[], folder = ""): Child {
    const changed = this.isByChange ? files.filter((file) => file.commits) : [];
    return this.list(
      title,
      descending(changed, (file) => file.commits),
      6,
      (file) =>
        entry(pathLabel(file.path.slice(folder.length)), counted(file.commits, "commit"), () =>
          this.actions.reveal(this.model.thingOf(file)),
        ),
    );
  }

  private linkEntry(link: Link, name: string): Child {
    const note = [wrongCount(link.wrong), link.edges.length > link.wrong && ` ${figure(link.edges.length)}`];
    const button = entry(name, note, () => this.actions.select(link));
    return Object.assign(button, { title: printable(describeLink(this.model, link)) });
  }

  private fileEntry(file: File, folder = ""): Child {
    const direct = file.importers.length;
    const note = [
      `used by ${figure(direct)}`,
      file.users > direct && html("span", { title: "With re-exports" }, ` (${figure(file.users)})`),
    ];
    return entry(pathLabel(file.path.slice(folder.length)), note, () =>
      this.actions.reveal(this.model.thingOf(file)),
    );
  }

  private thingEntry(thing: Thing): Child {
    if (thing.kind === "file") return this.fileEntry(thing.files[0]!);
    return entry(html("b", {}, thing.label), counted(thing.files.length, "file"), () =>
      this.actions.reveal(thing),
    );
  }

  /** Each statement behind an edge. A click opens it in the editor, or else goes to the file that is named. */
  private edge(edge: Edge, named: "source" | "target" | "both"): Child {
    const { imports, phrases } = this.model.data;
    const [code, message] = edge.wrong === this.lastMessage ? [] : (edge.wrong?.split(/: (.*)/s) ?? []);
    this.lastMessage = edge.wrong;
    const statements = [...groupBy(edge.rows, (row) => imports.line[row] ?? 0)].map(([line, rows]) => {
      const other = this.model.thingOf(named === "target" ? edge.target : edge.source);
      const names = rows
        .map((row) => phrases[imports.phrase[row]!])
        .filter(Boolean)
        .join(", ");
      const notes = [
        named === "target" && line && `line ${line}`,
        KIND_NOTES[imports.kind[rows[0]!]!],
        names,
      ];
      const click = () => (editor ? this.openFile(edge.source, line || 1) : this.actions.reveal(other));
      return html(
        "button",
        {
          class: `import ${isWrong(edge) ? "wrong" : ""}`,
          "data-path": edge.source.path,
          "data-line": line,
          click,
        },
        named !== "target" && pathLabel(edge.source.path, line ? `:${line}` : ""),
        named !== "source" &&
          html("span", { class: "target" }, named === "both" && "→ ", pathLabel(edge.target.path)),
        html("span", { class: "names" }, notes.filter(Boolean).join(" · ")),
      );
    });
    return [statements, message && html("p", { class: "message" }, html("b", {}, code), ` ${message}`)];
  }
}

function wrongFirst(edges: Edge[]): Edge[] {
  return descending(edges, (edge) => (isWrong(edge) ? 2 + +edge.isNew : edge.source.part ? 1 : 0));
}
