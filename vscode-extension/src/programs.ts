// Finds and runs programs, but none from a folder that is not trusted.

import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { isControlledBy } from "./paths";

export const WINDOWS = process.platform === "win32";

/** Where a virtual environment keeps a program. */
export function inEnvironment(environment: string, name: string): string {
  return WINDOWS ? path.join(environment, "Scripts", `${name}.exe`) : path.join(environment, "bin", name);
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export class Programs {
  readonly options: { cwd: string; env: NodeJS.ProcessEnv };
  private readonly searched: string[];

  /** Programs run in `folder`, since uv, pyenv and Python itself take orders from files in the working folder. */
  constructor(
    folder: string,
    private readonly untrusted: string[],
    private readonly log: (line: string) => void,
  ) {
    this.searched = (process.env.PATH ?? "")
      .split(path.delimiter)
      .filter((entry) => path.isAbsolute(entry) && this.allows(entry));
    // Windows spells it `Path`, and PYTHONPATH could put a project's modules in place of the server's.
    const kept = Object.entries(process.env).filter(
      ([name]) => !/^(PATH|PYTHONPATH|PYTHONHOME|VIRTUAL_ENV)$/i.test(name),
    );
    this.options = {
      cwd: folder,
      env: { ...Object.fromEntries(kept), PATH: this.searched.join(path.delimiter) },
    };
  }

  allows(file: string): boolean {
    return !isControlledBy(file, this.untrusted);
  }

  /** Every program of this name on the PATH, in order. */
  find(name: string): string[] {
    const file = WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name;
    return this.searched
      .map((folder) => path.join(folder, file))
      .filter((found) => isProgram(found) && this.allows(found));
  }

  /** Gives the output, and logs it. A failure throws an error whose message is the output. */
  run(program: string, args: string[], signal: AbortSignal): Promise<string> {
    this.log(`> ${program} ${args.join(" ")}`);
    return new Promise((resolve, reject) => {
      const child = spawn(program, args, {
        ...this.options,
        signal,
        stdio: ["ignore", "pipe", "pipe"],
        windowsHide: true,
      });
      const lines: string[] = [];
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          lines.push(line);
          this.log(line);
        });
      }
      child.on("error", reject);
      child.on("close", (status) =>
        status === 0 ? resolve(lines.join("\n")) : reject(new Error(lines.join("\n"))),
      );
    });
  }
}
