// The editor around the page, if there is one. See docs/protocol.md.

import type { MapData, PlanData } from "./data";
import { ServingEditor } from "./served";

export type Sent =
  | { type: "ready" }
  | { type: "open"; path: string; line: number }
  /** Asks for the plan of `archline fix`. The answer has the same id. A later request replaces an earlier one. */
  | { type: "plan"; id: number; onlyNew: boolean }
  /** The steps are numbers in the plan of that id, ascending, with all that they need. */
  | { type: "preview" | "apply"; id: number; steps: number[] };

export type Received =
  | { type: "map"; map: MapData }
  | { type: "focus"; path: string }
  | { type: "plan"; id: number; plan: PlanData }
  | { type: "plan"; id: number; error: string }
  /** Why the map is no longer current, as when the server has died. It shows until an empty text comes. */
  | { type: "notice"; text: string };

/** The page owns `place`. Any other key is the host's, and is kept. */
interface State {
  place?: string;
}

export interface Editor {
  postMessage(message: Sent): void;
  getState(): State | undefined;
  setState(state: State): void;
}

declare const acquireVsCodeApi: (() => Editor) | undefined;

export const webView = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;
const serving = globalThis.document?.body.hasAttribute("data-served") ? new ServingEditor() : undefined;
export const editor: Pick<Editor, "postMessage"> | undefined = webView ?? serving;

export function openInEditor(path: string, line = 1): void {
  editor?.postMessage({ type: "open", path, line });
}

/** A saved page listens to no one. */
export function listen(receive: (message: Received) => void): void {
  if (webView)
    addEventListener("message", (event: MessageEvent<Received | null>) => event.data && receive(event.data));
  serving?.listen(receive);
  editor?.postMessage({ type: "ready" });
}
