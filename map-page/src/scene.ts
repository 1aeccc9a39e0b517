// Chooses what one view shows: a readable number of things, in rows from the top down.

import { isWrong, linksOf, middleHeight } from "./model";
import type { File, Link, Model, Thing } from "./model";
import { ordered } from "./order";
import { commonFolder, counted, descending, figure, groupBy, sum } from "./util";

export interface Row {
  /** Neighbouring rows with one label are drawn as one band. */
  label: string;
  /** `outside` holds the neighbours of what was opened. The files in `apart` also belong to other things. */
  kind: "layer" | "group" | "outside" | "tests" | "apart";
  level?: number | null;
  things: Thing[];
}

export interface Scene {
  opened: Thing | undefined;
  rows: Row[];
  things: Map<string, Thing>;
  owners: Map<File, Thing>;
  links: Link[];
  /** The folder that the names of its files start from. */
  folder: string;
}

/** How many things have room, and the id of one that must be shown regardless. */
export interface Room {
  things: number;
  pinned: string;
}

const SMALLEST_FOLD = 3;
const MOST_GROUPS = 6;

export function overview(model: Model, room: Room): Scene {
  const { flat, shelves, parts } = model.data;
  const product = model.files.filter((file) => file.part);
  const things = flat ? prominent(model, product) : model.parts;
  const shelved = groupBy(things.keys(), (at) => (flat ? things[at]!.files[0]!.shelf : parts[at]));
  const rows = shelves.flatMap((shelf, number): Row[] => {
    const own = shelved.get(number)?.map((at) => things[at]!);
    return own ? [{ ...shelf, kind: "layer", things: own }] : [];
  });
  const special = product.filter((file) => file.special && !flat);
  const apart = descending(special, (file) => file.importers.length).map((file) => model.thingOf(file));
  return sceneOf(undefined, [
    // Once folds are needed, a few more of the many would only push the foundations out of sight.
    ...folded(rows, things, share(room, things.length > 1.15 * room.things ? 0.6 : 1.15)),
    ...folded([{ label: "Used all over", kind: "apart", things: apart }], apart, share(room, 0.095)),
  ]);
}

export function inside(model: Model, opened: Thing, room: Room): Scene {
  const things = opened.members ?? prominent(model, opened.files);
  const rows: Row[] = opened.members
    ? [{ label: opened.label, kind: "group", things }]
    : groupRows(things, Math.min(MOST_GROUPS, room.things / 8));
  const tests = opened.members ? [] : model.testsOf(opened).map((file) => model.thingOf(file));
  const { above, users, used, below } = neighbours(opened);
  const outside = (label: string, others: Thing[]) =>
    folded([{ label, kind: "outside", things: others }], others, share(room, 0.08));
  return sceneOf(opened, [
    ...outside("Subsystems above", above),
    ...outside("On its level, using it", users),
    ...folded(rows, things, share(room, opened.members ? 1.5 : 1)),
    ...outside("On its level, used by it", used),
    ...outside("Subsystems below", below),
    ...folded([{ label: "Its tests", kind: "tests", things: tests }], tests, share(room, 0.06)),
  ]);
}

/** The thing in the scene that is this one, or that holds it. A tangle is spread over many. */
export function anchorOf(scene: Scene, thing: Thing): Thing | undefined {
  return thing === scene.opened || thing.kind === "tangle"
    ? undefined
    : (scene.things.get(thing.id) ?? scene.owners.get(thing.files[0]!));
}

/** The pairs of things that import each other, as their lighter link and their heavier, the most tied first. */
export function twoWayPairs({ links }: Scene): [Link, Link][] {
  const byEnds = new Map(links.map((link) => [`${link.from.id}\0${link.to.id}`, link]));
  const pairs = links.flatMap((link): [Link, Link][] => {
    const mirror = byEnds.get(`${link.to.id}\0${link.from.id}`);
    if (!mirror) return [];
    const lead = mirror.edges.length - link.edges.length || link.wrong - mirror.wrong;
    return lead > 0 || (!lead && link.from.id < link.to.id) ? [[link, mirror]] : [];
  });
  // The lighter way is what would have to go to part them.
  return descending(pairs, ([lighter, heavier]) => lighter.edges.length + 1 - 1 / heavier.edges.length);
}

export function nameIn(scene: Scene, row: Row, thing: Thing): string {
  const isOwnFile = thing.kind === "file" && (row.kind === "layer" || row.kind === "group");
  return isOwnFile ? thing.files[0]!.path.slice(scene.folder.length) : thing.label;
}

function share(room: Room, part: number): Room {
  return { ...room, things: Math.round(room.things * part) };
}

function prominent(model: Model, files: File[]): Thing[] {
  const weight = (file: File) =>
    file.importers.length + file.imports.length + (file.special || file.imports.some(isWrong) ? 100 : 0);
  return descending(files, weight).map((file) => model.thingOf(file));
}

