// A real VS Code for one test: code-server on loopback, in a headless Chromium, used through the keyboard.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium, type Locator, type Page } from "playwright-core";

import { scratch } from "./support.ts";

const PATIENCE_MS = 90_000;

const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  // Or the terminal is a picture, whose text cannot be read.
  "terminal.integrated.gpuAcceleration": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export interface Setup {
  /** The folder of installed extensions. */
  extensions: string;
  workspace: string;
  /** A `.code-workspace` file in it, to open in its place. */
  workspaceFile?: string;
  /** The file to open, from the workspace. */
  file: string;
  /** The programs that are on PATH, besides those of the system. */
  programs: string[];
  settings?: object;
  isTrusted?: boolean;
}

export function which(name: string): string {
  try {
    return execFileSync("sh", ["-c", 'command -v "$1"', "sh", name], { encoding: "utf8" }).trim();
  } catch {
    throw new Error(`${name} is not on PATH. scripts/test-vscode says what the tests need.`);
  }
}

/** Installs the .vsix as a user would, and returns the folder of extensions. */
export function install(vsix: string): string {
  const home = scratch();
  const extensions = path.join(home, "extensions");
  execFileSync(which("code-server"), ["--extensions-dir", extensions, "--install-extension", vsix], {
    env: environment(home, []),
  });
  return extensions;
}

function environment(home: string, programs: string[]): NodeJS.ProcessEnv {
  const folders = [...programs, process.execPath].map((program) => path.dirname(program));
  return {
    HOME: home,
    PATH: [...folders, "/usr/bin", "/bin"].join(path.delimiter),
    // Keeps VS Code from taking PATH from a login shell.
    VSCODE_CLI: "1",
    // Neither the marketplace nor Terraform's update service is asked.
    EXTENSIONS_GALLERY: "{}",
    CHECKPOINT_DISABLE: "1",
  };
}

/** Returns the address. */
async function serve(context: TestContext, setup: Setup): Promise<string> {
  const home = scratch({ "data/User/settings.json": JSON.stringify({ ...QUIET_SETTINGS, ...setup.settings }) });
  const flags = [
    ...["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"],
    ...[`--user-data-dir=${home}/data`, `--extensions-dir=${setup.extensions}`],
    ...(setup.isTrusted === false ? [] : ["--disable-workspace-trust"]),
  ];
  // In a process group of its own, so that the extension host and the language server end with it.
  const server = spawn(which("code-server"), flags, {
    env: environment(home, setup.programs),
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const { pid } = server;
  assert.ok(pid, "code-server did not start");
  const ended = once(server, "exit");
  context.after(async () => {
    process.kill(-pid, "SIGKILL");
    await ended;
  });
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      server.stdout.resume();
      return address;
    }
  }
  throw new Error("code-server ended before it listened.");
}

export class Editor {
  readonly page: Page;
  readonly #workspace: string;

  private constructor(page: Page, workspace: string) {
    this.page = page;
    this.#workspace = workspace;
  }

  static async open(context: TestContext, setup: Setup): Promise<Editor> {
    const browser = await chromium.launch({
      executablePath: which("chromium"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"],
    });
    context.after(() => browser.close());
    const address = await serve(context, setup);
    const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
    page.setDefaultTimeout(PATIENCE_MS);
    const [kind, name] = setup.workspaceFile ? ["workspace", setup.workspaceFile] : ["folder", ""];
    await page.goto(`${address}?${kind}=${encodeURIComponent(path.join(setup.workspace, name))}`);
    await page.locator(".explorer-item").first().waitFor();
    const editor = new Editor(page, setup.workspace);
    await editor.#pick(setup.file, path.basename(setup.file));
    await page.locator(".editor-instance .view-line").first().waitFor();
    return editor;
  }

  /** Types into Quick Open, and takes the first row once it has that text. */
  async #pick(typed: string, row: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.accept(row);
  }

  /** Takes the first row of the list that is open, once it has that text. */
  async accept(row: string): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: row }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  async run(command: string): Promise<void> {
    await this.#pick(`>${command}`, command);
  }

  async moveTo(line: number, column: number): Promise<void> {
    await this.#pick(`:${String(line)}:${String(column)}`, String(line));
  }

  async save(): Promise<void> {
    await this.page.keyboard.press("Control+s");
  }

  async seesWarnings(count: number): Promise<void> {
    const label = count === 0 ? "No Problems" : `Warnings: ${String(count)}`;
    await this.page.locator(`[id="status.problems"][aria-label*="${label}"]`).waitFor();
  }

  async seesCode(text: string): Promise<void> {
    await this.page.locator(".editor-instance .view-lines", { hasText: text }).waitFor();
  }

  async seesHint(code: string, hint: string): Promise<void> {
    await this.page.locator(".editor-instance .view-line", { hasText: code }).getByText(hint).waitFor();
  }

  async seesInTerminal(text: string): Promise<void> {
    await this.page.locator(".xterm-rows", { hasText: text }).first().waitFor();
  }

  async seesMessage(text: string): Promise<Locator> {
    const message = this.page.locator(".notification-toast", { hasText: text }).first();
    await message.waitFor();
    return message;
  }

  read(file: string): string {
    return readFileSync(path.join(this.#workspace, file), "utf8");
  }

  /** Gives up in silence, so that the assertion that follows can say what is wrong. */
  async waitsUntil(isDone: () => boolean): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    while (!isDone() && Date.now() < deadline) {
      await sleep(100);
    }
  }

  async waitsForFile(file: string, text: string): Promise<void> {
    await this.waitsUntil(() => this.read(file) === text);
    assert.equal(this.read(file), text);
  }
}
