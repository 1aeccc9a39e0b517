// The rows of the panel's lists.

import { KIND_NOTES } from "../data";
import { html, type Child } from "../dom";
import { editor } from "../host";
import { isWrong, type Edge, type File, type Link, type Model, type Thing } from "../model";
import { commonFolder, counted, figure, groupBy, printable } from "../util";
import { describeLink, type Actions } from "../view";
import { entry, pathLabel, wrongCount } from "../widgets";

export class Entries {
  private lastMessage: string | undefined; // A run of imports with one message shows it once.

  constructor(
    private readonly model: Model,
    private readonly actions: Actions,
  ) {}

  link(link: Link, name = `${link.from.label} → ${link.to.label}`): Child {
    const button = entry(name, weightOf(link), () => this.actions.select(link));
    return Object.assign(button, { title: printable(describeLink(this.model, link)) });
  }

  /** It leads to the lighter link, which is the one to cut. */
  pair([lighter, heavier]: [Link, Link]): Child {
    const name = `${lighter.from.label} ⇄ ${lighter.to.label}`;
    const button = entry(name, [weightOf(lighter), " ⇄ ", weightOf(heavier)], () =>
      this.actions.select(lighter),
    );
    const told = [lighter, heavier].map((link) => printable(describeLink(this.model, link)));
    return Object.assign(button, { title: told.join("\n") });
  }

  file(file: File, folder = "", note = `used by ${figure(file.users)}`): Child {
    return entry(pathLabel(file.path.slice(folder.length)), note, () =>
      this.actions.reveal(this.model.thingOf(file)),
    );
  }

  thing(thing: Thing, detail?: Child): Child {
    if (thing.kind === "file") return this.file(thing.files[0]!);
    const size = counted(thing.files.length, "file");
    return entry(html("b", {}, thing.label), size, () => this.actions.reveal(thing), detail);
  }

  withStart(part: Thing): Child {
    return this.thing(part, `start at ${part.start!.path.slice(commonFolder(part.files).length)}`);
  }

  tangle(tangle: Thing): Child {
    const name = `Around ${tangle.members![0]!.label}`;
    return entry(name, counted(tangle.files.length, "file"), () => this.actions.select(tangle));
  }

  /** Each statement behind an edge. A click opens it in the editor, or else goes to the file that is named. */
  edge(edge: Edge, named: "source" | "target" | "both"): Child {
    const { imports, phrases } = this.model.data;
    const [code, message] = edge.wrong === this.lastMessage ? [] : (edge.wrong?.split(/: (.*)/s) ?? []);
    this.lastMessage = edge.wrong;
    const statements = [...groupBy(edge.rows, (row) => imports.line[row] ?? 0)].map(([line, rows]) => {
      const other = this.model.thingOf(named === "target" ? edge.target : edge.source);
      const names = rows
        .map((row) => phrases[imports.phrase[row]!])
        .filter(Boolean)
        .join(", ");
      const notes = [
        named === "target" && line && `line ${line}`,
        KIND_NOTES[imports.kind[rows[0]!]!],
        names,
      ];
      const click = () =>
        editor ? this.actions.openFile(edge.source, line || 1) : this.actions.reveal(other);
      return html(
        "button",
        {
          class: `import ${isWrong(edge) ? "wrong" : ""}`,
          "data-path": edge.source.path,
          "data-line": line,
          click,
        },
        named !== "target" && pathLabel(edge.source.path, line ? `:${line}` : ""),
        named !== "source" &&
          html("span", { class: "target" }, named === "both" && "→ ", pathLabel(edge.target.path)),
        html("span", { class: "names" }, notes.filter(Boolean).join(" · ")),
      );
    });
    return [statements, message && html("p", { class: "message" }, html("b", {}, code), ` ${message}`)];
  }

  /** A file that uses another without importing it. */
  otherUser(user: File): Child {
    const click = () =>
      editor ? this.actions.openFile(user, 1) : this.actions.reveal(this.model.thingOf(user));
    return html(
      "button",
      { class: "import", "data-path": user.path, click },
      pathLabel(user.path),
      html("span", { class: "names" }, "through a re-export, or in its tests"),
    );
  }
}

function weightOf({ wrong, edges }: Link): Child {
  return [wrongCount(wrong), edges.length > wrong && `${wrong ? " of " : ""}${figure(edges.length)}`];
}
