import { realpathSync } from "node:fs";
import * as path from "node:path";

function real(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return path.resolve(file);
  }
}

function isBelow(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** Does the file lie in one of the folders, once links are followed? */
export function isInside(file: string, folders: string[]): boolean {
  return folders.some((folder) => isBelow(real(file), real(folder)));
}

/** Can whoever wrote one of the folders decide what this path leads to? */
export function isControlledBy(file: string, folders: string[]): boolean {
  return isInside(file, folders) || folders.some((folder) => isBelow(file, folder));
}
