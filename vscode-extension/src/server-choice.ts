// Chooses the server: the configured one, an installed one, or the one that the extension carries.

import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { Environments } from "./python-environment";
import { inEnvironment, isProgram, Programs } from "./programs";
import { messageOf } from "./text";
import { workspaceFolders } from "./workspace";

const SERVER = "archline-server";

export interface Launch extends Executable {
  /** Has the private environment set up afresh next time. */
  discard?: () => void;
}

/** A failure throws an error whose message is for the user. */
export async function chooseServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  signal: AbortSignal,
): Promise<Launch> {
  const storage = context.globalStorageUri.fsPath;
  await mkdir(storage, { recursive: true });
  const untrusted = vscode.workspace.isTrusted ? [] : workspaceFolders();
  const programs = new Programs(storage, untrusted, (line) => log.info(line));

  const command = configured(programs, log) ?? installed(programs);
  if (command) return { command, options: programs.options };

  const environments = new Environments(storage, context.asAbsolutePath("dist"), programs);
  const python = (await environments.existing()) ?? (await setUp(environments, signal));
  environments
    .removeUnused()
    .catch((error) => log.warn(`An old server was not removed: ${messageOf(error)}`));
  // Not by its script, whose first line cannot hold every path.
  return {
    command: python,
    args: ["-I", "-c", "from archline_server.main import main; main()"],
    discard: () => environments.discard(python),
    options: programs.options,
  };
}

/** In an untrusted workspace, VS Code gives the user's own value and hides the workspace's. */
function configured(programs: Programs, log: vscode.LogOutputChannel): string | undefined {
  const setting = String(vscode.workspace.getConfiguration("archline").get("serverPath") ?? "").trim();
  if (!setting) return undefined;
  const expanded = setting
    .replace("${workspaceFolder}", ".")
    .replace(/^(~(?=[/\\])|\$\{userHome\})/, homedir);
  const starts = path.isAbsolute(expanded) ? [expanded] : workspaceFolders();
  const candidates = /[/\\]/.test(expanded)
    ? starts.map((folder) => path.resolve(folder, expanded))
    : programs.find(expanded);
  if (!candidates.every((file) => programs.allows(file))) {
    log.info(`${setting} is passed over until the workspace is trusted.`);
    return undefined;
  }
  const found = candidates.find(isProgram);
  if (!found)
    throw new Error(`The setting archline.serverPath is "${setting}", and there is no such program.`);
  return found;
}

/** The project's own comes first, as it is the version that the project's CI runs. */
function installed(programs: Programs): string | undefined {
  const own = workspaceFolders().map((folder) => inEnvironment(path.join(folder, ".venv"), SERVER));
  return own.find((file) => programs.allows(file) && isProgram(file)) ?? programs.find(SERVER)[0];
}

async function setUp(environments: Environments, signal: AbortSignal): Promise<string> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "Setting up Archline's server",
    cancellable: true,
  };
  try {
    return await vscode.window.withProgress(options, (progress, cancellation) => {
      const either = new AbortController();
      cancellation.onCancellationRequested(() => either.abort());
      signal.addEventListener("abort", () => either.abort());
      return environments.create((message) => progress.report({ message }), either.signal);
    });
  } catch (error) {
    throw new Error(`Archline could not set up its server. ${messageOf(error)}`);
  }
}
