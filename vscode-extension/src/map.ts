// The map, in a web view. The server makes the page, and this keeps it current.

import { posix } from "node:path";
import * as vscode from "vscode";
import { isInside } from "./paths";
import type { Server } from "./server";
import { coalesced } from "./coalesced";
import { withoutLinks } from "./text";
import { activeFile, openFile, workspaceFolders } from "./workspace";

export function registerMap(server: Server): vscode.Disposable {
  let view: MapView | undefined;
  return vscode.commands.registerCommand("archline.showMap", () => {
    if (view) return view.panel.reveal();
    view = new MapView(server);
    view.panel.onDidDispose(() => (view = undefined));
  });
}

class MapView {
  readonly panel: vscode.WebviewPanel;
  private readonly update = coalesced(() => this.fetch());
  private file = activeFile();
  private column = vscode.window.activeTextEditor?.viewColumn;
  private root: vscode.Uri | undefined; // What the page's paths are relative to. Unset until there is a page.
  private sent = "";
  private closed = false;

  constructor(private readonly server: Server) {
    this.panel = vscode.window.createWebviewPanel("archline.map", "Archline Map", vscode.ViewColumn.Beside, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [],
      retainContextWhenHidden: true,
    });
    const listeners = vscode.Disposable.from(
      server.onDidChange(this.update),
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
      this.panel.onDidChangeViewState(this.update),
      this.panel.webview.onDidReceiveMessage((message) => this.receive(message)),
    );
    this.panel.onDidDispose(() => {
      this.closed = true;
      listeners.dispose();
    });
    void this.update();
  }

  private async fetch(): Promise<void> {
    if (this.closed || (this.root && !this.panel.visible)) return;
    const uri = this.folder()?.toString();
    if (!this.root) this.panel.webview.html = notice(this.server.state === "failed");
    const reply = await this.server.request("archline/map", { uri, page: !this.root });
    if (this.closed || !reply) return;
    const moved = this.root?.toString() !== vscode.Uri.parse(reply.uri).toString();
    this.root = vscode.Uri.parse(reply.uri);
    const text = JSON.stringify(reply.map);
    if (reply.html) this.panel.webview.html = reply.html;
    else if (text !== this.sent) void this.panel.webview.postMessage({ type: "map", map: reply.map });
    this.sent = text;
    if (moved) this.focus();
  }

  private folder(): vscode.Uri | undefined {
    return this.file && vscode.workspace.getWorkspaceFolder(this.file)?.uri;
  }

  private follow(): void {
    const file = activeFile();
    if (!file || !vscode.workspace.getWorkspaceFolder(file)) return;
    const before = this.folder()?.toString();
    [this.file, this.column] = [file, vscode.window.activeTextEditor?.viewColumn];
    if (this.folder()?.toString() === before) this.focus();
    else void this.update().then(() => this.focus());
  }

  private focus(): void {
    if (this.closed || !this.root || !this.file) return;
    void this.panel.webview.postMessage({
      type: "focus",
      path: posix.relative(this.root.path, this.file.path),
    });
  }

  private async receive(message: { type?: unknown; path?: unknown; line?: unknown } | null): Promise<void> {
    if (message?.type === "ready") {
      this.sent = ""; // The page holds the map that it was made with, and has heard of no other.
      await this.update();
      this.focus();
    } else if (message?.type === "open" && typeof message.path === "string" && this.root) {
      const line = Number.isInteger(message.line) ? Math.max(Number(message.line), 1) : 1;
      await this.open(vscode.Uri.joinPath(this.root, message.path), line - 1);
    }
  }

  private async open(file: vscode.Uri, line: number): Promise<void> {
    if (!isInside(file.fsPath, workspaceFolders())) {
      void vscode.window.showWarningMessage(withoutLinks(`${file.fsPath} is outside the workspace.`));
      return;
    }
    const isFree = this.column && this.column !== this.panel.viewColumn;
    await openFile(file, line, isFree ? this.column : vscode.ViewColumn.Beside);
  }
}

function notice(failed: boolean): string {
  const text = failed
    ? "Archline's server is not running. Its log says why."
    : "The map appears once the folder's source files have been read.";
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${text}</p>`;
}
