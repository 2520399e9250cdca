//! `settle` on a folder of roots and units, with a script in the place of Terraform and Terragrunt.
#![cfg(unix)]

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rexpect::session::{PtySession, spawn_command};
use serde_json::{Value, json};
use support::plans::{plan, record, reverting};
use support::{Scratch, TFSTEADY, lines_of};

const BACKEND: &str = "terraform {\n  backend \"local\" {}\n}\n";
const DISK: &str = "resource \"aws_ebs_volume\" \"this\" {\n  size = 25\n}\n";
const CALL: &str = "module \"m\" {\n  source = \"../../modules/m\"\n}\n";
const IN_MODULE: &str = "module.m.aws_ebs_volume.this";

/// The script logs each `plan` and `init` with its root's name. A plan is that root's `noisy.json`, until the code
/// has the real size or an entry. `before_plan` and `before_init` are shell commands, in which `$top` is the project.
fn project(before_plan: &str, before_init: &str) -> Scratch {
    let mut scratch = Scratch::with(&[(".tfsteady.hcl", ""), ("temporary/.keep", ""), ("log", "")]);
    let script = format!(
        r#"#!/bin/sh
top=$(dirname "$0") name=$(basename "$PWD")
is_edited() {{ grep -qs -e ignore_changes -e 'size = 100' main.tf || {{ grep -qs modules/m main.tf && grep -qs ignore_changes "$top/modules/m/main.tf"; }}; }}
case $1 in
plan)
  echo "plan $name" >>"$top/log"
  for each; do case $each in -out=*) out=${{each#-out=}};; esac; done
  {before_plan}
  if [ -e noisy.json ] && ! is_edited; then cp noisy.json "$out"; else cp "$top/quiet.json" "$out"; fi;;
init)
  echo "init $name" >>"$top/log"
  echo "$@" >init-arguments
  {before_init}
  mkdir -p .terraform;;
stack) echo "generate $name" >>"$top/log"; mkdir -p .terragrunt-stack/app; cp ../../units/app/* .terragrunt-stack/app;;
show) for last; do :; done; cat "$last";;
*) exit 1;;
esac
"#
    );
    for name in ["terraform", "terragrunt"] {
        scratch.write(name, &script);
        fs::set_permissions(scratch.root.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    scratch.write("quiet.json", plan(&[]).to_string());
    let (top, path) = (scratch.root.display().to_string(), std::env::var("PATH").unwrap());
    let variables =
        [("PATH", format!("{top}:{path}")), ("TMPDIR", format!("{top}/temporary")), ("NO_COLOR", "1".to_owned())];
    scratch.env.extend(variables.map(|(name, value)| (name.to_owned(), value)));
    scratch
}

fn resized(address: &str, size: u32) -> String {
    reverting(address, json!({ "size": size }), json!({ "size": 25 })).to_string()
}

/// Each has a disk of its own, which really has 100 GB.
fn add_roots(scratch: &Scratch, names: &[&str]) {
    for name in names {
        scratch.write(&format!("live/{name}/main.tf"), format!("{BACKEND}{DISK}"));
        scratch.write(&format!("live/{name}/noisy.json"), resized("aws_ebs_volume.this", 100));
    }
}

/// The same, with the disk in a module that they share.
fn add_callers(scratch: &Scratch, names: &[&str]) {
    scratch.write("modules/m/main.tf", DISK);
    for name in names {
        scratch.write(&format!("live/{name}/main.tf"), format!("{BACKEND}{CALL}"));
        scratch.write(&format!("live/{name}/noisy.json"), resized(IN_MODULE, 100));
    }
}

fn log(scratch: &Scratch) -> Vec<String> {
    scratch.read("log").lines().map(str::to_owned).collect()
}

fn sorted_log(scratch: &Scratch) -> Vec<String> {
    let mut lines = log(scratch);
    lines.sort();
    lines
}

fn has_entry(scratch: &Scratch, directory: &str) -> bool {
    scratch.read(&format!("{directory}/main.tf")).contains("ignore_changes")
}

fn command_under(report: &Value, root: &str, key: &str) -> String {
    let change = report["changes"].as_array().unwrap().iter().find(|change| change["root"] == root).unwrap();
    change["attributes"][0][key].as_str().unwrap().to_owned()
}

fn run_printed(scratch: &Scratch, command: &str) -> support::Run {
    scratch.run("sh", &["-c", &command.replacen("tfsteady", "\"$0\"", 1), TFSTEADY])
}

fn on_a_terminal(scratch: &Scratch) -> PtySession {
    let mut command = scratch.command(TFSTEADY, &["settle", "live"]);
    command.env("TERM", "xterm");
    spawn_command(command, Some(60_000)).unwrap()
}

fn answer(session: &mut PtySession, letter: &str) -> String {
    let shown = session.exp_string("/R] ").unwrap();
    session.send_line(letter).unwrap();
    shown
}

#[test]
fn every_root_is_planned_and_only_those_that_an_edit_reaches_are_planned_again() {
    let scratch = project("", "");
    add_roots(&scratch, &["own", "calm"]);
    add_callers(&scratch, &["dev", "prod"]);
    fs::remove_file(scratch.root.join("live/calm/noisy.json")).unwrap();
    scratch.write("live/library/main.tf", DISK);
    scratch.write("live/stateful/main.tf", DISK);
    scratch.write("live/stateful/terraform.tfstate", "{}");
    scratch.write("live/left-out/main.tf", BACKEND);
    scratch.write("elsewhere/main.tf", BACKEND);

    let run = scratch.tfsteady(&["settle", "live", "--accept", "*", "--exclude", "live/left-out", "--strict"]);
    run.ends_with(0).says("Running terraform plan in live/calm\n").says("The last plans change nothing.");
    let planned = ["calm", "dev", "dev", "own", "own", "prod", "prod", "stateful"];
    assert_eq!(sorted_log(&scratch), planned.map(|name| format!("plan {name}")));
    assert!(has_entry(&scratch, "live/own") && has_entry(&scratch, "modules/m"));
    assert_eq!(fs::read_dir(scratch.root.join("temporary")).unwrap().count(), 1);
}

#[test]
fn a_root_is_planned_alone_and_a_file_that_units_include_is_not_planned() {
    let scratch = project("", "");
    add_roots(&scratch, &["outer", "outer/inner"]);
    scratch.tfsteady(&["settle", "live/outer"]).ends_with(1).says("--accept aws_ebs_volume.this");
    assert_eq!(log(&scratch), ["plan outer"]);

    let scratch = project("", "");
    scratch.write("live/terragrunt.hcl", "inputs = {}\n");
    scratch.write("live/a/terragrunt.hcl", "include {\n  path = find_in_parent_folders()\n}\n");
    scratch.write("live/a/main.tf", DISK);
    scratch.tfsteady(&["settle", "live"]).ends_with(0);
    assert_eq!(log(&scratch), ["init a", "plan a"]);
}

#[test]
fn a_folder_without_roots_and_one_data_directory_for_all_are_errors() {
    let mut scratch = project("", "");
    scratch.write("modules/m/main.tf", DISK);
    scratch.tfsteady(&["settle", "modules"]).ends_with(2).says("holds no root module");
    add_roots(&scratch, &["a", "b"]);
    scratch.tfsteady(&["settle", "live", "--jobs", "0"]).ends_with(2).says("--jobs");
    scratch.env.insert("TF_DATA_DIR".to_owned(), scratch.root.join("data").display().to_string());
    scratch.tfsteady(&["settle", "live"]).ends_with(2).says("TF_DATA_DIR");
    assert!(log(&scratch).is_empty());
}

#[test]
fn as_many_roots_run_at_once_as_jobs_says() {
    // No plan ends until three have begun. Each notes how many run beside it.
    let meet = r#"mkdir -p "$top/running/$name"; ls "$top/running" | wc -l >>"$top/counts"
      until [ "$(wc -l <"$top/counts")" -ge 3 ]; do sleep 0.02; done; rmdir "$top/running/$name""#;
    let scratch = project(meet, "");
    add_roots(&scratch, &["a", "b", "c", "d", "e", "f", "g"]);
    scratch.tfsteady(&["settle", "live", "--jobs", "3"]).ends_with(1).says("tfsteady settle --jobs 3 --accept");
    assert_eq!(scratch.read("counts").lines().map(str::trim).max(), Some("3"));
}

#[test]
fn a_root_that_fails_or_cannot_be_read_is_named_and_the_others_go_on() {
    let scratch = project("case $name in bad*) echo 'Error: No credentials' >&2; exit 1;; esac", "");
    add_roots(&scratch, &["bad", "good"]);
    scratch.write("live/bad-root/main.tf", "resource {{");
    scratch.write("live/bad-unit/terragrunt.hcl", "inputs = {{");
    let report = scratch.report(&["settle", "live", "--adopt", "*"], 2);
    let errors = lines_of(&report["errors"], &["message"]).join("\n");
    for root in ["bad", "bad-root", "bad-unit"] {
        assert!(errors.contains(&format!("live/{root} cannot be planned: ")), "{errors}");
    }
    assert_eq!(lines_of(&report["findings"], &["status", "file"]), ["fixed live/good/main.tf"]);
    assert_eq!(report["settled"], false);
}

#[test]
fn a_unit_that_terragrunt_passes_over_is_not_examined() {
    let scratch = project("[ $name != skipped ] || exit 0", "");
    scratch.write("live/a/terragrunt.hcl", "");
    scratch.write("live/skipped/terragrunt.hcl", "skip = true\n");
    scratch.tfsteady(&["settle", "live"]).ends_with(0).says("Terragrunt does not run this unit");
    scratch.tfsteady(&["settle", "live", "--strict"]).ends_with(1);
}

#[test]
fn a_second_plan_that_fails_puts_back_only_the_edits_that_reach_its_root() {
    let scratch = project("if [ $name = dev ] && is_edited; then echo 'Error: Invalid' >&2; exit 1; fi", "");
    add_roots(&scratch, &["own"]);
    add_callers(&scratch, &["dev", "prod"]);
    // This root has an edit of its own too, which has to be seen without the module's.
    scratch.write("live/prod/main.tf", format!("{BACKEND}{CALL}{DISK}"));
    let mut both: Value = serde_json::from_str(&resized(IN_MODULE, 100)).unwrap();
    let own: Value = serde_json::from_str(&resized("aws_ebs_volume.this", 100)).unwrap();
    for key in ["resource_changes", "resource_drift"] {
        both[key].as_array_mut().unwrap().push(own[key][0].clone());
    }
    scratch.write("live/prod/noisy.json", both.to_string());

    let report = scratch.report(&["settle", "live", "--accept", "*"], 2);
    assert_eq!(scratch.read("modules/m/main.tf"), DISK);
    assert!(has_entry(&scratch, "live/own") && has_entry(&scratch, "live/prod"));
    let findings = ["fixed live/own/main.tf", "fixed live/prod/main.tf", "fixable modules/m/main.tf"];
    assert_eq!(lines_of(&report["findings"], &["status", "file"]), findings);
    assert_eq!(lines_of(&report["errors"], &["file"]), ["live/dev", "live/dev"]);
    assert_eq!((&report["summary"]["files_written"], &report["settled"]), (&json!(2), &json!(false)));
    let planned = ["dev", "dev", "own", "own", "prod", "prod", "prod"];
    assert_eq!(sorted_log(&scratch), planned.map(|name| format!("plan {name}")));
}

#[test]
fn an_adopted_value_is_proved_in_its_own_root() {
    let scratch = project("if [ $name = dev ]; then cp noisy.json \"$out\"; exit; fi", "");
    add_roots(&scratch, &["dev", "prod", "test"]);
    let run = scratch.tfsteady(&["settle", "live", "--adopt", "live/dev//*", "--adopt", "live/prod//*"]);
    run.ends_with(2).says("live/dev is not settled: the plan after the edit still changes size");
    let is_adopted = |name| scratch.read(&format!("live/{name}/main.tf")).contains("100");
    assert_eq!(["dev", "prod", "test"].map(is_adopted), [false, true, false]);
}

const NEEDS_INIT: &str = "[ -d .terraform ] || { printf 'Run \"terraform\\ninit\".' >&2; exit 1; }";

#[test]
fn init_runs_where_the_tool_asks_for_it_and_changes_no_lock_file() {
    let scratch =
        project(NEEDS_INIT, "[ $name != moved ] || { echo 'Error: Backend configuration changed' >&2; exit 1; }");
    add_roots(&scratch, &["locked", "moved", "new", "ready"]);
    scratch.write("live/locked/.terraform.lock.hcl", "");
    scratch.write("live/ready/.terraform/environment", "default");
    scratch.tfsteady(&["settle", "live"]).ends_with(2).says("`terraform init` failed").says("yourself");

    let expected = ["init locked", "init moved", "init new", "plan locked", "plan locked", "plan moved", "plan new"];
    assert_eq!(sorted_log(&scratch), [&expected[..], &["plan new", "plan ready"]].concat());
    let flags = "init -input=false -no-color -upgrade=false -migrate-state=false -force-copy=false";
    assert_eq!(scratch.read("live/new/init-arguments").trim(), flags);
    assert_eq!(scratch.read("live/locked/init-arguments").trim(), format!("{flags} -lockfile=readonly"));
}

#[test]
fn with_a_plugin_cache_init_runs_beside_nothing_else() {
    let alone = r#"mkdir "$top/in-init" || exit 1; sleep 0.1; rmdir "$top/in-init""#;
    for is_in_settings in [false, true] {
        let mut scratch = project(&format!("[ ! -d \"$top/in-init\" ] || exit 1; {NEEDS_INIT}"), alone);
        add_roots(&scratch, &["a", "b", "c", "d"]);
        scratch.write("terraformrc", "plugin_cache_dir = \"/cache\"\n");
        let (name, value) =
            if is_in_settings { ("TF_CLI_CONFIG_FILE", "terraformrc") } else { ("TF_PLUGIN_CACHE_DIR", "cache") };
        scratch.env.insert(name.to_owned(), scratch.root.join(value).display().to_string());
        assert_eq!(scratch.report(&["settle", "live", "--adopt", "*"], 0)["settled"], true);
    }
}

fn depending_on(name: &str) -> String {
    format!("dependency \"it\" {{\n  config_path = \"../{name}\"\n}}\n")
}

#[test]
fn a_unit_waits_for_those_that_it_depends_on() {
    let scratch = project("sleep 0.1; echo \"end $name\" >>\"$top/log\"", "");
    scratch.write("live/a/terragrunt.hcl", "include \"needs\" {\n  path = \"../needs.hcl\"\n}\n");
    scratch.write("live/needs.hcl", depending_on("b"));
    scratch.write("live/b/terragrunt.hcl", "dependencies {\n  paths = [\"../../between\"]\n}\n");
    scratch.write("between/terragrunt.hcl", depending_on("live/c"));
    scratch.write("live/c/terragrunt.hcl", "");
    scratch.tfsteady(&["settle", "live"]).ends_with(0);
    let order = ["init c", "init b", "init a", "plan c", "end c", "plan b", "end b", "plan a", "end a"];
    assert_eq!(log(&scratch), order);
}

#[test]
fn terragrunt_runs_init_itself_only_for_a_dependency_and_the_lock_files_stay() {
    let auto_init = r#"[ -z "$TG_NO_AUTO_INIT" ] || exit 1; echo "$TF_CLI_ARGS_init" >auto; echo new >../../vpc/.terraform.lock.hcl"#;
    let scratch = project(auto_init, "echo 'Failed to execute \"terraform output -json\"' >&2; exit 1");
    scratch.write("live/a/terragrunt.hcl", depending_on("../vpc"));
    scratch.write("vpc/terragrunt.hcl", "");
    scratch.write("vpc/.terraform.lock.hcl", "# Committed.\n");
    scratch.tfsteady(&["settle", "live"]).ends_with(0);
    assert!(scratch.read("live/a/auto").contains("-upgrade=false -migrate-state=false"));
    assert_eq!(scratch.read("vpc/.terraform.lock.hcl"), "# Committed.\n");
}

#[test]
fn a_stack_is_generated_before_its_units_are_planned() {
    let scratch = project("", "");
    scratch.write("units/app/terragrunt.hcl", "");
    scratch.write("units/app/main.tf", DISK);
    scratch.write(
        "live/prod/terragrunt.stack.hcl",
        "unit \"app\" {\n  source = \"../../units/app\"\n  path = \"app\"\n}\n",
    );
    assert_eq!(scratch.report(&["settle", "."], 0)["settled"], true);
    assert_eq!(log(&scratch), ["generate prod", "init app", "plan app"]);
}

#[test]
fn ctrl_c_lets_every_plan_release_its_lock_starts_no_other_and_puts_the_files_back() {
    let work = "trap 'rm lock; exit 1' INT; touch lock; while :; do sleep 0.05; done";
    for (condition, plans) in [("true", 2), ("is_edited", 5)] {
        let scratch = project(&format!("if {condition}; then {work}; fi"), "");
        add_roots(&scratch, &["a", "b", "c"]);
        let mut command = scratch.command(TFSTEADY, &["settle", "live", "--accept", "*", "--jobs", "2"]);
        let mut run = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let is_locked = |name| scratch.root.join(format!("live/{name}/lock")).exists();
        while !(is_locked("a") && is_locked("b")) {
            assert!(run.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(20));
        }
        scratch.run("sh", &["-c", &format!("kill -INT {}", run.id())]).ends_with(0);
        assert_eq!(run.wait().unwrap().signal(), Some(2));
        for name in ["a", "b", "c"] {
            assert!(!is_locked(name) && !has_entry(&scratch, &format!("live/{name}")), "{name}");
        }
        assert_eq!(log(&scratch).len(), plans);
        assert_eq!(fs::read_dir(scratch.root.join("temporary")).unwrap().count(), 1);
    }
}

#[test]
fn roots_with_the_same_change_share_a_question_and_another_change_has_its_own() {
    let scratch = project("", "");
    add_roots(&scratch, &["a", "b", "c", "other"]);
    scratch.write("live/other/noisy.json", resized("aws_ebs_volume.this", 50));
    let mut session = on_a_terminal(&scratch);
    let shown = answer(&mut session, "a");
    let parts = ["live/a//aws_ebs_volume.this and 2 other instances", "Where: live/a, live/b, live/c\r"];
    assert!(parts.iter().all(|part| shown.contains(part)) && !shown.contains("also adopts"), "{shown}");
    assert!(answer(&mut session, "i").contains("live/other//aws_ebs_volume.this ("));
    assert!(session.exp_eof().unwrap().contains("The last plans change nothing."));
    for name in ["a", "b", "c"] {
        assert_eq!(scratch.read(&format!("live/{name}/main.tf")), format!("{BACKEND}{}", DISK.replace("25", "100")));
    }
    assert!(has_entry(&scratch, "live/other"));
}

/// The module's disk is as it should be in dev.
fn with_a_quiet_caller() -> Scratch {
    let scratch = project("", "");
    add_callers(&scratch, &["dev", "prod"]);
    let size = json!({ "size": 25 });
    scratch.write("live/dev/noisy.json", plan(&[record(IN_MODULE, &["no-op"], size.clone(), size)]).to_string());
    scratch
}

#[test]
fn the_question_about_a_shared_module_names_every_root_that_an_entry_reaches() {
    let scratch = with_a_quiet_caller();
    let mut session = on_a_terminal(&scratch);
    let shown = answer(&mut session, "i");
    assert!(shown.contains("all instances of this block in live/prod, live/dev."), "{shown}");
    assert!(!session.exp_eof().unwrap().contains("writes nothing"));
    assert!(has_entry(&scratch, "modules/m"));
}

#[test]
fn a_printed_command_edits_only_its_own_root() {
    for start in [&["settle", "live"][..], &["check", "live", "--plan", "plans"]] {
        for key in ["command", "adopt_command"] {
            let scratch = project("", "");
            add_roots(&scratch, &["dev", "prod"]);
            for name in ["dev", "prod"] {
                scratch.write(&format!("plans/{name}/tfplan.json"), resized("aws_ebs_volume.this", 100));
            }
            let report = scratch.report(start, 1);
            let command = command_under(&report, "live/prod", key);
            assert!(command.contains(" live/prod//aws_ebs_volume.this"), "{command}");
            scratch.tfsteady(start).says("--accept live/prod//aws_ebs_volume.this");
            run_printed(&scratch, &command).ends_with(1);
            let is_edited = |name| scratch.read(&format!("live/{name}/main.tf")) != format!("{BACKEND}{DISK}");
            assert_eq!(["dev", "prod"].map(is_edited), [false, true]);
        }
    }
}

#[test]
fn an_entry_that_would_reach_another_root_is_written_only_if_that_is_named_too() {
    let scratch = with_a_quiet_caller();
    let limited = scratch.tfsteady(&["settle", "live", "--accept", "live/prod//*"]);
    limited.ends_with(1).says("also used by `live/dev`");
    assert_eq!(scratch.read("modules/m/main.tf"), DISK);

    let command =
        format!("tfsteady settle --accept live/dev//{IN_MODULE}:size --accept live/prod//{IN_MODULE}:size live");
    scratch
        .tfsteady(&["settle", "live"])
        .says(&format!("To ignore size on all 2 instances, in every root that uses the block: {command}"));
    assert!(!run_printed(&scratch, &command).ends_with(0).text().contains("writes nothing"));
    assert!(has_entry(&scratch, "modules/m"));
}

#[test]
fn too_many_roots_to_name_get_the_command_that_reaches_them_all() {
    let scratch = project("", "");
    add_callers(&scratch, &["a", "b", "c", "d", "e", "f", "g", "h", "i"]);
    let command = command_under(&scratch.report(&["settle", "live"], 1), "live/a", "command");
    assert!(command.starts_with("tfsteady add "), "{command}");
    run_printed(&scratch, &command).ends_with(0);
    assert!(has_entry(&scratch, "modules/m"));
}
