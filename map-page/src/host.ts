// The editor around the page, if there is one. See docs/protocol.md.

import type { MapData } from "./data";

type Sent = { type: "ready" } | { type: "open"; path: string; line: number };
export type Received = { type: "map"; map: MapData } | { type: "focus"; path: string };

declare const acquireVsCodeApi: (() => { postMessage(message: Sent): void }) | undefined;

export const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;

export function openInEditor(path: string, line = 1): void {
  editor?.postMessage({ type: "open", path, line });
}

/** In a browser the page listens to no one. */
export function listen(receive: (message: Received) => void): void {
  if (!editor) return;
  addEventListener("message", (event: MessageEvent<Received | null>) => event.data && receive(event.data));
  editor.postMessage({ type: "ready" });
}
