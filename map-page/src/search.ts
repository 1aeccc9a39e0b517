import type { Model, Thing } from "./model";
import { descending } from "./util";

/** The subsystems, then the files, that have every word in their names. Exact and central ones come first. */
export function search(model: Model, query: string): Thing[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const fit = (name: string) => {
    const text = name.toLowerCase();
    if (!words.every((word) => text.includes(word))) return 0;
    const [base, last] = [text.slice(text.lastIndexOf("/") + 1), words.at(-1)!.replace(/.*\//, "")];
    return base === last || base.startsWith(`${last}.`)
      ? 4
      : base.startsWith(last)
        ? 3
        : base.includes(last)
          ? 2
          : 1;
  };
  const parts = model.parts.filter((part) => fit(part.label));
  const files = model.files.filter((file) => fit(file.path));
  return [
    ...descending(parts, (part) => fit(part.label)),
    ...descending(files, (file) => fit(file.path) + 0.5 / file.rank).map((file) => model.thingOf(file)),
  ];
}
