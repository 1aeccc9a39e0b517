// The lenses, and the list that a click on one opens.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { activeFile, openFile } from "./active-file";
import { LIST_COMMANDS, type Listing } from "./protocol";
import { withoutIcons, withoutLinks } from "./text";

export const showLensesAsText: Middleware["provideCodeLenses"] = async (document, token, next) => {
  const lenses = await next(document, token);
  for (const { command } of lenses ?? []) if (command) command.title = withoutIcons(command.title);
  return lenses;
};

export const showLists: Middleware["executeCommand"] = async (command, args, next) => {
  const result: unknown = await next(command, args);
  if (Object.values(LIST_COMMANDS).includes(command)) void pick(result as Listing | null);
  return result;
};

/** The same lists for the active file, from the command palette. */
export function registerListCommands(): vscode.Disposable[] {
  return Object.entries(LIST_COMMANDS).map(([ours, servers]) =>
    vscode.commands.registerCommand(ours, async () => {
      const file = activeFile();
      const ready = (await vscode.commands.getCommands()).includes(servers);
      return file && ready ? vscode.commands.executeCommand(servers, file.toString()) : pick(null);
    }),
  );
}

async function pick(listing: Listing | null): Promise<void> {
  if (!listing?.items.length) {
    void vscode.window.showInformationMessage(
      withoutLinks(listing?.title ?? "Archline has not analysed this file."),
    );
    return;
  }
  const choice = await vscode.window.showQuickPick(
    listing.items.map((item) => ({
      label: withoutIcons(item.path),
      description: withoutIcons(item.detail),
      item,
    })),
    { title: listing.title, placeHolder: "Choose a file to open", matchOnDescription: true },
  );
  if (choice) await openFile(vscode.Uri.parse(choice.item.uri), choice.item.line);
}
