// The status bar item: where the active file stands, or what the server is doing.

import * as vscode from "vscode";
import type { FileFacts } from "./protocol";
import type { Server } from "./server";
import { coalesced } from "./coalesced";
import { withoutIcons } from "./text";
import { activeFile, workspaceFolders } from "./workspace";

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
      if (workspaceFolders().length || !activeFile()) return undefined;
      return [
        "$(layers) Archline: no folder",
        "A file is checked only as part of its project. Click to open a folder.",
        "vscode.openFolder",
      ];
    case "starting":
      return ["$(loading~spin) Archline", "The server is starting. Click for the log.", "archline.showLog"];
    case "failed":
      return ["$(error) Archline", "The server is not running. Click for the log.", "archline.showLog"];
    case "running": {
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
