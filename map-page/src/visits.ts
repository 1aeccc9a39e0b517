// The places that the user has been to: in a browser's history, or in an editor's web view, which has none.

import type { Editor } from "./host";

const MOST_VISITS = 100;

export interface Visits {
  readonly address: string;
  /** What the panel showed in the visit before this one. It is empty if there was none. */
  readonly cameFrom: string;
  add(address: string, cameFrom: string): void;
  /** Changes the present visit. */
  amend(address: string): void;
  back(): void;
}

export class BrowserVisits implements Visits {
  /** `arrive` is called when the user goes back or forward, or edits the address. */
  constructor(arrive: () => void) {
    addEventListener("popstate", arrive);
  }

  get address(): string {
    return location.hash.slice(1);
  }

  get cameFrom(): string {
    return history.state ?? "";
  }

  add(address: string, cameFrom: string): void {
    history.pushState(cameFrom, "", urlOf(address));
  }

  amend(address: string): void {
    history.replaceState(history.state, "", urlOf(address));
  }

  back(): void {
    history.back();
  }
}

function urlOf(address: string): URL {
  return Object.assign(new URL(location.href), { hash: address });
}

/** The editor keeps the present address through a reload of the web view. */
export class EditorVisits implements Visits {
  address: string;
  cameFrom = "";
  private earlier: [address: string, cameFrom: string][] = [];

  constructor(
    private readonly editor: Pick<Editor, "getState" | "setState">,
    private readonly arrive: () => void,
  ) {
    this.address = editor.getState()?.place ?? "";
  }

  add(address: string, cameFrom: string): void {
    this.earlier = [...this.earlier.slice(1 - MOST_VISITS), [this.address, this.cameFrom]];
    this.cameFrom = cameFrom;
    this.amend(address);
  }

  amend(address: string): void {
    this.address = address;
    this.editor.setState({ ...this.editor.getState(), place: address });
  }

  back(): void {
    const visit = this.earlier.pop();
    if (!visit) return;
    this.cameFrom = this.earlier.length ? visit[1] : "";
    this.amend(visit[0]);
    this.arrive();
  }
}
