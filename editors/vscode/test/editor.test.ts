// The packaged extension and the built tfsteady, in a real editor. scripts/test-vscode runs these.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test, type TestContext } from "node:test";

import { Editor, install, type Setup, which } from "./editor.ts";
import { makePackage, REPOSITORY, scratch } from "./support.ts";

const TFSTEADY = process.env.TFSTEADY ?? path.join(REPOSITORY, "target/debug/tfsteady");
const VM = 'resource "vsphere_virtual_machine" "vm" {\n  name = "web 🚀"\n}\n';
const SERVICE = `resource "aws_ecs_service" "api" {
  desired_count = var.tasks

  lifecycle {
    # The autoscaler owns it.
    ignore_changes = [desired_count]
  }
}

variable "tasks" {}
`;
/** A shell would split this name, and run a part of it. */
const ODD_NAME = "it's $(touch expanded) & `touch expanded`";

const extensions = install(makePackage());

function open(context: TestContext, workspace: string, more: Partial<Setup> = {}): Promise<Editor> {
  return Editor.open(context, { extensions, workspace, file: "main.tf", programs: [TFSTEADY], ...more });
}

/** What the command line makes of the text. */
function after(command: string[], text: string, file = "main.tf"): string {
  const folder = scratch({ [file]: text });
  execFileSync(TFSTEADY, command, { cwd: folder });
  const result = readFileSync(path.join(folder, file), "utf8");
  assert.notEqual(result, text);
  return result;
}

function commit(folder: string): void {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  for (const step of [["init"], ["add", "--all"], ["commit", "--message=Change"]]) {
    execFileSync("git", [...author, ...step], { cwd: folder, env: { PATH: process.env.PATH }, stdio: "pipe" });
  }
}

/** The first JSON block under a heading of docs/editor.md. */
function settingsInDocs(heading: string): object {
  const section = readFileSync(path.join(REPOSITORY, "docs/editor.md"), "utf8").split(`# ${heading}\n`)[1];
  return JSON.parse(/```json\n(.*?)```/s.exec(section ?? "")?.[1] ?? "") as object;
}

test("a warning has a hover, and its quick fix is the edit that fix makes", async (context) => {
  const text = VM.replaceAll("\n", "\r\n");
  const editor = await open(context, scratch({ "main.tf": text }, "größe #1"));
  await editor.seesWarnings(1);
  await editor.moveTo(1, 15);
  await editor.run("Show or Focus Hover");
  await editor.page.locator(".monaco-hover", { hasText: "restarts the VM" }).waitFor();
  await editor.page.keyboard.press("Escape");

  await editor.page.keyboard.press("Control+.");
  await editor.page.locator(".action-widget .monaco-list-row.focused", { hasText: "ept_rvi_mode" }).waitFor();
  await editor.page.keyboard.press("Enter");
  await editor.seesWarnings(0);
  await editor.save();
  await editor.waitsForFile("main.tf", after(["fix"], text));
});

test("an ignored argument has a hint, and a hover that says why", async (context) => {
  const editor = await open(context, scratch({ "main.tf": SERVICE }));
  await editor.seesHint("var.tasks", "ignored");
  await editor.moveTo(2, 5);
  await editor.run("Show or Focus Hover");
  await editor.page.locator(".monaco-hover", { hasText: "The autoscaler owns it." }).waitFor();
});

for (const [file, text, code] of [
  ["prod.tfvars", "\ntasks = 1\n", SERVICE],
  ["sizes.yaml", "\ntasks:  1\n", SERVICE.replace("var.tasks", 'yamldecode(file("sizes.yaml")).tasks')],
] as const) {
  test(`an ignored edit in ${file} is a warning until it is committed`, async (context) => {
    const workspace = scratch({ "main.tf": code, [file]: text });
    commit(workspace);
    const editor = await open(context, workspace, { file });
    await editor.moveTo(2, 10);
    await editor.page.keyboard.type("0");
    await editor.seesWarnings(1);
    await editor.save();
    await editor.waitsForFile(file, text.replace("1", "10"));
    commit(workspace);
    await editor.seesWarnings(0);
  });
}

test("the setting in the docs fixes a Terragrunt unit on save", async (context) => {
  const unit = 'terraform {\n  source = "tfr:///Terraform-VMWare-Modules/vm/vsphere?version=3.8.0"\n}\n';
  const settings = settingsInDocs("Fix on save");
  const editor = await open(context, scratch({ "terragrunt.hcl": unit }), { file: "terragrunt.hcl", settings });
  await editor.seesWarnings(1);
  await editor.save();
  await editor.waitsForFile("terragrunt.hcl", after(["fix"], unit, "terragrunt.hcl"));
});

test("it runs beside a file's own language server, and follows changes on disk", async (context) => {
  // VS Code's JSON server warns about each of the two keys, and tfsteady about the resource.
  const json =
    '{ "locals": {}, "locals": {}, "resource": { "vsphere_virtual_machine": { "vm": { "name": "web" } } } }\n';
  const workspace = scratch({ "main.tf.json": json });
  const editor = await open(context, workspace, { file: "main.tf.json" });
  await editor.seesWarnings(3);
  writeFileSync(path.join(workspace, ".tfsteady.hcl"), 'disable = ["vsphere-cpu-virtualization"]\n');
  await editor.seesWarnings(2);
});

