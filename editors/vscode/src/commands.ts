// The commands of the palette. tfsteady decides every edit, and these only ask for it.

import path from "node:path";

import * as vscode from "vscode";

import type { Server } from "./server.ts";

const IGNORE_KIND = "refactor.tfsteady.ignore";

export async function ignoreUnderCursor(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!(await server.ensureRunning())) {
    return;
  }
  const actions = editor ? await ignoreActions(editor) : [];
  if (actions.length === 0) {
    void vscode.window.showInformationMessage(
      "tfsteady has nothing to ignore here. Put the cursor on an argument, a nested block or a map key of a resource. It must not be ignored already.",
    );
    return;
  }
  const choices = actions.map((action) => ({ label: action.title, edit: action.edit }));
  const choice = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices);
  if (choice?.edit && !(await vscode.workspace.applyEdit(choice.edit))) {
    void vscode.window.showErrorMessage("The file could not be edited. Check that it is writable, and try again.");
  }
}

function ignoreActions(editor: vscode.TextEditor): Thenable<vscode.CodeAction[]> {
  const cursor = new vscode.Range(editor.selection.active, editor.selection.active);
  return vscode.commands.executeCommand("vscode.executeCodeActionProvider", editor.document.uri, cursor, IGNORE_KIND);
}

export async function fixWorkspace(server: Server): Promise<void> {
  const folders = vscode.workspace.workspaceFolders?.filter((folder) => folder.uri.scheme === "file") ?? [];
  if (folders.length === 0) {
    void vscode.window.showInformationMessage("Open a folder for tfsteady to fix.");
    return;
  }
  const directories = folders.map((folder) => folder.uri.fsPath);
  await runInTerminals(server, "fix", directories);
}

export async function settle(server: Server): Promise<void> {
  const file = vscode.window.activeTextEditor?.document.uri;
  const directory = file?.scheme === "file" ? path.dirname(file.fsPath) : await askForDirectory();
  if (directory !== undefined) {
    await runInTerminals(server, "settle", [directory]);
  }
}

async function askForDirectory(): Promise<string | undefined> {
  const title = "The root module or Terragrunt unit to plan";
  const picked = await vscode.window.showOpenDialog({ title, canSelectFiles: false, canSelectFolders: true });
  return picked?.[0]?.fsPath;
}

async function runInTerminals(server: Server, command: "fix" | "settle", directories: string[]): Promise<void> {
  // A plan runs the workspace's providers and hooks, and VS Code starts no task without trust anyway.
  if (!vscode.workspace.isTrusted) {
    void vscode.window.showErrorMessage(`Trust this workspace to run tfsteady ${command} in it.`);
    return;
  }
  const program = server.program();
  if (program === undefined) {
    return;
  }
  // VS Code expands its variables in a task, even `${command:…}`, and has no way to escape them.
  const expandable = [program, ...directories].find((text) => text.includes("${"));
  if (expandable !== undefined) {
    void vscode.window.showErrorMessage(
      `VS Code would take a part of ${expandable} for a variable. Run tfsteady ${command} in a terminal yourself.`,
    );
    return;
  }
  // tfsteady reads and writes the files on disk.
  if (!(await vscode.workspace.saveAll())) {
    void vscode.window.showErrorMessage(`Save your files before you run tfsteady ${command}.`);
    return;
  }
  for (const directory of directories) {
    await vscode.tasks.executeTask(task(program, command, directory));
  }
}

/** A task's terminal can ask questions, and keeps the report after the program ends. No shell takes part. */
function task(program: string, command: string, directory: string): vscode.Task {
  const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(directory)) ?? vscode.TaskScope.Workspace;
  const execution = new vscode.ProcessExecution(program, [command], { cwd: directory });
  // The directory is in the definition since VS Code runs only one task with the same definition at a time.
  const definition = { type: "tfsteady", command, directory };
  const result = new vscode.Task(
    definition,
    scope,
    `${command} ${path.basename(directory)}`,
    "tfsteady",
    execution,
    [],
  );
  result.presentationOptions = { focus: true, clear: true, panel: vscode.TaskPanelKind.Dedicated };
  return result;
}
