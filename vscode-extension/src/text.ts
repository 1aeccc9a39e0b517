// VS Code reads markup in places that look like plain text. File names must stay text there.

/** For lenses, lists and the status bar, where `$(name)` draws an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll(/\$\([\w~-]+\)/g, "\\$&");
}

/** For notifications, where `[label](command:name)` is a link that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
