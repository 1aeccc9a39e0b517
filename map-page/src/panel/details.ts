// What the panel says about the project, or about what is selected.

import { isLink, type Selection } from "../arrow-choice";
import { needsCure } from "../cures";
import { html, type Child } from "../dom";
import { editor } from "../host";
import { byCentrality, gravity, isWrong, linkBetween, linkOf, linksOf, tangleOn } from "../model";
import type { Edge, File, Link, Model, Thing } from "../model";
import { twoWayPairs, type Scene } from "../scene";
import { commonFolder, counted, descending, figure, groupBy, sum } from "../util";
import type { Actions } from "../view";
import { fact, linkButton, section } from "../widgets";
import { Entries } from "./entries";
import { legend, shortcuts } from "./legend";

const SPECIAL_NOTES = {
  omnipresent: "Omnipresent: it is tied to much of the project.",
  library: "A library: it is much used, and uses nothing.",
};

export interface Setting {
  model: Model;
  scene: Scene;
  selection: Selection | undefined;
  isMatrix: boolean;
  isByChange: boolean;
  actions: Actions;
  lengths: Map<string, number>;
  stepsFor(selection: Selection): Child;
}

export class Details {
  private readonly model: Model;
  private readonly actions: Actions;
  private readonly entries: Entries;

  constructor(private readonly setting: Setting) {
    [this.model, this.actions] = [setting.model, setting.actions];
    this.entries = new Entries(this.model, this.actions);
  }

  content(): Child {
    const { scene, selection, isMatrix } = this.setting;
    if (selection && isLink(selection)) return this.link(selection);
    const key = legend(this.model, scene, isMatrix);
    // An editor opens the page with its file selected, so the legend cannot wait until nothing is.
    if (selection) return [this.thing(selection), editor && key];
    const pairs = isMatrix ? twoWayPairs(scene) : [];
    const ofView = [
      this.list("pairs", counted(pairs.length, "two-way pair"), pairs, 6, (pair) => this.entries.pair(pair)),
      key,
    ];
    return [scene.opened ? this.thing(scene.opened, ofView) : this.project(ofView), shortcuts()];
  }

  matches(found: Thing[]): Child {
    if (!found.length) return html("p", {}, "No subsystem or file has that in its name.");
    return this.list("found", `${figure(found.length)} found`, found, 30, (thing) =>
      this.entries.thing(thing),
    );
  }

  private list<Item>(
    key: string,
    title: string,
    items: readonly Item[],
    first: number,
    render: (item: Item) => Child,
  ): Child {
    return section(this.setting.lengths, key, title, items, first, render);
  }

  private project(ofView: Child): Child {
    const { data, files, parts, central, wrong, tangles } = this.model;
    const product = files.filter((file) => file.part);
    const subsystems = counted(new Set(parts.map((part) => part.files[0]!.subsystem)).size, "subsystem");
    const fresh = wrong.filter((edge) => edge.isNew);
    const testCount = files.filter((file) => file.role === "test").length;
    const tests = testCount ? `, and ${counted(testCount, "test")}` : "";
    const main = this.list("main", "Main subsystems", data.flat ? [] : parts, 5, (part) =>
      this.entries.withStart(part),
    );
    return [
      html("h2", {}, data.name),
      fact(`${counted(product.length, "file")} in ${subsystems}${tests}`),
      data.aside !== "" && fact(data.aside),
      data.unseen !== "" && fact(data.unseen),
      this.list("new", counted(fresh.length, "new finding"), fresh, 5, (edge) =>
        this.entries.edge(edge, "both"),
      ),
      this.mostChanged("Most changed files", product),
      this.setting.isMatrix ? [ofView, main] : [main, ofView],
      this.wrongSection(wrong),
      this.tangleSection(tangles),
      this.list("central", "Most central files", central, 6, (file) => this.entries.file(file)),
    ];
  }

  private thing(thing: Thing, ofView?: Child): Child {
    if (thing.kind === "file") return this.file(thing, thing.files[0]!);
    const { files, members, shelf, start } = thing;
    const own = new Set(files);
    const folder = commonFolder(files);
    const tests = members ? 0 : this.model.testsOf(thing).length;
    const isTangle = thing.kind === "tangle";
    const named = isTangle ? members : members?.toSorted((a, b) => (a.label < b.label ? -1 : 1));
    const isItsOwn = (edge: Edge) => (isTangle ? tangleOn(edge) === thing : own.has(edge.source));
    const toOthers = (title: string, way: "out" | "in") =>
      this.list(
        way,
        title,
        linksOf(thing, way, (file) => file.part),
        5,
        (link) => this.entries.link(link, way === "out" ? link.to.label : link.from.label),
      );
    const canOpen = thing === this.setting.selection && thing !== this.setting.scene.opened;
    return [
      this.heading(
        thing.label,
        canOpen && html("button", { class: "open", click: () => this.actions.open(thing) }, "Open"),
      ),
      fact(
        counted(files.length, "file"),
        folder && ` in ${folder}`,
        tests > 0 && `, and ${counted(tests, "test")}`,
        isTangle && " that can all reach each other by imports",
      ),
      shelf !== undefined && fact(this.placeOf(shelf)),
      start &&
        fact(
          "Start at ",
          linkButton(start.path.slice(folder.length), () => this.actions.reveal(this.model.thingOf(start))),
        ),
      this.cure(thing),
      this.mostChanged("Its most changed files", files, folder),
      ofView,
      this.list("members", "It holds", named ?? [], 12, (member) =>
        isTangle ? this.entries.file(member.files[0]!, folder) : this.entries.thing(member),
      ),
      this.list("central", "Its most central files", members ? [] : byCentrality(files), 4, (file) =>
        this.entries.file(file, folder),
      ),
      this.wrongSection(this.model.wrong.filter(isItsOwn)),
      !isTangle && this.tangleSection(files.map((file) => file.tangle)),
      toOthers("It imports", "out"),
      toOthers("It is imported by", "in"),
    ];
  }

