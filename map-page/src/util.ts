// Lists and words.

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key | undefined) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** A sorted copy, with the greatest first. */
export function descending<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): Item[] {
  const keyed = Array.from(items, (item) => ({ item, value: valueOf(item) }));
  return keyed.sort((a, b) => b.value - a.value).map(({ item }) => item);
}

export function least<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): Item | undefined {
  let [best, lowest]: [Item | undefined, number] = [undefined, Infinity];
  for (const item of items) {
    const value = valueOf(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

export function figure(number: number): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(number: number, noun: string): string {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** With escapes for the characters that would hide, or would turn the text around. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/** A path loses its folders first, if its name then fits. Else it is cut in the middle, as both ends matter. */
export function shortened(text: string, fits: (text: string) => boolean): string {
  if (fits(text)) return text;
  const steps = text.split("/");
  for (let lost = 1; steps[lost]; lost++) {
    const rest = `…/${steps.slice(lost).join("/")}`;
    if (fits(rest)) return rest;
  }
  const letters = [...text];
  let shown = text;
  for (let kept = Math.min(letters.length, 80); kept > 3 && !fits(shown); kept--) {
    const head = Math.floor(kept * 0.3);
    shown = `${letters.slice(0, head).join("")}…${letters.slice(head - kept + 1).join("")}`;
  }
  return shown;
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** The deepest folder that holds all the files, ending in "/", or "" for the root. */
export function commonFolder(files: readonly { path: string }[]): string {
  let folder = folderOf(files[0]?.path ?? "");
  for (const { path } of files) while (!path.startsWith(folder)) folder = folderOf(folder.slice(0, -1));
  return folder;
}

/** The file's name, with its folder, and with one more if that is `src`, as many are. */
export function shortName(path: string): string {
  const steps = path.split("/");
  return steps.slice(steps.at(-2) === "src" ? -3 : -2).join("/");
}
