import * as vscode from "vscode";

export function workspaceFolders(): string[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  return folders.filter((uri) => uri.scheme === "file").map((uri) => uri.fsPath);
}

/** With no folder, the server analyses the repository of each open file. */
export function hasSomethingToAnalyse(): boolean {
  return (
    workspaceFolders().length > 0 || vscode.workspace.textDocuments.some(({ uri }) => uri.scheme === "file")
  );
}
