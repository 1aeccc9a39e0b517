// Makes the quick fix that ignores a finding ask for its reason.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { REASON_PLACEHOLDER } from "./protocol";

const COMMAND = "archline.ignoreWithReason";

export const askForReasons: Middleware["provideCodeActions"] = async (
  document,
  range,
  context,
  token,
  next,
) => {
  const version = document.version;
  const actions = await next(document, range, context, token);
  for (const action of actions ?? []) {
    if (!(action instanceof vscode.CodeAction)) continue;
    const edits = action.edit?.get(document.uri) ?? [];
    if (edits.some((edit) => edit.newText.includes(REASON_PLACEHOLDER))) {
      action.edit = undefined;
      action.command = { command: COMMAND, title: action.title, arguments: [document, version, edits] };
    }
  }
  return actions;
};

export function registerReasonCommand(): vscode.Disposable {
  return vscode.commands.registerCommand(COMMAND, ignore);
}

async function ignore(
  document: vscode.TextDocument,
  version: number,
  edits: vscode.TextEdit[],
): Promise<void> {
  const answer = await vscode.window.showInputBox({
    title: "Why is this import all right?",
    prompt: "The reason goes into a comment in the file.",
    validateInput: (text) => (text.trim() ? undefined : "Give a reason for the next reader."),
  });
  if (answer === undefined) return;
  if (document.version !== version) {
    void vscode.window.showWarningMessage("The file changed meanwhile, so no comment was added.");
    return;
  }
  const change = new vscode.WorkspaceEdit();
  for (const { range, newText } of edits) {
    change.replace(document.uri, range, newText.split(REASON_PLACEHOLDER).join(answer.trim()));
  }
  await vscode.workspace.applyEdit(change);
}