/** A row for each of the larger groups, and one for the rest. */
function groupRows(things: Thing[], most: number): Row[] {
  const groups = groupBy(things, (thing) => thing.files[0]!.group);
  const named = descending(groups.keys(), (name) => groups.get(name)!.length)
    .filter((name) => groups.get(name)!.length > 2)
    .slice(0, groups.size > 1 ? most : 0);
  const labelOf = ({ files }: Thing) =>
    named.includes(files[0]!.group)
      ? `Group: ${files[0]!.group.replace(`${files[0]!.subsystem}: `, "")}`
      : named.length
        ? "Other files"
        : "Files";
  const rows = [...groupBy(things, labelOf)].map(([label, own]): Row => ({
    label,
    kind: "group",
    things: own,
  }));
  const wholes = new Map(rows.map((row) => [foldOf(row, row.things), row]));
  const owners = ownersOf([...wholes.keys()]);
  const links = [...wholes.keys()].flatMap((whole) => linksOf(whole, "out", (file) => owners.get(file)));
  return ordered([...wholes.keys()], links).map((whole) => wholes.get(whole)!);
}

/** The subsystems that it has imports with, by their levels. Those on its own level go by who uses whom. */
function neighbours(opened: Thing): Record<"above" | "users" | "used" | "below", Thing[]> {
  const own = new Set(opened.files);
  const shelves = [...new Set(opened.files.flatMap((file) => file.part?.shelf ?? []))];
  const partOf = (file: File) => file.part;
  const links = [...linksOf(opened, "out", partOf), ...linksOf(opened, "in", partOf)];
  const byOther = groupBy(links, (link) => (link.from === opened ? link.to : link.from));
  const sides: ReturnType<typeof neighbours> = { above: [], users: [], used: [], below: [] };
  const weight = (link: Link) => link.edges.length + 5 * link.wrong;
  for (const [other, between] of descending(byOther, ([, each]) => sum(each, weight))) {
    const pull = sum(
      between,
      (link) => (link.from === opened ? 1 : -1) * (link.edges.length - 3 * link.wrong),
    );
    const rest = other.files.filter((file) => !own.has(file));
    const remainder = { ...other, id: `rest:${other.id}`, label: `the rest of ${other.label}`, files: rest };
    const beside = pull > 0 ? sides.used : sides.users;
    const isAbove = other.shelf! < Math.min(...shelves);
    const side = isAbove ? sides.above : other.shelf! > Math.max(...shelves) ? sides.below : beside;
    side.push(rest.length < other.files.length ? remainder : other);
  }
  return sides;
}

/** Keeps the first of the ranked things, and a few in every row. The rest of each row become one fold. */
function folded(rows: Row[], ranked: Thing[], room: Room): Row[] {
  const assured = Math.floor(room.things / rows.length / 2);
  const kept = new Set(rows.flatMap((row) => row.things.slice(0, assured)));
  for (const thing of ranked) if (kept.size < room.things) kept.add(thing);
  return rows
    .filter((row) => row.things.length)
    .map((row) => {
      const sides = groupBy(row.things, (thing) => kept.has(thing) || thing.id === room.pinned);
      const rest = sides.get(false) ?? [];
      return rest.length < SMALLEST_FOLD
        ? row
        : { ...row, things: [...(sides.get(true) ?? []), foldOf(row, rest)] };
    });
}

function foldOf(row: Row, members: Thing[]): Thing {
  const files = members.flatMap((member) => member.files);
  const id = `fold:${row.kind}:${row.label}:${row.level ?? ""}`;
  const folder = members[0]!.kind === "file" ? "" : commonFolder(files).split("/").slice(1).at(-2);
  const label = folder
    ? `${figure(members.length)} more in ${folder}/`
    : counted(members.length, members[0]!.kind === "file" ? "more file" : "more subsystem");
  return { id, kind: "fold", label, files, height: middleHeight(files), members };
}

function ownersOf(things: Thing[]): Map<File, Thing> {
  const owners = new Map<File, Thing>();
  for (const thing of things) for (const file of thing.files) owners.set(file, thing);
  return owners;
}

function sceneOf(opened: Thing | undefined, rows: Row[]): Scene {
  const thingsIn = (...kinds: Row["kind"][]) =>
    rows.filter((row) => kinds.includes(row.kind)).flatMap((row) => row.things);
  const owners = ownersOf(thingsIn("layer", "group", "outside", "tests"));
  const [inner, outer] = [thingsIn("layer", "group"), new Set(thingsIn("outside"))];
  const outerOwner = (file: File) => (outer.has(owners.get(file)!) ? owners.get(file) : undefined);
  const links = inner.flatMap((thing) => [
    ...linksOf(thing, "out", (file) => (file.part ? owners.get(file) : undefined)),
    ...(outer.size ? linksOf(thing, "in", outerOwner) : []),
  ]);
  for (const row of rows)
    if (row.kind === "layer" || row.kind === "group") row.things = ordered(row.things, links);
  const things = new Map(rows.flatMap((row) => row.things.map((thing) => [thing.id, thing])));
  return { opened, rows, things, owners, links, folder: commonFolder(inner.flatMap((thing) => thing.files)) };
}