  private file(thing: Thing, file: File): Child {
    const home = this.model.homeOf(file);
    const product = sum(this.model.parts, (part) => part.files.length);
    const percent = Math.ceil((100 * file.rank) / product);
    const open = html("button", { class: "open", click: () => this.actions.openFile(file, 1) }, "Open file");
    const users = [...wrongFirst(file.importers), ...file.otherUsers];
    const { tangle } = file;
    return [
      this.heading(thing.label, editor && open),
      fact(file.path),
      fact(
        "In ",
        home ? linkButton(file.subsystem, () => this.actions.reveal(home)) : file.subsystem,
        ` · ${file.part ? this.placeOf(file.shelf) : file.role === "test" ? "a test" : `${file.role}, set aside`}`,
        percent <= 25 && ` · top ${percent}% central`,
      ),
      tangle &&
        fact(
          "In a ",
          linkButton(`tangle of ${counted(tangle.files.length, "file")}`, () => this.actions.select(tangle)),
        ),
      this.model.data.since && fact(`${counted(file.commits, "commit")} since ${this.model.data.since}`),
      file.special && fact(SPECIAL_NOTES[file.special]),
      this.list(
        "out",
        `It imports ${counted(file.imports.length, "file")}`,
        wrongFirst(file.imports),
        8,
        (edge) => this.entries.edge(edge, "target"),
      ),
      this.list("in", `It is used by ${counted(file.users, "file")}`, users, 8, (user) =>
        "source" in user ? this.entries.edge(user, "source") : this.entries.otherUser(user),
      ),
      file.users > users.length && fact(`Not on this map: ${counted(file.users - users.length, "user")}.`),
    ];
  }

  private link(link: Link): Child {
    const { from, to, edges, wrong } = link;
    const end = (thing: Thing) => linkButton(thing.label, () => this.actions.select(thing));
    const sides = groupBy(wrongFirst(edges), isWrong);
    const render = (edge: Edge) => this.entries.edge(edge, "both");
    const mirror = linkBetween(to, from);
    const back = linkButton(`${figure(mirror.edges.length)} the other way`, () =>
      this.actions.select(mirror),
    );
    return [
      this.heading([end(from), " → ", end(to)]),
      fact(
        edges.length ? counted(edges.length, "import") : "No imports are left",
        mirror.edges.length > 0 && [", and ", back],
      ),
      this.list("wrong", counted(wrong, `${this.model.data.term} import`), sides.get(true) ?? [], 4, render),
      this.cure(link),
      this.tangleSection(edges.map(tangleOn)),
      this.list(
        "sound",
        wrong ? counted(edges.length - wrong, "other import") : "Imports",
        sides.get(false) ?? [],
        30,
        render,
      ),
    ];
  }

  /** A graph file has no code to change. */
  private cure(selection: Selection): Child {
    const hasCode = this.model.data.imports.line.length > 0;
    return hasCode && needsCure(selection) && this.setting.stepsFor(selection);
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
      this.setting.selection && html("button", close, "×"),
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
    return this.list("wrong", title, descending(links, gravity), 5, (link) => this.entries.link(link));
  }

  private tangleSection(met: (Thing | undefined)[]): Child {
    const own = new Set(met);
    const tangles = this.model.tangles.filter((tangle) => own.has(tangle));
    return this.list("tangles", counted(tangles.length, "tangle"), tangles, 3, (tangle) =>
      this.entries.tangle(tangle),
    );
  }

  private mostChanged(title: string, files: File[], folder = ""): Child {
    const changed = this.setting.isByChange ? files.filter((file) => file.commits) : [];
    return this.list(
      "changed",
      title,
      descending(changed, (file) => file.commits),
      6,
      (file) => this.entries.file(file, folder, counted(file.commits, "commit")),
    );
  }
}

function wrongFirst(edges: Edge[]): Edge[] {
  return descending(edges, (edge) => (isWrong(edge) ? 2 + +edge.isNew : edge.source.part ? 1 : 0));
}
