// The project as objects: files, the edges between them, and the things that a box can stand for.

import type { MapData, Role, Special } from "./data";
import { Heat } from "./heat";
import { editor } from "./host";
import { descending, groupBy, shortName, sum } from "./util";

export interface File {
  path: string;
  subsystem: string;
  group: string;
  role: Role;
  part: Thing | undefined; // A test has none, nor has a file that is set aside.
  shelf: number;
  height: number;
  users: number; // Through re-exports too, and without tests.
  commits: number; // The recent ones that changed it.
  rank: number; // From 1, by centrality. Infinity if nothing imports it.
  special: Special | undefined;
  imports: Edge[];
  importers: Edge[];
}

/** All that one file takes from another. The page counts each edge as one import. */
export interface Edge {
  source: File;
  target: File;
  rows: number[]; // In the columns of `MapData.imports`.
  wrong: string | undefined;
  isNew: boolean; // Only an editor has a reference to be new against.
}

/** A subsystem, a file, or a fold of those that have no room of their own. Its id outlives the data. */
export interface Thing {
  id: string;
  kind: "subsystem" | "file" | "fold";
  label: string;
  files: File[];
  height: number;
  members?: Thing[]; // Of a fold, the most prominent first.
}

/** The edges from one thing to another. */
export interface Link {
  from: Thing;
  to: Thing;
  edges: Edge[];
  wrong: number;
}

export class Model {
  readonly files: File[];
  readonly parts: Thing[];
  readonly central: File[];
  readonly heat: Heat;
  readonly wrong: Edge[] = [];
  private readonly things = new Map<string, Thing>();
  private readonly paths = new Map<string, File>();

  constructor(readonly data: MapData) {
    this.files = filesOf(data);
    for (const file of this.files) this.paths.set(file.path, file);
    this.central = data.central.map((number) => this.files[number]!);
    this.central.forEach((file, place) => (file.rank = place + 1));
    for (const [number, kind] of data.special) this.files[number]!.special = kind;
    this.parts = this.findParts();
    this.heat = new Heat(this.files);
    this.connect();
  }

  file(path: string): File | undefined {
    return this.paths.get(path);
  }

  thing(id: string): Thing | undefined {
    const file = id.startsWith("file:") && this.paths.get(id.slice("file:".length));
    return file ? this.thingOf(file) : this.things.get(id);
  }

  thingOf(file: File): Thing {
    const id = `file:${file.path}`;
    if (!this.things.has(id)) {
      this.things.set(id, {
        id,
        kind: "file",
        label: shortName(file.path),
        files: [file],
        height: file.height,
      });
    }
    return this.things.get(id)!;
  }

  /** The subsystem in which a file is shown. Tests can have a subsystem to themselves, and then there is none. */
  homeOf(file: File): Thing | undefined {
    return file.part ?? this.parts.find((part) => part.files[0]!.subsystem === file.subsystem);
  }

  testsOf(part: Thing): File[] {
    return this.files.filter((file) => file.role === "test" && file.subsystem === part.files[0]!.subsystem);
  }

  private findParts(): Thing[] {
    const numbers = groupBy(this.files.keys(), (number) => this.data.files.part[number]);
    return this.data.parts.map((shelf, number) => {
      const files = numbers.get(number)!.map((each) => this.files[each]!);
      const label = this.data.partNames[number]!;
      const { label: layer, level } = this.data.shelves[shelf]!;
      // A subsystem that spans declared layers has a part in each.
      let id = `subsystem:${label}${level === null ? `\n${layer}` : ""}`;
      while (this.things.has(id)) id += "\n";
      const part: Thing = { id, kind: "subsystem", label, files, height: middleHeight(files) };
      for (const file of files) file.part = part;
      this.things.set(id, part);
      return part;
    });
  }

  private connect(): void {
    const { source: sources, target: targets } = this.data.imports;
    for (let row = 0; row < sources.length; row++) {
      const source = this.files[sources[row]!]!;
      const target = this.files[targets[row]!]!;
      // Rows are sorted by source, so an edge that is already there is the target's latest.
      const latest = target.importers.at(-1);
      if (latest?.source === source) latest.rows.push(row);
      else if (source !== target) {
        const edge = { source, target, rows: [row], wrong: undefined, isNew: false };
        source.imports.push(edge);
        target.importers.push(edge);
      }
    }
    for (const [source, target, message, isNew] of this.data.wrong) {
      const edge = this.files[source]!.imports.find((each) => each.target === this.files[target]);
      if (edge) this.wrong.push(Object.assign(edge, { wrong: message, isNew: isNew && Boolean(editor) }));
    }
  }
}

function filesOf({ files, subsystems, groups, roles }: MapData): File[] {
  return files.path.map((path, number) => ({
    path,
    subsystem: subsystems[files.subsystem[number]!]!,
    group: groups[files.group[number]!]!,
    role: roles[files.role[number]!]!,
    part: undefined,
    shelf: files.shelf[number]!,
    height: files.height[number]!,
    users: files.users[number]!,
    commits: files.commits[number]!,
    rank: Infinity,
    special: undefined,
    imports: [],
    importers: [],
  }));
}

export function middleHeight(files: File[]): number {
  return Float64Array.from(files.map((file) => file.height)).sort()[files.length >> 1] ?? 0;
}

export function isWrong(edge: Edge): boolean {
  return edge.wrong !== undefined;
}

/** Orders wrong links: one with a new finding comes before any number of old ones. */
export function gravity(link: Link): number {
  return link.wrong && link.wrong + (link.edges.some((edge) => edge.isNew) ? 1e6 : 0);
}

export function linkOf(from: Thing, to: Thing, edges: Edge[]): Link {
  return { from, to, edges, wrong: sum(edges, (edge) => +isWrong(edge)) };
}

export function linkBetween(from: Thing, to: Thing): Link {
  const targets = new Set(to.files);
  const edges = from.files.flatMap((file) => file.imports.filter((edge) => targets.has(edge.target)));
  return linkOf(from, to, edges);
}

/** The links between a thing and those that own the files at the other ends of its edges, heaviest first. */
export function linksOf(thing: Thing, way: "out" | "in", ownerOf: (file: File) => Thing | undefined): Link[] {
  const edges: Edge[] = [];
  for (const file of thing.files)
    for (const edge of way === "out" ? file.imports : file.importers) edges.push(edge);
  const groups = groupBy(edges, (edge) => ownerOf(way === "out" ? edge.target : edge.source));
  groups.delete(thing);
  const links = [...groups].map(([other, own]) =>
    way === "out" ? linkOf(thing, other, own) : linkOf(other, thing, own),
  );
  return descending(links, (link) => link.edges.length);
}
