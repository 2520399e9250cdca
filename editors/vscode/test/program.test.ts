import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { findProgram, type Places } from "../src/program.ts";
import { scratch } from "./support.ts";

const PROGRAM = "#!/bin/sh\n";
const root = scratch({
  "on path/tfsteady": PROGRAM,
  "on path/tfsteady-next": PROGRAM,
  "bundled/tfsteady": PROGRAM,
  "home/bin/tfsteady": PROGRAM,
  "workspace/bin/tfsteady": PROGRAM,
  "text/tfsteady": "not a program",
  "folder/tfsteady/file": "",
});
const at = (name: string) => path.join(root, name);

/** The program's path from the scratch folder, or the problem. */
function find(changes: Partial<Places>): string {
  const search = findProgram({
    setting: "",
    searchPath: ["missing", "text", "folder", "on path"].map(at).join(path.delimiter),
    bundled: at("bundled"),
    home: at("home"),
    workspace: at("workspace"),
    isTrusted: true,
    ...changes,
  });
  return "program" in search ? path.relative(root, search.program) : search.problem;
}

test("PATH comes before the extension's own copy", () => {
  assert.equal(find({}), "on path/tfsteady");
  assert.equal(find({ searchPath: "" }), "bundled/tfsteady");
  assert.match(find({ searchPath: "", bundled: at("missing") }), /not found on PATH.*tfsteady\.path/);
});

test("the setting can be a name, or a path from the root, the home folder or the workspace", () => {
  assert.equal(find({ setting: "tfsteady-next" }), "on path/tfsteady-next");
  assert.equal(find({ setting: at("home/bin/tfsteady") }), "home/bin/tfsteady");
  assert.equal(find({ setting: "~/bin/tfsteady" }), "home/bin/tfsteady");
  assert.equal(find({ setting: "bin/tfsteady" }), "workspace/bin/tfsteady");
});

test("a wrong setting is reported, and no other program takes its place", () => {
  assert.match(find({ setting: "tfstedy" }), /"tfstedy", but no such program/);
  for (const name of ["missing/tfsteady", "text/tfsteady", "folder/tfsteady"]) {
    assert.equal(find({ setting: at(name) }), `tfsteady.path names ${at(name)}, which is not a program.`);
  }
});

test("a relative setting needs a trusted workspace", () => {
  assert.match(find({ setting: "bin/tfsteady", isTrusted: false }), /needs a trusted workspace/);
  assert.match(find({ setting: "bin/tfsteady", workspace: undefined }), /needs a trusted workspace/);
  assert.equal(find({ setting: "~/bin/tfsteady", isTrusted: false }), "home/bin/tfsteady");
});

test("relative entries of PATH are passed over", () => {
  process.chdir(at("workspace/bin"));
  assert.equal(find({ searchPath: ["", ".", "../bin"].join(path.delimiter) }), "bundled/tfsteady");
});
