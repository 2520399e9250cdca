// The entry point: it connects the commands, the setting and the workspace's trust to the server.

import * as vscode from "vscode";

import { fixWorkspace, ignoreUnderCursor, settle } from "./commands.ts";
import { Server } from "./server.ts";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context);
  running = server;
  context.subscriptions.push(
    vscode.commands.registerCommand("tfsteady.ignore", () => ignoreUnderCursor(server)),
    vscode.commands.registerCommand("tfsteady.fixWorkspace", () => fixWorkspace(server)),
    vscode.commands.registerCommand("tfsteady.settle", () => settle(server)),
    vscode.commands.registerCommand("tfsteady.restart", () => server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("tfsteady.path")) {
        await server.restart();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
