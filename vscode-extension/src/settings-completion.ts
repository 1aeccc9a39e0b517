// Completion and hovers in the settings. TOML extensions take a schema only by its web address.

import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import { keysAt, type Schema } from "./settings-schema";

const KEY = /[\w-]+/;

export function registerSettingsHelp(context: vscode.ExtensionContext): vscode.Disposable[] {
  const selector = { scheme: "file", pattern: "**/{archline,pyproject}.toml" };
  const schema: Schema = JSON.parse(
    readFileSync(context.asAbsolutePath("dist/archline.schema.json"), "utf8"),
  );

  function lookAt(document: vscode.TextDocument, position: vscode.Position) {
    const prefix = document.uri.path.endsWith("/pyproject.toml") ? ["tool", "archline"] : [];
    return {
      keys: keysAt(schema, document.getText().split(/\r?\n/), position.line, prefix),
      before: document.lineAt(position).text.slice(0, position.character).trimStart(),
      word: document.getWordRangeAtPosition(position, KEY),
    };
  }

  const provideCompletionItems = (document: vscode.TextDocument, position: vscode.Position) => {
    const { keys, before, word: range } = lookAt(document, position);
    if (isKey(before)) {
      return [...keys].map(([label, forms]) => ({
        label,
        range,
        kind: vscode.CompletionItemKind.Property,
        documentation: describe(forms),
      }));
    }
    const key = before.match(/^([\w-]+)\s*=\s*(\[[^#\]]*)?["'][\w-]*$/)?.[1] ?? "";
    const values = new Set(keys.get(key)?.flatMap((form) => form.enum ?? []));
    return [...values].map((value) => ({
      label: String(value),
      range,
      kind: vscode.CompletionItemKind.EnumMember,
    }));
  };

  const provideHover = (document: vscode.TextDocument, position: vscode.Position) => {
    const { keys, before, word } = lookAt(document, position);
    const text = word && isKey(before) && describe(keys.get(document.getText(word)) ?? []);
    return text ? new vscode.Hover(text, word) : undefined;
  };

  return [
    vscode.languages.registerCompletionItemProvider(selector, { provideCompletionItems }, '"'),
    vscode.languages.registerHoverProvider(selector, { provideHover }),
  ];
}

function isKey(before: string): boolean {
  return /^[\w-]*$/.test(before);
}

function describe(forms: Schema[]): vscode.MarkdownString | undefined {
  const text = forms.find((form) => form.description)?.description;
  return text ? new vscode.MarkdownString(text) : undefined;
}
