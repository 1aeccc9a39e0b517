// Keeps one server running.

import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import files from "./files.json";
import { chooseServer, type Launch } from "./server-choice";
import type { Requests } from "./protocol";
import { suffixesThatOthersRewrite } from "./renames";
import { coalesced } from "./coalesced";
import { messageOf, withoutLinks } from "./text";
import { hasSomethingToAnalyse } from "./workspace";

export type State = "stopped" | "starting" | "running" | "failed";

const MOST_CRASHES = 4;
const CRASH_MINUTES = 3;

/** The library would announce each step of each crash. `Server` speaks once, when it gives up. */
class QuietClient extends lsp.LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  state: State = "stopped";
  private readonly changed = new vscode.EventEmitter<void>();
  /** The state changed, or the architecture did. */
  readonly onDidChange = this.changed.event;
  private readonly closing = new AbortController();
  private readonly replace = coalesced(() => this.stop().then(() => this.start()));
  private client: QuietClient | undefined;
  private crashes: number[] = [];
  private lastWords = "";
  private silence: Promise<unknown> = Promise.resolve(); // Settles when all that the server wrote has been read.
  private discard: Launch["discard"];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly middleware: lsp.Middleware,
  ) {}

  restart(): Promise<void> {
    this.crashes = [];
    // One that hangs while it starts would hold up its replacement.
    const starting = this.state === "starting" && this.client?.serverProcess;
    if (starting) {
      this.client = undefined;
      starting.kill();
    }
    return this.replace();
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.stop();
  }

  /** Gives nothing if the server has no answer yet, or is not running. */
  async request<Method extends keyof Requests>(
    method: Method,
    parameters: Requests[Method][0],
  ): Promise<Requests[Method][1] | undefined> {
    if (this.state !== "running") return undefined;
    try {
      return (await this.ask(method, parameters)) ?? undefined;
    } catch (error) {
      this.log.warn(`${method} failed: ${messageOf(error)}`);
      return undefined;
    }
  }

  /** A failure throws an error whose message is for the user. */
  async ask<Method extends keyof Requests>(
    method: Method,
    parameters: Requests[Method][0],
  ): Promise<Requests[Method][1]> {
    return this.running().sendRequest(method, parameters);
  }

  /** As one change, which one undo takes back. */
  async apply(edit: lsp.WorkspaceEdit): Promise<boolean> {
    const converted = await this.running().protocol2CodeConverter.asWorkspaceEdit(edit);
    const overtaken = this.overtaken(edit);
    if (overtaken)
      throw new Error(
        `${vscode.workspace.asRelativePath(overtaken.uri)} has changed. Save it, and try again`,
      );
    return vscode.workspace.applyEdit(converted, { isRefactoring: true });
  }

  async sendOptions(): Promise<void> {
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, {
      settings: { archline: options() },
    });
  }

  /**
   * A document whose text is not the one that the edit was made for. VS Code itself ignores the versions.
   * An edit with none is for the text on disk, as the server is told of no document such as a page.
   */
  private overtaken(edit: lsp.WorkspaceEdit): vscode.TextDocument | undefined {
    const edited = (edit.documentChanges ?? [])
      .filter(lsp.TextDocumentEdit.is)
      .map((each) => each.textDocument);
    const versions = new Map(edited.map(({ uri, version }) => [vscode.Uri.parse(uri).toString(), version]));
    return vscode.workspace.textDocuments.find((document) => {
      const key = document.uri.toString();
      const version = versions.get(key);
      return typeof version === "number"
        ? document.version !== version
        : versions.has(key) && document.isDirty;
    });
  }

  private running(): QuietClient {
    if (this.state !== "running" || !this.client) throw new Error("the server is not running");
    return this.client;
  }

  private async start(): Promise<void> {
    if (this.closing.signal.aborted || !hasSomethingToAnalyse()) return this.enter("stopped");
    this.enter("starting");
    let executable: Launch;
    try {
      executable = await chooseServer(this.context, this.log, this.closing.signal);
    } catch (error) {
      return this.giveUp(messageOf(error));
    }
    this.log.info(`Starting ${executable.command}`);
    this.lastWords = "";
    this.discard = executable.discard;
    const client = (this.client = this.createClient(executable));
    // A server that dies while it starts can leave `start` unsettled.
    const ended = new Promise<void>((resolve) => {
      client.onDidChangeState(
        ({ newState }) => newState !== lsp.State.Starting && newState !== lsp.State.Running && resolve(),
      );
    });
    const started = client.start().then(
      () => {
        if (client !== this.client) return;
        this.enter("running");
        return this.sendOptions(); // They may have changed meanwhile.
      },
      (error) => {
        this.lastWords ||= messageOf(error);
        void this.crashed(client);
      },
    );
    await Promise.race([started, ended]);
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.debug(messageOf(error)));
  }

  private createClient(executable: lsp.Executable): QuietClient {
    const record = (input: NodeJS.ReadableStream) => {
      const lines = createInterface({ input });
      this.silence = new Promise((resolve) => lines.on("close", resolve));
      lines.on("line", (line) => {
        this.lastWords = line.trim() || this.lastWords;
        this.log.info(line);
      });
    };
    const client: QuietClient = new QuietClient("archline", "Archline", executable, {
      // By name, since a file has no language of its own until an extension gives it one.
      documentSelector: [`**/*.{${files.suffixes}}`, `**/{${files.settings},${files.manifests}}`].map(
        (pattern) => ({
          scheme: "file",
          pattern,
        }),
      ),
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      stdioOptions: { stdout: record, stderr: record },
      initializationOptions: options,
      initializationFailedHandler: () => false,
      middleware: this.middleware,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => {
          setImmediate(() => this.crashed(client)); // Once the library has cleared up.
          return { action: lsp.CloseAction.DoNotRestart, message: "The server ended.", handled: true };
        },
      },
    });
    client.onNotification("archline/didChange", () => this.changed.fire());
    client.onNotification(lsp.ShowMessageNotification.type, showMessage);
    return client;
  }

  private async crashed(client: QuietClient): Promise<void> {
    if (client !== this.client) return;
    void this.stop();
    this.crashes = [...this.crashes.filter((time) => Date.now() - time < CRASH_MINUTES * 60_000), Date.now()];
    if (this.crashes.length < MOST_CRASHES) return void this.replace();
    if (this.state === "starting") this.discard?.(); // It cannot even start, so it may be damaged.
    await Promise.race([this.silence, setTimeout(2000)]);
    if (!this.crashes.length) return; // The user restarted it meanwhile.
    this.giveUp(
      `Archline's server keeps crashing, and was not started again. ${this.lastWords.slice(0, 300)}`,
    );
  }

  private giveUp(message: string): void {
    if (this.closing.signal.aborted) return;
    this.log.error(message);
    this.enter("failed");
    void vscode.window.showErrorMessage(withoutLinks(message), "Try Again", "Show Log").then((choice) => {
      if (choice === "Try Again") void this.restart();
      if (choice === "Show Log") this.log.show();
    });
  }

  private enter(state: State): void {
    this.state = state;
    void vscode.commands.executeCommand("setContext", "archline.state", state);
    this.changed.fire();
  }
}

function options(): object {
  const settings = vscode.workspace.getConfiguration("archline");
  return {
    lenses: settings.get("lenses"),
    disable: settings.get("disable"),
    renames: settings.get("renames"),
    leaveRenames: suffixesThatOthersRewrite(),
    lists: true,
    notify: true,
  };
}

function showMessage({ type, message }: lsp.ShowMessageParams): void {
  const text = withoutLinks(message);
  if (type === lsp.MessageType.Error) void vscode.window.showErrorMessage(text);
  else if (type === lsp.MessageType.Warning) void vscode.window.showWarningMessage(text);
  else void vscode.window.showInformationMessage(text);
}
