// The steps of `archline fix` that the map offers: planning them, showing what they change, and making them.

import * as vscode from "vscode";
import { columnForFiles } from "./active-file";
import type { PlanSubject, StepsReply } from "./protocol";
import type { Server } from "./server";
import { messageOf, withoutLinks } from "./text";

const PREVIEW = vscode.Uri.from({ scheme: "archline-preview", path: "/Archline steps.diff" });

export class MapSteps implements vscode.Disposable {
  private offered: (PlanSubject & { id: unknown; key: string }) | undefined; // The plan that the page shows.
  private asked: unknown; // The id of its last request.
  private isBusy = false; // A double click must not make the steps twice.
  private preview = "";
  private readonly previewChanged = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(PREVIEW.scheme, {
    onDidChange: this.previewChanged.event,
    provideTextDocumentContent: () => this.preview,
  });

  constructor(
    private readonly server: Server,
    private readonly post: (message: object) => void,
  ) {}

  dispose(): void {
    this.provider.dispose();
  }

  async plan(id: unknown, subject: PlanSubject): Promise<void> {
    this.asked = id;
    try {
      const { key, plan } = await this.server.ask("archline/plan", subject);
      if (id === this.asked) this.offered = { ...subject, id, key };
      this.post({ type: "plan", id, plan });
    } catch (error) {
      this.post({ type: "plan", id, error: messageOf(error) });
    }
  }

  async take(action: "preview" | "apply", id: unknown, steps: unknown): Promise<void> {
    if (this.isBusy || !this.offered || id !== this.offered.id) return;
    this.isBusy = true;
    const { uri, onlyNew, key } = this.offered;
    try {
      const reply = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Archline: working out the steps" },
        () => this.server.ask("archline/steps", { uri, onlyNew, key, steps }),
      );
      await (action === "preview" ? this.show(reply) : this.apply(reply));
    } catch (error) {
      void vscode.window.showWarningMessage(withoutLinks(`Archline changed nothing: ${messageOf(error)}.`));
      void this.plan(id, { uri, onlyNew });
    } finally {
      this.isBusy = false;
    }
  }

  private async show({ preview }: StepsReply): Promise<void> {
    this.preview = preview;
    this.previewChanged.fire(PREVIEW);
    await vscode.window.showTextDocument(PREVIEW, { viewColumn: columnForFiles(), preserveFocus: true });
  }

  private async apply({ edit, doubts }: StepsReply): Promise<void> {
    if (!(await this.server.apply(edit))) throw new Error("VS Code refused the edit");
    const check = doubts && ` These lines may refer to what moved: ${doubts}.`;
    void vscode.window.showInformationMessage(withoutLinks(`Archline made the steps.${check}`));
  }
}
