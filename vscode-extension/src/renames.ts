// Knows which other extensions rewrite imports when a file moves. Two that did would spoil each other's edits.

import * as vscode from "vscode";

const SCRIPTS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
const PYTHON = [".py", ".pyi"];
const REWRITERS: Record<string, string[]> = {
  "vscode.typescript-language-features": SCRIPTS,
  "Vue.volar": [".vue"],
  "svelte.svelte-vscode": [".svelte"],
  "astro-build.astro-vscode": [".astro"],
  "ms-python.vscode-pylance": PYTHON,
  "detachhead.basedpyright": PYTHON,
  "meta.pyrefly": PYTHON,
};

export function suffixesThatOthersRewrite(): string[] {
  return Object.entries(REWRITERS).flatMap(([id, suffixes]) =>
    vscode.extensions.getExtension(id) ? suffixes : [],
  );
}