test("the attribute under the cursor is ignored", async (context) => {
  const text = 'resource "aws_vpc" "main" {\n  tags = {\n    Owner = "ops"\n  }\n}\n\n# The end.\n';
  const editor = await open(context, scratch({ "main.tf": text }));
  await editor.moveTo(7, 4);
  await editor.run("tfsteady: Ignore Changes to the Attribute Under the Cursor");
  await editor.seesMessage("nothing to ignore here");

  await editor.moveTo(3, 7);
  await editor.run("tfsteady: Ignore Changes to the Attribute Under the Cursor");
  await editor.accept('Ignore changes to tags["Owner"]');
  await editor.seesCode("ignore_changes");
  await editor.save();
  await editor.waitsForFile("main.tf", after(["add", "--resource=aws_vpc.main", '--ignore=tags["Owner"]'], text));
});

test("fixing the workspace saves first, and its name stays text", async (context) => {
  const workspace = scratch({ "main.tf": VM, "other/main.tf": VM }, ODD_NAME);
  const editor = await open(context, workspace);
  await editor.seesWarnings(1);
  await editor.page.keyboard.type("\n");
  await editor.run("tfsteady: Fix the Workspace");
  await editor.seesInTerminal("2 fixed in 2 files");
  assert.equal(editor.read("main.tf"), after(["fix"], `\n${VM}`));
  assert.equal(editor.read("other/main.tf"), after(["fix"], VM));
  await editor.seesWarnings(0);
});

test("each folder of a workspace is fixed", async (context) => {
  const folders = JSON.stringify({ folders: [{ path: "a/infra" }, { path: "b/infra" }] });
  const workspace = scratch({ "a/infra/main.tf": VM, "b/infra/vm.tf": VM, "all.code-workspace": folders });
  const editor = await open(context, workspace, { workspaceFile: "all.code-workspace" });
  await editor.seesWarnings(1);
  await editor.run("tfsteady: Fix the Workspace");
  await editor.waitsForFile("a/infra/main.tf", after(["fix"], VM));
  await editor.waitsForFile("b/infra/vm.tf", after(["fix"], VM));
});

test("a folder whose name VS Code would expand is refused", async (context) => {
  const editor = await open(context, scratch({ "main.tf": VM }, "${env:HOME}"));
  await editor.seesWarnings(1);
  await editor.run("tfsteady: Fix the Workspace");
  await editor.seesMessage("for a variable");
  assert.equal(editor.read("main.tf"), VM);
});

test("settle plans the file's folder, and asks in the terminal", async (context) => {
  const file = `${ODD_NAME}/main.tf`;
  const workspace = scratch({ [file]: 'resource "terraform_data" "release" {\n  input = timestamp()\n}\n' });
  const terraform = { cwd: path.join(workspace, ODD_NAME), env: { HOME: scratch(), CHECKPOINT_DISABLE: "1" } };
  execFileSync(which("terraform"), ["init"], terraform);
  execFileSync(which("terraform"), ["apply", "-auto-approve"], terraform);

  const editor = await open(context, workspace, { programs: [TFSTEADY, which("terraform")] });
  await editor.run("tfsteady: Settle the Plan of This Folder");
  await editor.seesInTerminal("Ignore input?");
  await editor.page.keyboard.type("y");
  await editor.seesInTerminal("The last plan changes nothing.");
  assert.match(editor.read(file), /ignore_changes = \[input\]/);
});

test("a missing program is reported, and found once it is installed", async (context) => {
  const program = path.join(scratch(), "tfsteady");
  const editor = await open(context, scratch({ "main.tf": VM }), { programs: [program] });
  const message = await editor.seesMessage("The tfsteady program was not found on PATH");
  copyFileSync(TFSTEADY, program);
  await message.getByRole("button", { name: "Try Again" }).click();
  await editor.seesWarnings(1);
});

test("another program is reported, and a corrected setting takes effect", async (context) => {
  const workspace = scratch({
    "main.tf": VM,
    "bin/other": "#!/bin/sh\necho Terraform v1.15.0\n",
    ".vscode/settings.json": '{ "tfsteady.path": "bin/other" }',
  });
  const editor = await open(context, workspace, { programs: [] });
  await editor.seesMessage("It is not tfsteady");
  writeFileSync(path.join(workspace, ".vscode/settings.json"), JSON.stringify({ "tfsteady.path": TFSTEADY }));
  await editor.seesWarnings(1);
});

test("a package for one platform needs no other program", async (context) => {
  const own = install(makePackage("--target", `${process.platform}-${process.arch}`, "--program", TFSTEADY));
  const editor = await open(context, scratch({ "main.tf": VM }), { extensions: own, programs: [] });
  await editor.seesWarnings(1);
});

test("a workspace chooses the program only once it is trusted", async (context) => {
  const workspace = scratch({
    "main.tf": VM,
    "bin/tfsteady": `#!/bin/sh\ntouch "$0.ran"\nexec "${TFSTEADY}" "$@"\n`,
    ".vscode/settings.json": "",
  });
  const program = path.join(workspace, "bin/tfsteady");
  writeFileSync(path.join(workspace, ".vscode/settings.json"), JSON.stringify({ "tfsteady.path": program }));
  const editor = await open(context, workspace, { isTrusted: false });
  await editor.seesWarnings(1);
  await editor.run("tfsteady: Settle the Plan of This Folder");
  await editor.seesMessage("Trust this workspace to run tfsteady settle");
  assert.ok(!existsSync(`${program}.ran`));

  await editor.run("Workspaces: Manage Workspace Trust");
  await editor.page.getByRole("button", { name: "Trust", exact: true }).click();
  await editor.waitsUntil(() => existsSync(`${program}.ran`));
  assert.ok(existsSync(`${program}.ran`));
});
