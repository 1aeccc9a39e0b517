// The map, in a web view. The server makes the page, and this keeps it current.

import { posix } from "node:path";
import * as vscode from "vscode";
import { activeFile, MAP_VIEW, openFile } from "./active-file";
import { coalesced } from "./coalesced";
import { MapSteps } from "./map-steps";
import { isInside } from "./paths";
import type { Server, State } from "./server";
import { withoutLinks } from "./text";
import { workspaceFolders } from "./workspace";

type FromPage = Partial<Record<"type" | "path" | "line" | "id" | "steps" | "onlyNew", unknown>>;

// Why there is no current map, for each state of the server.
const REASONS: Record<State, string> = {
  stopped: "Archline has no project. Open a folder, or a file of a repository.",
  starting: "Archline's server is starting.",
  running: "Archline has not yet read the project's source files.",
  failed: "Archline's server is not running. Its log says why.",
};

export function registerMap(server: Server): vscode.Disposable[] {
  let view: MapView | undefined;
  const fill = (panel: vscode.WebviewPanel) => {
    view?.panel.dispose(); // VS Code restores a hidden one only when it is shown.
    view = new MapView(panel, server);
    panel.onDidDispose(() => (view = undefined));
  };
  return [
    vscode.commands.registerCommand("archline.showMap", () => {
      if (view) return view.panel.reveal(undefined, true);
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      const options = { retainContextWhenHidden: true };
      fill(vscode.window.createWebviewPanel(MAP_VIEW, "Archline Map", place, options));
    }),
    vscode.window.registerWebviewPanelSerializer(MAP_VIEW, {
      deserializeWebviewPanel: async (panel) => fill(panel),
    }),
  ];
}

class MapView {
  private readonly update = coalesced(() => this.fetch());
  private readonly steps: MapSteps;
  private file = activeFile();
  private root: vscode.Uri | undefined; // What the page's paths are relative to. Unset until there is a page.
  private sent = "";
  private closed = false;

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly server: Server,
  ) {
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
    const listeners = vscode.Disposable.from(
      (this.steps = new MapSteps(server, (message) => this.post(message))),
      server.onDidChange(this.update),
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
      panel.onDidChangeViewState(this.update),
      panel.webview.onDidReceiveMessage((message) => this.receive(message ?? {})),
    );
    panel.onDidDispose(() => {
      this.closed = true;
      listeners.dispose();
    });
    void this.update();
  }

  private async fetch(): Promise<void> {
    if (this.closed || (this.root && !this.panel.visible)) return;
    if (!this.root) this.panel.webview.html = placeholder(REASONS[this.server.state]);
    // As text it takes the server half as long, and the server also has keystrokes to answer.
    const wanted = { uri: this.project(), page: !this.root, asText: true };
    const reply = await this.server.request("archline/map", wanted);
    if (this.closed) return;
    this.post({
      type: "notice",
      text: reply ? "" : `This map is out of date. ${REASONS[this.server.state]}`,
    });
    if (!reply) return;
    const moved = this.root?.toString() !== vscode.Uri.parse(reply.uri).toString();
    this.root = vscode.Uri.parse(reply.uri);
    // A project's own server may be of an earlier version, which sends no text.
    const text = typeof reply.map === "string" ? reply.map : JSON.stringify(reply.map);
    if (reply.html) this.panel.webview.html = reply.html;
    else if (text !== this.sent) this.post({ type: "map", map: JSON.parse(text) });
    this.sent = text;
    if (moved) this.focus();
  }

  /** The URI by which the server picks the project. With no folder, it is the file's repository. */
  private project(): string | undefined {
    const { file, root } = this;
    if (!file) return undefined;
    if (workspaceFolders().length) return vscode.workspace.getWorkspaceFolder(file)?.uri.toString();
    return (root && isInside(file.fsPath, [root.fsPath]) ? root : file).toString();
  }

  private follow(): void {
    const file = activeFile();
    if (!file || (workspaceFolders().length && !vscode.workspace.getWorkspaceFolder(file))) return;
    const before = this.project();
    this.file = file;
    if (this.project() === before) this.focus();
    else void this.update().then(() => this.focus());
  }

  private focus(): void {
    if (!this.root || !this.file) return;
    this.post({ type: "focus", path: posix.relative(this.root.path, this.file.path) });
  }

  private post(message: object): void {
    if (!this.closed && this.root) void this.panel.webview.postMessage(message);
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.type === "ready") {
      this.sent = ""; // The page holds the map that it was made with, and has heard of no other.
      await this.update();
      this.focus();
    } else if (message.type === "open" && typeof message.path === "string" && this.root) {
      const line = Number.isInteger(message.line) ? Math.max(Number(message.line), 1) : 1;
      await this.open(this.root, message.path, line - 1);
    } else if (message.type === "plan") {
      await this.steps.plan(message.id, { uri: this.project(), onlyNew: message.onlyNew === true });
    } else if (message.type === "preview" || message.type === "apply") {
      await this.steps.take(message.type, message.id, message.steps);
    }
  }

  private async open(root: vscode.Uri, path: string, line: number): Promise<void> {
    const [file, folders] = [vscode.Uri.joinPath(root, path), workspaceFolders()];
    if (isInside(file.fsPath, folders.length ? folders : [root.fsPath])) await openFile(file, line);
    else void vscode.window.showWarningMessage(withoutLinks(`${file.fsPath} is outside the workspace.`));
  }
}

function placeholder(text: string): string {
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${text}</p>`;
}
