// The status bar item: where the active file stands, or what the server is doing.

import * as vscode from "vscode";
import { activeFile } from "./active-file";
import type { FileFacts } from "./protocol";
import type { Server } from "./server";
import { coalesced } from "./coalesced";
import { withoutIcons } from "./text";
import { workspaceFolders } from "./workspace";

export function registerStatus(server: Server): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("archline.status", vscode.StatusBarAlignment.Left);
  item.name = "Archline";
  const update = coalesced(async () => {
    const file = activeFile();
    const facts = file && (await server.request("archline/file", { uri: file.toString() }));
    const look = describe(server, facts);
    if (!look) return item.hide();
    [item.text, item.tooltip, item.command] = look;
    item.backgroundColor =
      server.state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  });
  return [item, server.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update)];
}

function describe(
  server: Server,
  facts?: FileFacts,
): [text: string, tooltip: string, command: string] | undefined {
  switch (server.state) {
    case "stopped":
      return undefined;
    case "starting":
      return ["$(loading~spin) Archline", "The server is starting. Click for the log.", "archline.showLog"];
    case "failed":
      return ["$(error) Archline", "The server is not running. Click for the log.", "archline.showLog"];
    case "running": {
      if (!facts && !workspaceFolders().length) {
        const why = "With no folder open, a source file is analysed only if it is in a git repository.";
        return ["$(layers) Archline: not analysed", `${why} Click to open a folder.`, "vscode.openFolder"];
      }
      if (!facts) return ["$(layers) Archline", "Click for the map.", "archline.showMap"];
      const place = `${facts.subsystem} · ${facts.layer === null ? "test" : `${facts.layer} layer`}`;
      return [
        `$(layers) ${withoutIcons(place)}`,
        `${facts.summary}\n\nClick for the map.`,
        "archline.showMap",
      ];
    }
  }
}
