// A click is lost if its target is redrawn while the button is down. That is just when VS Code sends news,
// as the press gives the map the focus.

const LONGEST_CLICK = 2000; // Milliseconds. A menu can take the release for itself.

/** Passes messages on in order, but holds back those that come during a click. */
export function betweenClicks<Message>(receive: (message: Message) => void): (message: Message) => void {
  let held: Message[] | undefined;
  let timer = 0;
  const release = () => {
    const waiting = held ?? [];
    held = undefined;
    for (const message of waiting) receive(message);
  };
  const releaseAfter = (delay: number) => {
    clearTimeout(timer);
    timer = setTimeout(release, delay);
  };
  const hold = () => {
    held ??= [];
    releaseAfter(LONGEST_CLICK);
  };
  addEventListener("pointerdown", hold, true);
  addEventListener("pointerup", () => releaseAfter(0), true);
  return (message) => (held ? void held.push(message) : receive(message));
}
