// Finds files and subsystems by what people type, and by what they paste.

import type { File, Model, Thing } from "./model";
import { descending } from "./util";

const ENTRY_NAMES = ["__init__", "index", "mod"]; // An import of their folder reaches these files.
const EXACT = 4;

/** The best first. A path, a dotted module and a Windows path are alike here. */
export function search(model: Model, query: string): Thing[] {
  const words = query.split(/\s+/).map(slashed).filter(Boolean);
  const typed = withWords(model, words);
  if (typed.length) return typed;
  const quoted = quotedIn(model, query);
  // A module's name can skip folders, as `ignore::walk` does for `ignore/src/walk.rs`.
  return quoted.length || /[\\/]/.test(query) ? quoted : withWords(model, stepsOf(query));
}

function slashed(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\\./]+|::/g, "/")
    .replace(/^\//, "");
}

/** Those with every word in their names. Among equal fits, subsystems and central files come first. */
function withWords(model: Model, words: string[]): Thing[] {
  if (!words.length) return [];
  const last = words.at(-1)!.replace(/\/$/, "");
  const fit = (name: string, isFile: boolean) => {
    const text = `/${slashed(name)}`;
    if (!words.every((word) => `${text}/`.includes(word))) return 0;
    const endsSo = (steps: string[]) => `/${steps.join("/")}`.endsWith(`/${last}`);
    // The first test only spares most names the second, which is slow.
    if (`${text}/`.includes(`/${last}/`) && spellings(name, isFile).some(endsSo)) return EXACT;
    const base = slashed(name.slice(name.lastIndexOf("/") + 1));
    const end = last.slice(last.lastIndexOf("/") + 1);
    return base.startsWith(end) ? 3 : base.includes(end) ? 2 : 1;
  };
  const found = new Map<Thing, number>();
  for (const part of model.parts) {
    const own = fit(part.label, false);
    if (own) found.set(part, own + 0.9);
  }
  for (const file of model.files) {
    const own = fit(file.path, true);
    if (own) found.set(model.thingOf(file), own + weightOf(file));
  }
  return descending(found.keys(), (thing) => found.get(thing)!);
}

/**
 * The files that a longer text names, such as an absolute path, `locker.py:12`, a link or an import statement.
 * They are those of which it holds the longest ending.
 */
function quotedIn(model: Model, query: string): Thing[] {
  const quoted = `/${stepsOf(query).join("/")}/`;
  const lengthOf = (steps: string[]) => {
    let length = 0;
    while (length < steps.length && quoted.includes(`/${steps.slice(-length - 1).join("/")}/`)) length++;
    return length;
  };
  // In a path that names no file of ours, the folders must not stand for their entry files.
  const mostSpellings = /[\\/]/.test(query) && /[^\\/.]\.\w+(?![^\s]*[\\/])/.test(query) ? 1 : Infinity;
  const lengths = model.files.map(({ path }) =>
    Math.max(...spellings(path, true).slice(0, mostSpellings).map(lengthOf)),
  );
  // One word in common, such as `py`, is chance.
  const longest = lengths.reduce((most, length) => Math.max(most, length), 2);
  const files = model.files.filter((_, at) => lengths[at] === longest);
  return descending(files, weightOf).map((file) => model.thingOf(file));
}

/** The steps of a name. A file is also known without its suffix, and an entry file by its folder. */
function spellings(name: string, isFile: boolean): string[][] {
  const steps = stepsOf(name);
  if (!isFile || !/\.[^/]+$/.test(name)) return [steps];
  const bare = steps.slice(0, -1);
  return ENTRY_NAMES.includes(bare.at(-1)!) ? [steps, bare, bare.slice(0, -1)] : [steps, bare];
}

function stepsOf(text: string): string[] {
  return text.toLowerCase().match(/[^\s\\/.:,;#?()<>"'`]+/g) ?? [];
}

/** Below 0.9. The product comes before tests. */
function weightOf(file: File): number {
  return (file.part ? 0.3 : 0) + 0.5 / file.rank;
}
