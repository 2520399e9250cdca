// Starts and stops `tfsteady lsp`, which supplies the diagnostics, the code actions, the hints and the hover.

import { homedir } from "node:os";

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { findProgram, versionOf } from "./program.ts";

// By name and not by language, since each Terraform extension names its languages differently. After the
// code come the usual files that values are read from, in which an edit may be ignored.
const FILES = "**/*.{tf,tofu,tfvars,hcl,json,yaml,yml,tftpl,tpl,tmpl,sh,ps1}";

export class Server {
  readonly #bundled: string;
  readonly #log = vscode.window.createOutputChannel("tfsteady", { log: true });
  #client: LanguageClient | undefined;
  #lastRestart = Promise.resolve();

  constructor(context: vscode.ExtensionContext) {
    this.#bundled = context.asAbsolutePath("bin");
    context.subscriptions.push(this.#log);
  }

  /** Tells the user if there is none. */
  program(): string | undefined {
    const search = findProgram({
      // package.json restricts this setting, so VS Code leaves out the value of an untrusted workspace.
      setting: vscode.workspace.getConfiguration("tfsteady").get<string | null>("path") ?? "",
      searchPath: process.env.PATH ?? "",
      bundled: this.#bundled,
      home: homedir(),
      workspace: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
      isTrusted: vscode.workspace.isTrusted,
    });
    if ("problem" in search) {
      void this.#complain(search.problem);
      return undefined;
    }
    return search.program;
  }

  /** Restarts take turns, since one change of trust or of the settings can ask for several. */
  restart(): Promise<void> {
    this.#lastRestart = this.#lastRestart.then(async () => {
      await this.stop();
      await this.#start();
    });
    return this.#lastRestart;
  }

  /** Starts the server if it is not running, and says whether it runs now. */
  async ensureRunning(): Promise<boolean> {
    await this.#lastRestart;
    if (!this.#client?.isRunning()) {
      await this.restart();
    }
    return this.#client?.isRunning() ?? false;
  }

  async stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    try {
      await client?.dispose();
    } catch (error) {
      // A server that has crashed cannot be shut down, which must not keep the next from starting.
      this.#log.warn(`The server did not shut down: ${String(error)}`);
    }
  }

  async #start(): Promise<void> {
    const program = this.program();
    if (program === undefined) {
      return;
    }
    const options = {
      documentSelector: [{ scheme: "file", pattern: FILES }],
      outputChannel: this.#log,
      // Without trust the server runs no git, which a repository's settings can make run any program.
      initializationOptions: { trusted: vscode.workspace.isTrusted },
    };
    try {
      this.#log.info(`Starting ${await versionOf(program)} from ${program}`);
      this.#client = new LanguageClient("tfsteady", "tfsteady", { command: program, args: ["lsp"] }, options);
      await this.#client.start();
    } catch (error) {
      void this.#complain(`${program} did not start. ${error instanceof Error ? error.message : String(error)}`);
    }
  }

  async #complain(problem: string): Promise<void> {
    this.#log.error(problem);
    const choice = await vscode.window.showErrorMessage(problem, "Open the Setting", "Try Again");
    if (choice === "Open the Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "tfsteady.path");
    } else if (choice === "Try Again") {
      await this.restart();
    }
  }
}
