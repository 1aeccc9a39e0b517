// The tree of layers, subsystems and files.

import { posix } from "node:path";
import * as vscode from "vscode";
import type { FolderOutline } from "./protocol";
import type { Server } from "./server";
import { coalesced } from "./coalesced";
import { counted } from "./text";
import { activeFile } from "./active-file";

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

class Node extends vscode.TreeItem {
  parent: Node | undefined;
  readonly files: number;

  /** VS Code remembers by `id` what the user has opened. */
  constructor(
    id: string[],
    label: string,
    readonly children: Node[] = [],
  ) {
    super(label);
    this.id = JSON.stringify(id);
    this.files = children.reduce((sum, child) => sum + child.files, children.length ? 0 : 1);
    for (const child of children) child.parent = this;
  }
}

export function registerOutline(server: Server): vscode.Disposable[] {
  let roots: Node[] = [];
  let byFile = new Map<string, Node>();
  let shown = "";
  const opened = new Set<string | undefined>();
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Node>("archline.outline", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => node?.children ?? roots,
      getParent: (node) => node.parent,
      getTreeItem: (node) => node,
    },
  });

  const follow = async () => {
    const file = byFile.get(activeFile()?.toString() ?? "");
    // A subsystem that is closed stays so, or its files would push the layers out of sight.
    const node = opened.has(file?.parent?.id) ? file : file?.parent;
    // It fails if the tree is replaced meanwhile, and then there is nothing to do.
    if (node && view.visible) await view.reveal(node).then(undefined, () => {});
  };
  const update = coalesced(async () => {
    if (!view.visible) return;
    const outline = (await server.request("archline/outline", {})) ?? [];
    const text = JSON.stringify(outline);
    if (text === shown) return;
    const first = !roots.length;
    [shown, byFile] = [text, new Map()];
    // Folders below one settings file are one project.
    const folders = [...new Map(outline.map((folder) => [folder.uri, folder])).values()];
    roots = folders.flatMap((folder) => {
      const layers = layerNodes(folder, byFile);
      return folders.length > 1 ? group([folder.uri], folder.name, "root-folder", Expanded, layers) : layers;
    });
    changed.fire();
    if (first) await follow();
  });
  return [
    view,
    server.onDidChange(update),
    view.onDidExpandElement(({ element }) => opened.add(element.id)),
    view.onDidCollapseElement(({ element }) => opened.delete(element.id)),
    view.onDidChangeVisibility(() => update().then(follow)),
    vscode.window.onDidChangeActiveTextEditor(follow),
  ];
}

const ICONS_OUTSIDE_LAYERS = new Map([
  ["tests", "beaker"],
  ["set aside", "archive"],
]);

function layerNodes(folder: FolderOutline, byFile: Map<string, Node>): Node[] {
  const root = vscode.Uri.parse(folder.uri);
  return folder.layers.map((layer) => {
    const id = [folder.uri, layer.name];
    const icon = ICONS_OUTSIDE_LAYERS.get(layer.name);
    const subsystems = layer.subsystems.map(({ name, files }) => {
      const nodes = files.map((path) => {
        const uri = vscode.Uri.joinPath(root, path);
        const node = fileNode([...id, name, path], path, uri);
        byFile.set(uri.toString(), node);
        return node;
      });
      return group([...id, name], name, "package", Collapsed, nodes);
    });
    return icon
      ? group(id, layer.name, icon, Collapsed, subsystems)
      : group(id, `${layer.name} layer`, "layers", Expanded, subsystems);
  });
}

function group(
  id: string[],
  label: string,
  icon: string,
  state: vscode.TreeItemCollapsibleState,
  children: Node[],
): Node {
  const node = new Node(id, label, children);
  node.description = counted(node.files, "file");
  node.iconPath = new vscode.ThemeIcon(icon);
  node.collapsibleState = state;
  return node;
}

function fileNode(id: string[], path: string, uri: vscode.Uri): Node {
  const { base, dir } = posix.parse(path);
  const node = new Node(id, base);
  node.description = dir;
  node.tooltip = path;
  node.resourceUri = uri;
  node.command = { command: "vscode.open", title: "Open", arguments: [uri] };
  return node;
}
