import * as vscode from "vscode";
import { rememberActiveFile } from "./active-file";
import { registerListCommands, showLensesAsText, showLists } from "./lenses";
import { registerMap } from "./map";
import { registerOutline } from "./outline";
import { askForReasons, registerReasonCommand } from "./ignore-reasons";
import { Server } from "./server";
import { registerStatus } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Archline", { log: true });
  const server = (running = new Server(context, log, {
    executeCommand: showLists,
    provideCodeActions: askForReasons,
    provideCodeLenses: showLensesAsText,
  }));
  context.subscriptions.push(
    log,
    rememberActiveFile(),
    ...registerListCommands(),
    ...registerOutline(server),
    ...registerStatus(server),
    ...registerMap(server),
    registerReasonCommand(),
    vscode.commands.registerCommand("archline.restart", () => server.restart()),
    vscode.commands.registerCommand("archline.showLog", () => log.show()),
    vscode.extensions.onDidChange(() => server.sendOptions()),
    vscode.workspace.onDidOpenTextDocument(() => server.state === "stopped" && server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("archline.serverPath")) void server.restart();
      else if (change.affectsConfiguration("archline")) void server.sendOptions();
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.close();
}
