// The way to an editor that serves the page to a browser, as Neovim does. See docs/protocol.md.

import type { Received, Sent } from "./host";

const GONE = "This map is out of date, as the editor no longer answers. Open the map from there again.";

export class ServingEditor {
  /** The editor can serve several tabs, so each has an address of its own. */
  private readonly address = `messages/${crypto.randomUUID().replaceAll("-", "")}`;
  private readonly events = new EventSource(this.address);
  private readonly opened = new Promise((resolve) => this.events.addEventListener("open", resolve));

  postMessage(message: Sent): void {
    void this.opened.then(() => {
      const isOpen = this.events.readyState === EventSource.OPEN;
      if (isOpen) void fetch(this.address, { method: "POST", body: JSON.stringify(message) });
    });
  }

  listen(receive: (message: Received) => void): void {
    this.events.addEventListener("message", (event) => receive(JSON.parse(event.data)));
    this.events.addEventListener("error", () => {
      this.events.close(); // Another program may take the port, and must hear nothing.
      receive({ type: "notice", text: GONE });
    });
  }
}
