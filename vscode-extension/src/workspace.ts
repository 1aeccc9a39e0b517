import * as vscode from "vscode";
import { isInside } from "./paths";
import { withoutLinks } from "./text";

export function workspaceFolders(): string[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  return folders.filter((uri) => uri.scheme === "file").map((uri) => uri.fsPath);
}

/** The file being edited, if it is one on disk. */
export function activeFile(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" ? uri : undefined;
}

/** Opens a file of the workspace, and no other. `line` counts from 0. */
export async function openFile(uri: vscode.Uri, line: number, viewColumn?: vscode.ViewColumn): Promise<void> {
  if (uri.scheme !== "file" || !isInside(uri.fsPath, workspaceFolders())) {
    void vscode.window.showWarningMessage(withoutLinks(`${uri.fsPath} is outside the workspace.`));
    return;
  }
  await vscode.window.showTextDocument(uri, { selection: new vscode.Range(line, 0, line, 0), viewColumn });
}
