// Scratch folders, and the packaging script as a function.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

export const EXTENSION = path.dirname(import.meta.dirname);
export const REPOSITORY = path.join(EXTENSION, "../..");

const scratchRoot = realpathSync(mkdtempSync(path.join(tmpdir(), "tfsteady-test-")));
process.on("exit", () => {
  rmSync(scratchRoot, { recursive: true, force: true, maxRetries: 3 });
});

/** A new folder with these files. Those that begin with `#!` are programs. */
export function scratch(files: Record<string, string> = {}, name = "scratch"): string {
  const root = path.join(mkdtempSync(scratchRoot + path.sep), name);
  mkdirSync(root);
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  return root;
}

/** Returns the path of the .vsix. */
export function makePackage(...flags: string[]): string {
  const command = [path.join(EXTENSION, "scripts/package.ts"), "--out", scratch(), ...flags];
  const output = execFileSync(process.execPath, command, { encoding: "utf8", stdio: "pipe" });
  return output.trimEnd().replace(/^.*\n/s, "");
}
