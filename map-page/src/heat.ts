// Colouring by change. A box has the heat of its most changed file, so one scale serves every view.

import type { File, Thing } from "./model";
import { counted, figure } from "./util";

// Where each shade starts, as a power of the most commits to any file.
const POWERS = [0, 0.4, 0.6, 0.8];

export class Heat {
  /** The fewest commits of each shade, ascending. A few files have most changes, so the scale is logarithmic. */
  private readonly floors: number[];

  constructor(files: readonly File[]) {
    const most = mostCommits(files.filter((file) => file.part));
    this.floors = [...new Set(POWERS.map((power) => Math.ceil(Math.max(most, 1) ** power)))];
  }

  classOf(thing: Thing): string {
    return this.classAt(mostCommits(thing.files));
  }

  /** The class of each shade and the commits that it stands for, from none to the most. */
  scale(): [string, string][] {
    const floors = [0, ...this.floors];
    return floors.map((floor, at) => {
      const last = (floors[at + 1] ?? Infinity) - 1;
      const end = last === Infinity ? "+" : last > floor ? `–${figure(last)}` : "";
      return [this.classAt(floor), figure(floor) + end];
    });
  }

  private classAt(commits: number): string {
    return `heat-${this.floors.filter((floor) => floor <= commits).length}`;
  }
}

/** For a tooltip, so that the colour is not all that tells. */
export function describeHeat({ kind, files }: Thing): string {
  const commits = counted(mostCommits(files), "recent commit");
  return kind === "file" ? commits : `${commits} to its most changed file`;
}

function mostCommits(files: readonly File[]): number {
  return files.reduce((most, file) => Math.max(most, file.commits), 0);
}
