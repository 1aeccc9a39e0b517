// A private Python environment for the server that the extension carries.

import { existsSync, rmSync } from "node:fs";
import { mkdtemp, readdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { inEnvironment, type Programs } from "./programs";
import { messageOf } from "./text";

/** From the build: the two wheels' names, the oldest Python that will do, and a digest of the server. */
declare const CARRIED: { server: string; pip: string; python: string; digest: string };

const PREFIX = "server-";
const READY = "ready"; // Written last, so that a set-up which was cut short is never used.
const KEPT_MILLISECONDS = 7 * 24 * 60 * 60 * 1000; // Another window may still run an older server.
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const OFFLINE =
  /NewConnectionError|ProxyError|Failed to establish|error sending request|Failed to fetch|Network connectivity/;

export class Environments {
  constructor(
    private readonly storage: string,
    private readonly wheels: string,
    private readonly programs: Programs,
  ) {}

  /** The Python of a finished environment for this server, if there is one. */
  async existing(): Promise<string | undefined> {
    const found = (await this.folders()).find(
      (folder) =>
        path.basename(folder).startsWith(PREFIX + CARRIED.digest) &&
        existsSync(path.join(folder, READY)) &&
        existsSync(inEnvironment(folder, "python")), // A link, which breaks when its Python is removed.
    );
    if (found) await utimes(found, new Date(), new Date());
    return found && inEnvironment(found, "python");
  }

  discard(python: string): void {
    rmSync(path.join(python, "..", "..", READY), { force: true });
  }

  async removeUnused(): Promise<void> {
    for (const folder of await this.folders()) {
      if (Date.now() - (await stat(folder)).mtimeMs > KEPT_MILLISECONDS) await remove(folder);
    }
  }

  /** Gives the new environment's Python. A failure throws an error whose message is for the user. */
  async create(report: (step: string) => void, signal: AbortSignal): Promise<string> {
    // A folder of its own, as two windows may be here at once.
    const folder = await mkdtemp(path.join(this.storage, `${PREFIX}${CARRIED.digest}-`));
    const python = inEnvironment(folder, "python");
    try {
      report("installing its dependencies");
      await this.install(folder, signal);
      report("compiling");
      // The installers would also compile the libraries' tests, which takes as long again.
      await this.programs.run(python, ["-I", "-c", COMPILE], signal);
      await writeFile(path.join(folder, READY), "");
      return python;
    } catch (error) {
      await remove(folder);
      throw new Error(signal.aborted ? "The set-up was cancelled." : explain(messageOf(error)));
    }
  }

  private async install(folder: string, signal: AbortSignal): Promise<void> {
    const python = inEnvironment(folder, "python");
    // The server is named by its file, never as `archline`, which an index might answer with anything.
    const wanted = ["--only-binary", ":all:", path.join(this.wheels, CARRIED.server)];
    const [uv] = this.programs.find("uv");
    let failure: unknown = new Error(`It needs uv, or Python ${CARRIED.python} or newer, on the PATH.`);
    if (uv) {
      try {
        await this.programs.run(
          uv,
          ["venv", "--no-project", "--python", `>=${CARRIED.python}`, folder],
          signal,
        );
        await this.programs.run(uv, ["pip", "install", "--python", python, ...wanted], signal);
        return;
      } catch (error) {
        failure = error; // pip may yet succeed, as it can have an index of its own.
      }
    }
    const base = await this.findPython(signal);
    if (!base) throw failure;
    const pip = path.join(this.wheels, CARRIED.pip, "pip");
    const quickly = ["--no-compile", "--no-input", "--disable-pip-version-check", "--retries", "1"];
    await this.programs.run(base, ["-I", "-m", "venv", "--clear", "--without-pip", folder], signal);
    await this.programs.run(python, ["-I", pip, "install", ...quickly, ...wanted], signal);
  }

  private async findPython(signal: AbortSignal): Promise<string | undefined> {
    const check = `import sys, venv; sys.exit(sys.version_info < (${CARRIED.python.replaceAll(".", ", ")}))`;
    for (const program of PYTHONS.flatMap((name) => this.programs.find(name))) {
      try {
        await this.programs.run(program, ["-I", "-c", check], signal);
        return program;
      } catch {
        signal.throwIfAborted();
      }
    }
    return undefined;
  }

  private async folders(): Promise<string[]> {
    const names = (await readdir(this.storage)).filter((name) => name.startsWith(PREFIX));
    return names.sort().map((name) => path.join(this.storage, name));
  }
}

const COMPILE = [
  "import compileall, os, re, sysconfig",
  "os.chdir(sysconfig.get_path('purelib'))",
  "compileall.compile_dir('.', rx=re.compile(r'\\btests\\b'), quiet=2, workers=0)",
].join("; ");

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Offline, pip ends by saying that no version of some package exists. */
function explain(output: string): string {
  if (OFFLINE.test(output))
    return "The Python package index cannot be reached, and the first start needs it.";
  const lines = output.trim().split("\n");
  return lines.find((line) => /^\s*(error|×)/i.test(line))?.trim() ?? lines.at(-1) ?? "";
}
