// Where the user is and what they have selected. Both are kept as ids, so that they survive new data.

import { isLink, type Selection } from "./arrow-choice";
import type { MapData } from "./data";
import { linkBetween, Model, type Thing } from "./model";
import { anchorOf, inside, overview, type Scene } from "./scene";

export class Explorer {
  model: Model;
  /** The overview, then each scene that was opened from the one before. */
  scenes: Scene[] = [];
  selection: Selection | undefined;
  private room = 0;
  private readonly pinned = new Set<string>();

  constructor(data: MapData) {
    this.model = new Model(data);
  }

  get scene(): Scene {
    return this.scenes.at(-1)!;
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
    if (!whole.members) this.scenes.length = 1;
    this.scenes.push(inside(this.model, whole, this.space()));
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
    else if (!isHere) this.leaveTo(0);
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
    // Only the latest is kept out of its fold, or a day's work would unfold everything.
    this.pinned.clear();
    this.pinned.add(thing.id);
    this.rebuild(this.scenes.length - 1);
  }

  private space() {
    return { things: this.room, pinned: this.pinned };
  }

  private rebuild(depth: number): void {
    const trail = this.scenes.splice(depth).flatMap((scene) => scene.opened ?? []);
    if (!depth) this.scenes.push(overview(this.model, this.space()));
    for (const earlier of trail) {
      const opened = this.find(earlier);
      if (!opened) break;
      this.scenes.push(inside(this.model, opened, this.space()));
    }
    const { selection } = this;
    if (!selection || !isLink(selection)) this.selection = selection && this.find(selection);
    else {
      const [from, to] = [this.find(selection.from), this.find(selection.to)];
      this.selection = from && to && linkBetween(from, to);
    }
  }

  /** The same thing in the present data. A subsystem that has been renamed is found by its first file. */
  private find({ id, kind, files }: Thing): Thing | undefined {
    const same = this.model.thing(id) ?? this.scene.things.get(id);
    return same ?? (kind === "subsystem" ? this.model.file(files[0]!.path)?.part : undefined);
  }
}
