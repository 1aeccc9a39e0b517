// What `map_data` in report/map/page.py sends. A file is named by its position in `files.path`.

export type Special = "omnipresent" | "library";
export type Role = "source" | "test" | "generated" | "vendored" | "auxiliary";
type Column = "subsystem" | "group" | "role" | "part" | "shelf" | "height" | "users" | "commits";

export interface MapData {
  name: string;
  /** `wrong` is what `archline check` reports, and not an estimate. */
  checked: boolean;
  /** A sentence on the sources and imports that the map lacks. It is empty if there are none. */
  unseen: string;
  /** A sentence on the vendored and auxiliary files. It is empty if there are none. */
  aside: string;
  /** The day of the oldest recent commit, as 2025-06-21. It is empty if there is no history. */
  since: string;
  /** A sentence on why there is none. */
  noHistory: string;
  /** What to call a wrong import. */
  term: string;
  /** There are so few subsystems that the overview should show files. */
  flat: boolean;
  /** The levels, from the top down. Neighbours with one label are one layer. */
  shelves: { label: string; level: number | null }[];
  /** The shelf of each subsystem, the most prominent first. */
  parts: number[];
  partNames: string[];
  /** The file of each subsystem that is best read first. */
  partStarts: number[];
  subsystems: string[];
  groups: string[];
  roles: Role[];
  /** The lists of names that imports take. */
  phrases: string[];
  /**
   * Columns. A test, or a file set aside, has -1 for its part and shelf. `users` is the count that a lens gives,
   * and `commits` counts the recent ones.
   */
  files: { path: string[] } & Record<Column, number[]>;
  /** The files that are imported, the most central first. */
  central: number[];
  special: [file: number, kind: Special][];
  /** Columns, sorted by source. For a graph file, `line` and `phrase` are empty. */
  imports: Record<"source" | "target" | "kind" | "line" | "phrase", number[]>;
  /** Columns of the uses that are no imports, such as those through a barrel. */
  otherUsers: Record<"source" | "target", number[]>;
  /** The message is "code: sentence", or empty for an estimate. */
  wrong: [source: number, target: number, message: string, isNew: boolean][];
  /** The files of each, the largest first. */
  tangles: number[][];
  /** A saved page may hold one. In an editor it is asked for. */
  plan?: PlanData;
}

/** What `plan_data` in report/map/plan_data.py makes of a plan of `archline fix`. Paths are the map's. */
export interface PlanData {
  steps: Step[];
  /** The languages in which nothing can be planned. */
  notRewritten: string[];
}

export interface Step {
  number: number; // From 1.
  action: string;
  gain: string;
  /** The earlier steps without which it cannot be made. */
  needs: number[];
  /** The names that outside code can no longer import. */
  withdrawn: string[];
  /** The edges whose findings it ends. */
  ends: [source: string, target: string][];
  /** The files that it takes out of their cycles. */
  frees: string[];
}

export const TYPE_ONLY = 1;
export const KIND_NOTES = ["", "type-only", "deferred", ""];
