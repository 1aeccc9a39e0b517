// Where the user is and what they have selected. Both are kept as ids, so that they survive new data.

import { isLink, type Selection } from "./arrow-choice";
import type { MapData } from "./data";
import { linkBetween, Model, type Thing } from "./model";
import type { Spot } from "./place";
import { anchorOf, inside, overview, type Scene } from "./scene";

export class Explorer {
  model: Model;
  /** The overview, then each scene that was opened from the one before. */
  scenes: Scene[] = [];
  selection: Selection | undefined;
  private room = 0;
  /** Only the latest thing is kept out of its fold, or a day's work would unfold everything. */
  private pinned = "";

  constructor(data: MapData) {
    this.model = new Model(data);
  }

  get scene(): Scene {
    return this.scenes.at(-1)!;
  }

  get spot(): Spot {
    const opened = this.scenes.flatMap((scene) => scene.opened?.id ?? []);
    return { opened, selected: endsOf(this.selection).map((end) => end.id), pinned: this.pinned };
  }

  /** Whatever this project or this window lacks is passed over. */
  goTo({ opened, selected, pinned }: Spot): void {
    this.pinned = pinned;
    this.scenes = [overview(this.model, this.space())];
    for (const id of opened) this.enter(this.named(id));
    this.selection = selectionOf(selected.map((id) => this.named(id)));
  }

  /** Sets how many things a scene may have. */
  resize(room: number): void {
    if (room === this.room) return;
    this.room = room;
    this.rebuild(0);
  }

  load(data: MapData): void {
    this.model = new Model(data);
    this.rebuild(0);
  }

  select(selection: Selection | undefined): void {
    // A link may come with only some of its edges, such as the wrong ones.
    this.selection = selection && isLink(selection) ? linkBetween(selection.from, selection.to) : selection;
  }

  open(thing: Thing): void {
    const whole = this.model.thing(thing.id.replace(/^rest:/, "")) ?? thing;
    if (whole.kind !== "fold") this.scenes.length = this.depthOf(whole) + 1;
    else
      this.scenes.length =
        this.scenes.findLastIndex((scene) => scene.things.has(whole.id)) + 1 || this.scenes.length;
    this.enter(whole);
    this.selection = undefined;
  }

  /** Goes back to an earlier scene, and selects what was opened from it. */
  leaveTo(depth: number): void {
    this.selection = this.scenes[depth + 1]?.opened;
    this.scenes.length = depth + 1;
  }

  reveal(thing: Thing): void {
    const home =
      thing.kind === "file" && !this.model.data.flat ? this.model.homeOf(thing.files[0]!) : undefined;
    const isHere = this.scene.opened?.members ? this.scene.things.has(thing.id) : this.scene.opened === home;
    if (!isHere && home) this.open(home);
    else if (!isHere) this.leaveTo(this.depthOf(thing));
    this.selection = thing;
    this.unfold(thing);
  }

  /** Follows the editor to a file without going any deeper than the user is. */
  follow(file: Thing): void {
    if (this.scenes.length > 1 || this.model.data.flat) return this.reveal(file);
    const home = this.model.homeOf(file.files[0]!);
    this.selection = file;
    if (home) this.unfold(home);
  }

  private unfold(thing: Thing): void {
    if (!anchorOf(this.scene, thing)?.members) return;
    this.pinned = thing.id;
    this.rebuild(this.scenes.length - 1);
  }

  /** Of the last scene that is an opened fold with this thing in it, or else of the overview. */
  private depthOf({ id }: Thing): number {
    const holds = ({ opened }: Scene) => opened?.members?.some((member) => member.id === id);
    return Math.max(0, this.scenes.findLastIndex(holds));
  }

  private enter(thing: Thing | undefined): void {
    if (thing && thing.kind !== "file") this.scenes.push(inside(this.model, thing, this.space()));
  }

  private space() {
    return { things: this.room, pinned: this.pinned };
  }

  private rebuild(depth: number): void {
    const trail = this.scenes.splice(depth).flatMap((scene) => scene.opened ?? []);
    if (!depth) this.scenes.push(overview(this.model, this.space()));
    for (const earlier of trail) this.enter(this.find(earlier));
    this.selection = selectionOf(endsOf(this.selection).map((end) => this.find(end)));
  }

  private named(id: string): Thing | undefined {
    return this.model.thing(id) ?? this.scenes.findLast((scene) => scene.things.has(id))?.things.get(id);
  }

  /** The same thing in the present data. A renamed subsystem, or what is left of a tangle, is found by its files. */
  private find({ id, kind, files }: Thing): Thing | undefined {
    const same = this.named(id);
    if (same || (kind !== "subsystem" && kind !== "tangle")) return same;
    const holders = files.map(({ path }) => this.model.file(path)?.[kind === "tangle" ? "tangle" : "part"]);
    return holders.find(Boolean);
  }
}

function endsOf(selection: Selection | undefined): Thing[] {
  return !selection ? [] : isLink(selection) ? [selection.from, selection.to] : [selection];
}

function selectionOf(ends: (Thing | undefined)[]): Selection | undefined {
  const [from, to] = ends;
  return ends.length > 1 ? from && to && linkBetween(from, to) : from;
}
