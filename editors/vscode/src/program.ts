// Finds the tfsteady program. It knows nothing of VS Code, so that it can be tested without it.

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

export interface Places {
  /** The value of `tfsteady.path`. */
  setting: string;
  /** The value of PATH. */
  searchPath: string;
  /** The folder in which a package for one platform carries the program. */
  bundled: string;
  home: string;
  workspace: string | undefined;
  isTrusted: boolean;
}

/** The path is absolute, so that the system does not search again, as Windows does in the working directory. */
export type Search = { program: string } | { problem: string };

const SUFFIX = process.platform === "win32" ? ".exe" : "";
export const FILE_NAME = `tfsteady${SUFFIX}`;

export function findProgram(places: Places): Search {
  const setting = places.setting.trim();
  if (setting === "") {
    const program = findIn([...searchFolders(places), places.bundled], FILE_NAME);
    return program
      ? { program }
      : { problem: "The tfsteady program was not found on PATH. Install it, or set tfsteady.path to where it is." };
  }
  if (path.basename(setting) === setting) {
    const program = findIn(searchFolders(places), withSuffix(setting));
    return program ? { program } : { problem: `tfsteady.path is "${setting}", but no such program is on PATH.` };
  }
  return findByPath(setting, places);
}

/** Such as `tfsteady 1.2.3`. A program that answers anything else would leave the client waiting for ever. */
export async function versionOf(program: string): Promise<string> {
  const { stdout } = await promisify(execFile)(program, ["--version"], { timeout: 30_000 });
  if (!stdout.startsWith("tfsteady ")) {
    throw new Error("It is not tfsteady. Check the setting tfsteady.path.");
  }
  return stdout.trim();
}

function findByPath(setting: string, places: Places): Search {
  let program = withSuffix(/^~[/\\]/.test(setting) ? path.join(places.home, setting.slice(2)) : setting);
  if (!path.isAbsolute(program)) {
    // Even the user's own setting would then name a file that the workspace supplies.
    if (!places.isTrusted || places.workspace === undefined) {
      return { problem: `tfsteady.path is the relative path "${setting}", which needs a trusted workspace folder.` };
    }
    program = path.resolve(places.workspace, program);
  }
  return isProgram(program) ? { program } : { problem: `tfsteady.path names ${program}, which is not a program.` };
}

/** A relative entry of PATH, such as `.`, could lead into the workspace. */
function searchFolders(places: Places): string[] {
  return places.searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

function findIn(folders: string[], name: string): string | undefined {
  return folders.map((folder) => path.join(folder, name)).find(isProgram);
}

function withSuffix(name: string): string {
  return name.toLowerCase().endsWith(SUFFIX) ? name : name + SUFFIX;
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
