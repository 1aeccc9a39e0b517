// The project as objects: files, the edges between them, and the things that a box can stand for.

import { TYPE_ONLY, type MapData, type Role, type Special } from "./data";
import { Heat } from "./heat";
import { editor } from "./host";
import { counted, descending, groupBy, shortName, sum } from "./util";

export interface File {
  path: string;
  subsystem: string;
  group: string;
  role: Role;
  part: Thing | undefined; // A test has none, nor has a file that is set aside.
  shelf: number;
  height: number;
  users: number; // Its importers, and `otherUsers`. Users outside the mapped folder count too.
  otherUsers: File[]; // They take its names from a file that re-exports them.
  tangle: Thing | undefined;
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
  isForTypes: boolean;
  wrong: string | undefined;
  isNew: boolean; // Only an editor has a reference to be new against.
}

/** A subsystem, a file, a tangle, or a fold of those that have no room of their own. Its id outlives the data. */
export interface Thing {
  id: string;
  kind: "subsystem" | "file" | "fold" | "tangle";
  label: string;
  files: File[];
  height: number;
  members?: Thing[]; // Of a fold or a tangle, the most prominent first.
  shelf?: number; // Of a subsystem.
  start?: File; // Of a subsystem: the file to read first.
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
  readonly tangles: Thing[];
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
    this.tangles = data.tangles.map((numbers) => this.tangleOf(numbers));
  }

  file(path: string): File | undefined {
    return this.paths.get(path);
  }

  thing(id: string): Thing | undefined {
    const [, kind, path] = /^(file|tangle):(.*)/s.exec(id) ?? [];
    const file = kind && this.paths.get(path!);
    if (!file) return this.things.get(id);
    return kind === "file" ? this.thingOf(file) : file.tangle;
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
      const start = this.files[this.data.partStarts[number]!];
      const part: Thing = { id, kind: "subsystem", label, files, height: middleHeight(files), shelf, start };
      for (const file of files) file.part = part;
      this.things.set(id, part);
      return part;
    });
  }

  /** It is named after its most central file. The id of any of its files would find it. */
  private tangleOf(numbers: number[]): Thing {
    const files = byCentrality(numbers.map((number) => this.files[number]!));
    const members = files.map((file) => this.thingOf(file));
    const label = `${counted(files.length, "tangled file")} around ${members[0]!.label}`;
    const id = `tangle:${files[0]!.path}`;
    const tangle: Thing = { id, kind: "tangle", label, files, height: middleHeight(files), members };
    for (const file of files) file.tangle = tangle;
    return tangle;
  }

  private connect(): void {
    const { source: sources, target: targets, kind: kinds } = this.data.imports;
    for (let row = 0; row < sources.length; row++) {
      const source = this.files[sources[row]!]!;
      const target = this.files[targets[row]!]!;
      // Rows are sorted by source, so an edge that is already there is the target's latest.
      const latest = target.importers.at(-1);
      const isForTypes = kinds[row] === TYPE_ONLY;
      if (latest?.source === source) {
        latest.rows.push(row);
        latest.isForTypes &&= isForTypes;
      } else if (source !== target) {
        const edge = { source, target, rows: [row], isForTypes, wrong: undefined, isNew: false };
        source.imports.push(edge);
        target.importers.push(edge);
      }
    }
    const { source: users, target: used } = this.data.otherUsers;
    users.forEach((user, row) => this.files[used[row]!]!.otherUsers.push(this.files[user]!));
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
    otherUsers: [],
    tangle: undefined,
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

export function byCentrality(files: File[]): File[] {
  return descending(files, (file) => -Math.min(file.rank, 1e9));
}

/** The tangle that the edge helps to hold together. */
export function tangleOn({ source, target, isForTypes }: Edge): Thing | undefined {
  return !isForTypes && source.tangle === target.tangle ? source.tangle : undefined;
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

/** Several files can be a part of the subsystem at the other end. Their edges to each other are not its. */
export function linkBetween(from: Thing, to: Thing): Link {
  const targets = new Set(to.files);
  const own = new Set([from, to].find((end) => end.members?.[0]!.kind === "file")?.files);
  const edges = from.files.flatMap((file) =>
    file.imports.filter(({ target }) => targets.has(target) && !(own.has(file) && own.has(target))),
  );
  return linkOf(from, to, edges);
}

/** The links between a thing and those that own the files at the other ends of its edges, heaviest first. */
export function linksOf(thing: Thing, way: "out" | "in", ownerOf: (file: File) => Thing | undefined): Link[] {
  const own = new Set(thing.files);
  const edges = thing.files.flatMap((file) => (way === "out" ? file.imports : file.importers));
  const groups = groupBy(edges, ({ source, target }) => {
    const other = way === "out" ? target : source;
    return own.has(other) ? undefined : ownerOf(other);
  });
  const links = [...groups].map(([other, between]) =>
    way === "out" ? linkOf(thing, other, between) : linkOf(other, thing, between),
  );
  return descending(links, (link) => link.edges.length);
}
