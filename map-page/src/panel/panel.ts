// The side panel. It keeps the user's place in its lists.

import { html, replace, type Child } from "../dom";
import type { Reading } from "../place";

export class Panel {
  readonly element = html("aside", { "aria-label": "Details" });
  /** The lists that the user has made longer. */
  readonly lengths = new Map<string, number>();
  private subject = "";
  private resumed: Reading | undefined;

  get reading(): Reading {
    return { lengths: [...this.lengths], scroll: this.element.scrollTop };
  }

  /** The next content is shown as it was left. */
  resume(reading: Reading): void {
    this.resumed = reading;
  }

  /** New data about the same subject leaves the lists, the scroll position and the keyboard's place as they were. */
  fill(subject: string, content: () => Child): void {
    const isSame = subject === this.subject;
    const { lengths, scroll } = this.resumed ?? (isSame ? this.reading : { lengths: [], scroll: 0 });
    const buttons = () => [...this.element.querySelectorAll<HTMLElement>("button:not(.back)")];
    const hadFocus = this.element.contains(document.activeElement);
    const focused = isSame ? buttons().indexOf(document.activeElement as HTMLElement) : 0;
    [this.subject, this.resumed] = [subject, undefined];
    this.lengths.clear();
    for (const [key, length] of lengths) this.lengths.set(key, length);
    replace(this.element, content());
    this.element.scrollTop = scroll;
    if (hadFocus) buttons()[focused]?.focus({ preventScroll: true });
  }
}
