// The file that the user is working on. VS Code names none while the map has the focus.

import * as vscode from "vscode";

export const MAP_VIEW = "archline.map";

let last: vscode.TextEditor | undefined;

export function rememberActiveFile(): vscode.Disposable {
  const remember = (editor?: vscode.TextEditor) => (last = editor && showsFile(editor) ? editor : last);
  remember(vscode.window.activeTextEditor);
  return vscode.window.onDidChangeActiveTextEditor(remember);
}

/** The file being edited, if it is one on disk. While the map has the focus, the one that had it before. */
export function activeFile(): vscode.Uri | undefined {
  const editor = vscode.window.activeTextEditor ?? (isMap(activeGroup()) ? lastEditor() : undefined);
  return editor && showsFile(editor) ? editor.document.uri : undefined;
}

/** Where a document can open without covering the map. */
export function columnForFiles(): vscode.ViewColumn {
  const free = vscode.window.tabGroups.all.filter((group) => !isMap(group)).map((group) => group.viewColumn);
  const liked = [activeGroup().viewColumn, lastEditor()?.viewColumn];
  return [...liked, ...free].find((column) => column && free.includes(column)) ?? vscode.ViewColumn.Beside;
}

/** `line` counts from 0. */
export async function openFile(uri: vscode.Uri, line: number): Promise<void> {
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.window.showTextDocument(uri, { selection, viewColumn: columnForFiles() });
}

/** After a reload there has been none, and the one in sight stands in. */
function lastEditor(): vscode.TextEditor | undefined {
  const visible = vscode.window.visibleTextEditors.filter(showsFile);
  return visible.find((editor) => editor === last) ?? visible[0] ?? last;
}

function showsFile(editor: vscode.TextEditor): boolean {
  return editor.document.uri.scheme === "file";
}

function activeGroup(): vscode.TabGroup {
  return vscode.window.tabGroups.activeTabGroup;
}

function isMap({ activeTab }: vscode.TabGroup): boolean {
  // VS Code puts a prefix of its own before the type.
  return activeTab?.input instanceof vscode.TabInputWebview && activeTab.input.viewType.endsWith(MAP_VIEW);
}
