import * as vscode from "vscode";

export function workspaceFolders(): string[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  return folders.filter((uri) => uri.scheme === "file").map((uri) => uri.fsPath);
}

/** The file being edited, if it is one on disk. */
export function activeFile(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" ? uri : undefined;
}

/** `line` counts from 0. */
export async function openFile(uri: vscode.Uri, line: number, viewColumn?: vscode.ViewColumn): Promise<void> {
  await vscode.window.showTextDocument(uri, { selection: new vscode.Range(line, 0, line, 0), viewColumn });
}
