// Projects for the tests. A file's folder is its subsystem.

import type { MapData } from "../src/data";
import { Explorer } from "../src/navigation";
import { folderOf } from "../src/util";

export type Import = [source: string, target: string, isWrong?: boolean];

/** `shelves` lists the files of each level, from the top down. */
export function project(shelves: string[][], imports: Import[] = [], tangles: string[][] = []): MapData {
  const paths = shelves.flat();
  const at = (path: string) => paths.indexOf(path);
  const shelfOf = (path: string) => shelves.findIndex((own) => own.includes(path));
  const folders = [...new Set(paths.map(folderOf))];
  const names = folders.map((folder) => folder.split("/").at(-2) ?? "root");
  const firsts = folders.map((folder) => paths.find((path) => folderOf(path) === folder)!);
  const part = paths.map((path) => folders.indexOf(folderOf(path)));
  const rows = imports.toSorted((a, b) => at(a[0]) - at(b[0]));
  const users = paths.map((path) => rows.filter(([, target]) => target === path).length);
  const zeros = paths.map(() => 0);
  return {
    ...{ name: "demo", checked: true, unseen: "", aside: "", since: "", noHistory: "", term: "upward" },
    flat: false,
    shelves: shelves.map((_, shelf) => ({ label: "only", level: shelves.length - shelf })),
    parts: firsts.map(shelfOf),
    partNames: names,
    partStarts: firsts.map(at),
    subsystems: names,
    groups: [""],
    roles: ["source"],
    phrases: [""],
    files: {
      ...{ path: paths, subsystem: part, part, users, group: zeros, role: zeros, commits: zeros },
      shelf: paths.map(shelfOf),
      height: paths.map((path) => -shelfOf(path)),
    },
    central: [...paths.keys()].filter((file) => users[file]).sort((a, b) => users[b]! - users[a]!),
    special: [],
    imports: {
      source: rows.map(([source]) => at(source)),
      target: rows.map(([, target]) => at(target)),
      kind: rows.map(() => 3),
      line: rows.map(() => 1),
      phrase: rows.map(() => 0),
    },
    otherUsers: { source: [], target: [] },
    wrong: rows.filter((row) => row[2]).map(([source, target]) => [at(source), at(target), "", false]),
    tangles: tangles.map((own) => own.map(at)),
  };
}

/** Many subsystems of uneven sizes and names on four levels, so that some are folded. */
export function randomProject(seed: number): MapData {
  let state = seed;
  const below = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
  const shelves = [0, 1, 2, 3].map((shelf) =>
    Array.from({ length: 2 + below(20) }, (_, part) => {
      const folder = `app/${"long_name_".repeat(below(4))}${shelf}x${part}`;
      return Array.from({ length: 1 + below(7) ** 2 }, (_, file) => `${folder}/f${file}.py`);
    }).flat(),
  );
  const paths = shelves.flat();
  const imports = Array.from({ length: 3 * paths.length }, (): Import => {
    const source = below(paths.length);
    const target = below(2) ? Math.max(0, source - below(9)) : below(paths.length);
    return [paths[source]!, paths[target]!, !below(60)];
  });
  const data = project(shelves, imports);
  return { ...data, special: data.central.slice(0, 12).map((file) => [file, "omnipresent"]) };
}

export function explorerOf(data: MapData, room = 24): Explorer {
  const explorer = new Explorer(data);
  explorer.resize(room);
  return explorer;
}

/** The overview of each of a few random projects, and every scene that opens from it. */
export function* randomViews(): Generator<Explorer> {
  for (const seed of [1, 2, 3]) {
    const explorer = explorerOf(randomProject(seed));
    yield explorer;
    for (const thing of explorer.scene.things.values()) {
      if (thing.kind === "file") continue;
      explorer.leaveTo(0);
      explorer.open(thing);
      yield explorer;
    }
  }
}
