import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { makePackage, REPOSITORY, scratch } from "./support.ts";

interface Manifest {
  version: string;
  main: string;
  contributes: { commands: { title: string }[] };
}

/** Unpacks the .vsix, and returns a reader of its files. */
function unpack(vsix: string): (name: string) => string {
  const folder = scratch();
  execFileSync("python3", ["-m", "zipfile", "--extract", vsix, folder]);
  return (name) => readFileSync(path.join(folder, name), "utf8");
}

const read = unpack(makePackage());
const manifest = JSON.parse(read("extension/package.json")) as Manifest;

test("the package has the version of the crate", () => {
  const command = ["metadata", "--no-deps", "--offline", "--format-version=1"];
  const metadata = execFileSync("cargo", command, { cwd: REPOSITORY, encoding: "utf8" });
  assert.equal(manifest.version, (JSON.parse(metadata) as { packages: { version: string }[] }).packages[0]?.version);
});

test("the package has its code and the licenses, and no program", () => {
  assert.match(read(`extension/${manifest.main}`), /refactor\.tfsteady\.ignore/);
  assert.match(read("extension/dist/NOTICES.txt"), /vscode-languageclient/);
  assert.match(read("extension/LICENSE.txt"), /MIT/);
  assert.throws(() => read("extension/bin/tfsteady"));
});

test("a package for one platform carries the program", () => {
  const program = path.join(scratch({ "tfsteady.exe": "the program" }), "tfsteady.exe");
  const readOther = unpack(makePackage("--target", "win32-x64", "--program", program));
  assert.equal(readOther("extension/bin/tfsteady.exe"), "the program");
  assert.match(readOther("extension.vsixmanifest"), /TargetPlatform="win32-x64"/);
  assert.throws(() => makePackage("--program", program), /both --target and --program/);
});

test("the docs name every command", () => {
  for (const page of [read("extension/readme.md"), readFileSync(path.join(REPOSITORY, "docs/editor.md"), "utf8")]) {
    for (const { title } of manifest.contributes.commands) {
      assert.ok(page.includes(`**tfsteady: ${title}**`), title);
    }
  }
});
