//! `settle` with a script in the place of Terraform: its questions on a terminal, its failures, and Ctrl-C.
#![cfg(unix)]

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rexpect::session::{PtySession, spawn_command};
use serde_json::json;
use support::plans::{plan, record, reverting};
use support::{Scratch, TFSTEADY};

const CODE: &str = "resource \"aws_db_instance\" \"x\" {}\n";
const ACCEPT: [&str; 5] = ["settle", "--tool", "./tool", "--accept", "*"];

const STORAGE: &str = "Adopt, ignore or revert allocated_storage? [a/i/R]";
const PROTECTION: &str = "Adopt or revert deletion_protection? [a/R]";
const CLASS: &str = "Adopt, ignore or revert instance_class? [a/i/R]";

/// The tool's plan is quiet once `instance_class` is ignored. `when_ignored` and `always` are shell commands that
/// it runs when it plans.
fn project(always: &str, when_ignored: &str) -> Scratch {
    let values = |class, storage, is_protected| json!({ "instance_class": class, "allocated_storage": storage, "deletion_protection": is_protected });
    let mut scratch = Scratch::with(&[("main.tf", CODE), ("temporary/.keep", "")]);
    scratch.write(
        "noisy.json",
        reverting("aws_db_instance.x", values("large", 40, false), values("small", 20, true)).to_string(),
    );
    scratch.write("quiet.json", plan(&[]).to_string());
    let script = format!(
        r#"#!/bin/sh
case $1 in
plan)
  for each; do case $each in -out=*) out=${{each#-out=}};; esac; done
  cp noisy.json "$out"
  {always}
  if grep -q instance_class main.tf; then {when_ignored}; cp quiet.json "$out"; fi;;
show) for last; do :; done; echo "$@" >shown; echo '{{"hook": 1}}'; printf 'A hook {{says hello. '; cat "$last" && echo '{{}} Bye.';;
--version) cat version;;
init) ;;
*) exit 1;;
esac
"#
    );
    scratch.write("tool", script);
    fs::set_permissions(scratch.root.join("tool"), fs::Permissions::from_mode(0o755)).unwrap();
    scratch.env.insert("TMPDIR".to_owned(), scratch.root.join("temporary").display().to_string());
    scratch
}

fn on_a_terminal(scratch: &Scratch) -> PtySession {
    let mut command = scratch.command(TFSTEADY, &ACCEPT[..3]);
    command.env("NO_COLOR", "1").env("TERM", "xterm");
    spawn_command(command, Some(60_000)).unwrap()
}

fn answer(session: &mut PtySession, question: &str, keys: &str) -> String {
    let shown = session.exp_string(&format!("{question} ")).unwrap();
    session.send(keys).unwrap();
    session.flush().unwrap();
    shown
}

#[track_caller]
fn assert_untouched(scratch: &Scratch) {
    assert_eq!(scratch.read("main.tf"), CODE);
    assert_eq!(fs::read_dir(scratch.root.join("temporary")).unwrap().count(), 1, "the plan is still there");
}

#[test]
fn a_terminal_is_asked_about_each_change_and_the_default_is_to_revert() {
    let scratch = project("", "true");
    let mut session = on_a_terminal(&scratch);
    let shown = answer(&mut session, STORAGE, "\r");
    let parts =
        ["40", "20", "Who: A person", "Adopt: Write the real value in main.tf:1", "rebuild goes back", "Revert: "];
    assert!(parts.iter().all(|part| shown.contains(part)), "{shown}");
    let shown = answer(&mut session, PROTECTION, "\r");
    assert!(shown.contains("This is a change to a safeguard") && !shown.contains("Ignore:"), "{shown}");
    answer(&mut session, CLASS, "yes\r");
    let shown = answer(&mut session, CLASS, "i\r") + &session.exp_eof().unwrap();
    assert!(shown.contains("The last plan changes nothing."), "{shown}");
    assert!(scratch.read("main.tf").contains("ignore_changes = [instance_class]"));
    assert!(!scratch.read("main.tf").contains("40"));
}

#[test]
fn each_answer_is_written_in_one_run() {
    let scratch = project("", "true");
    let mut session = on_a_terminal(&scratch);
    answer(&mut session, STORAGE, "adopt\r");
    answer(&mut session, PROTECTION, "A\r");
    answer(&mut session, CLASS, "ignore\r");
    let shown = session.exp_eof().unwrap();
    assert!(shown.contains("Adopted 2 real values"), "{shown}");
    let code = scratch.read("main.tf");
    assert!(
        ["allocated_storage   = 40", "deletion_protection = false", "[instance_class]"]
            .iter()
            .all(|part| code.contains(part)),
        "{code}"
    );
}

#[test]
fn a_value_that_cannot_be_adopted_is_only_offered_for_ignoring() {
    let scratch = project("", "true");
    scratch.write("main.tf", "resource \"aws_db_instance\" \"x\" {\n  allocated_storage = 2 * 10\n}\n");
    let mut session = on_a_terminal(&scratch);
    let shown = answer(&mut session, "Ignore or revert allocated_storage? [i/R]", "a\r");
    assert!(!shown.contains("Adopt:"), "{shown}");
    answer(&mut session, "Ignore or revert allocated_storage? [i/R]", "\u{3}");
    session.exp_eof().unwrap();
}

#[test]
fn a_second_plan_that_does_not_prove_an_adopted_value_puts_the_files_back() {
    let adopt = ["settle", "--tool", "./tool", "--adopt", "*:allocated_storage"];
    let scratch = project("", "true");
    scratch.tfsteady(&adopt).ends_with(2).says("still changes allocated_storage");
    assert_untouched(&scratch);

    let scratch = project("if grep -q 40 main.tf; then cp other.json \"$out\"; fi", "true");
    scratch.write("other.json", reverting("aws_db_instance.x", json!({ "port": 1 }), json!({ "port": 2 })).to_string());
    scratch.tfsteady(&adopt).ends_with(2).says("port of aws_db_instance.x");
    assert_untouched(&scratch);
}

#[test]
fn ctrl_c_at_a_question_writes_nothing() {
    let scratch = project("", "true");
    let mut session = on_a_terminal(&scratch);
    answer(&mut session, STORAGE, "a\r");
    answer(&mut session, PROTECTION, "\u{3}");
    session.exp_eof().unwrap();
    assert_untouched(&scratch);
}

#[test]
fn ctrl_c_during_either_plan_stops_the_tool_and_its_children() {
    // A child in the background ignores the interrupt, and has to be killed.
    let hang = "sleep 600 & echo $! >pid.new; mv pid.new pid; wait";
    for scratch in [project(hang, "true"), project("", hang)] {
        let mut run = scratch.command(TFSTEADY, &ACCEPT).stdin(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !scratch.root.join("pid").exists() {
            assert!(run.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(20));
        }
        scratch.run("sh", &["-c", &format!("kill -INT {}", run.id())]).ends_with(0);
        assert_eq!(run.wait().unwrap().signal(), Some(2));
        assert_untouched(&scratch);
        let is_running = || {
            fs::read_to_string(format!("/proc/{}/cmdline", scratch.read("pid").trim()))
                .is_ok_and(|line| !line.is_empty())
        };
        assert!((0..500).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            !is_running()
        }));
    }
}

#[test]
fn a_plan_that_fails_passes_its_error_on_and_leaves_the_files_as_they_were() {
    let fail = "echo hunter2; echo 'Error: Module not installed' >&2; exit 1";
    for scratch in [project(fail, "true"), project("", fail)] {
        let run = scratch.tfsteady(&ACCEPT).ends_with(2).says("`tool plan` failed: Module not installed");
        assert!(!run.text().contains("hunter2"));
        assert_untouched(&scratch);
        assert_eq!(scratch.report(&ACCEPT, 2)["settled"], false);
    }
}

#[test]
fn the_plan_lies_in_a_private_folder_and_a_diff_plans_once() {
    let scratch = project("ls -ld \"$(dirname \"$out\")\" >>modes", "true");
    scratch.tfsteady(&[&ACCEPT[..], &["--diff"]].concat()).ends_with(1).says("+    ignore_changes");
    assert_untouched(&scratch);
    assert_eq!(scratch.read("modes").lines().map(|line| line[..10].to_owned()).collect::<Vec<_>>(), ["drwx------"]);
}

#[test]
fn arguments_that_would_change_what_the_plan_means_are_refused() {
    for argument in ["-destroy", "--out=x", "-refresh-only"] {
        project("", "true").tfsteady(&[&ACCEPT[..], &["--", argument]].concat()).ends_with(2).says("cannot pass");
    }
}

#[test]
fn a_suggested_command_takes_each_secret_variable_from_the_shell() {
    let mut scratch = project("printf '%s\\n' \"$@\" >arguments", "true");
    let secrets = [
        ("declared", "hunter1"),
        ("db", r#"{password="hunter2"}"#),
        ("url", "postgres://app:hunter3@db/orders"),
        ("passed_on", "hunter4"),
        ("login", "hunter5"),
        ("ephemeral", "hunter6"),
    ];
    let mut plan: serde_json::Value = serde_json::from_str(&scratch.read("noisy.json")).unwrap();
    for (name, value) in secrets[..5].iter().chain(&[("stage", "blue green")]) {
        plan["variables"][name] = json!({ "value": value });
    }
    plan["configuration"] = json!({
        "root_module": { "variables": { "declared": { "sensitive": true } } },
        "provider_config": { "acme": { "expressions": { "api_token": { "references": ["var.login"] } } } },
    });
    plan["resource_changes"][0]["change"]["after"]["username"] = json!("hunter4");
    plan["resource_changes"][0]["change"]["after_sensitive"] = json!({ "username": true });
    scratch.write("noisy.json", plan.to_string());

    let flags = secrets.map(|(name, value)| format!("-var={name}={value}"));
    let settle = [&ACCEPT[..3], &["--", "-var", "stage=blue green"], &flags.each_ref().map(String::as_str)].concat();
    let run = scratch.tfsteady(&settle).ends_with(1).says(r#"-var 'stage=blue green' -var "declared=${declared:?}""#);
    assert!(!run.text().contains("hunter"), "{}", run.text());

    let command = run.command_after("To ignore allocated_storage, instance_class").replacen("tfsteady ", "", 1);
    scratch.env.extend(secrets.map(|(name, value)| (name.to_owned(), value.to_owned())));
    scratch.run("sh", &["-c", &format!("\"$0\" {command}"), TFSTEADY]).ends_with(0);
    let passed = scratch.read("arguments");
    assert!(secrets.iter().all(|(name, value)| passed.contains(&format!("-var\n{name}={value}\n"))), "{passed}");
}

#[test]
fn a_change_that_needs_another_flag_gets_its_command_and_no_question() {
    let scratch = project("", "true");
    scratch.write("main.tf", "module \"db\" {\n  source = \"acme/db/aws\"\n}\n");
    scratch.write(".terraform/modules/db/main.tf", CODE);
    let installed =
        json!({ "Key": "db", "Source": "registry.terraform.io/acme/db/aws", "Dir": ".terraform/modules/db" });
    scratch.write(".terraform/modules/modules.json", json!({ "Modules": [installed] }).to_string());
    let class = |class| json!({ "instance_class": class });
    scratch.write("noisy.json", reverting("module.db.aws_db_instance.x", class("large"), class("small")).to_string());

    let shown = on_a_terminal(&scratch).exp_eof().unwrap();
    assert!(shown.contains("--accept module.db.aws_db_instance.x --installed") && !shown.contains("/R]"), "{shown}");
    scratch.tfsteady(&[&ACCEPT[..], &["--installed"]].concat()).says("`terraform init -upgrade` deletes it");
}

#[test]
fn a_plan_that_only_creates_says_why_it_is_not_quiet() {
    let scratch = project("", "true");
    scratch.write("noisy.json", plan(&[record("aws_db_instance.x", &["create"], json!(null), json!({}))]).to_string());
    scratch.tfsteady(&ACCEPT).ends_with(0).says("not quiet, but it updates and replaces nothing");
}

#[test]
fn a_plan_that_only_changes_an_output_says_that_an_apply_records_it() {
    let (scratch, mut noisy) =
        (project("", "true"), plan(&[record("aws_db_instance.x", &["no-op"], json!({}), json!({}))]));
    noisy["output_changes"] = json!({ "size": { "actions": ["update"] } });
    scratch.write("noisy.json", noisy.to_string());
    scratch.tfsteady(&ACCEPT).ends_with(0).says("An apply records the outputs");
}

#[test]
fn an_argument_of_the_plan_before_the_dashes_is_explained() {
    for argument in ["-var-file=prod.tfvars", "-var=password=hunter2", "-target=a.b"] {
        let run = project("", "true").tfsteady(&["settle", argument]).ends_with(2).says("go after `--`");
        assert!(!run.text().contains("hunter2"));
    }
}

#[test]
fn a_tool_that_is_too_old_is_refused_before_it_plans() {
    for (is_unit, version, message) in [
        (false, "Terraform v0.14.11", "Terraform 0.14.11 is too old for `settle`, which needs 0.15.4"),
        (true, "terragrunt version v0.45.0", "Terragrunt 0.45.0 is too old for `settle`, which needs 0.58.1"),
    ] {
        let scratch = project("touch planned", "true");
        scratch.write("version", version);
        if is_unit {
            scratch.write("terragrunt.hcl", "");
        }
        scratch.tfsteady(&ACCEPT).ends_with(2).says(message);
        assert!(!scratch.root.join("planned").exists());
    }
}

#[test]
fn show_gets_the_plans_variables_in_their_order_if_it_takes_them() {
    for (version, expected) in [("Terraform v1.15.0", "-var-file=a b -var=b=1 -var=c=2 "), ("OpenTofu v1.7.3", "")] {
        let mut scratch = project("", "true");
        scratch.write("version", version);
        scratch.env.insert("TF_CLI_ARGS_plan".to_owned(), "-lock=false -var-file 'a b'".to_owned());
        scratch.tfsteady(&[&ACCEPT[..3], &["--", "--var", "b=1", "-parallelism=1", "-var=c=2"]].concat()).ends_with(1);
        assert!(scratch.read("shown").starts_with(&format!("show -json {expected}/")), "{}", scratch.read("shown"));
    }
}

#[test]
fn no_plan_is_saved_on_hcp_terraform() {
    let recorded = json!({ "backend": { "type": "cloud" } }).to_string();
    for (file, text) in [
        ("backend.tf", "terraform {\n  cloud {}\n}\n"),
        ("backend.tf", "terraform {\n  backend \"remote\" {}\n}\n"),
        (".terraform/terraform.tfstate", &recorded),
    ] {
        let mut scratch = project("touch planned", "true");
        scratch.write(file, text);
        scratch.tfsteady(&ACCEPT).ends_with(2).says("HCP Terraform").says("json-output");
        assert!(!scratch.root.join("planned").exists());

        scratch.env.insert("TF_FORCE_LOCAL_BACKEND".to_owned(), "1".to_owned());
        scratch.tfsteady(&ACCEPT).ends_with(0);
    }
}

#[test]
fn a_backend_that_only_init_reveals_gets_no_run_either() {
    let data = ".terragrunt-cache/unit/source/app/.terraform";
    let init = format!(r#"mkdir -p {data}; echo '{{"backend": {{"type": "remote"}}}}' >{data}/terraform.tfstate"#);
    let scratch = project(&format!("{init}; printf %s \"$TF_FORCE_LOCAL_BACKEND\" >forced"), "true");
    scratch.write("terragrunt.hcl", "");
    scratch.tfsteady(&ACCEPT).ends_with(2).says("HCP Terraform");
    assert_untouched(&scratch);
    assert_eq!(scratch.read("forced"), "1");
}

#[test]
fn strict_fails_while_the_plan_is_not_quiet() {
    let scratch = project("", "true");
    scratch.write("noisy.json", plan(&[record("aws_db_instance.x", &["create"], json!(null), json!({}))]).to_string());
    scratch.tfsteady(&[&ACCEPT[..], &["--strict"]].concat()).ends_with(1);
    scratch.write("noisy.json", scratch.read("quiet.json"));
    scratch.tfsteady(&[&ACCEPT[..], &["--strict"]].concat()).ends_with(0);
}

#[test]
fn ctrl_c_waits_for_the_tool_until_it_is_pressed_again() {
    // Like Terraform, the tool releases its lock when its work is done, or when it is told a second time.
    let work = "trap 'touch stopping' INT; trap 'rm lock; exit 1' TERM; touch lock; \
        until [ -e done ]; do sleep 0.05; done; rm lock; touch finished; exit 1";
    for is_repeated in [false, true] {
        let scratch = project(work, "true");
        let mut run = scratch.command(TFSTEADY, &ACCEPT).stdin(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let press = |id: u32| scratch.run("sh", &["-c", &format!("kill -INT {id}")]);
        for awaited in ["lock", "stopping"] {
            while !scratch.root.join(awaited).exists() {
                assert!(run.try_wait().unwrap().is_none());
                std::thread::sleep(Duration::from_millis(20));
            }
            if awaited == "lock" {
                press(run.id());
            }
        }
        if !is_repeated {
            scratch.write("done", "");
        }
        while run.try_wait().unwrap().is_none() {
            if is_repeated {
                press(run.id());
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        assert!(!scratch.root.join("lock").exists());
        assert_eq!(scratch.root.join("finished").exists(), !is_repeated);
        assert_untouched(&scratch);
    }
}

#[test]
fn an_import_that_fails_for_its_os_profile_gets_the_way_out() {
    let scratch = project("echo \"Error: the scale set doesn't have an OS profile\" >&2; exit 1", "true");
    scratch.tfsteady(&ACCEPT).ends_with(2).says("ignore_changes cannot help. Leave it outside Terraform");
}

#[test]
fn prose_wraps_at_the_width_of_the_terminal() {
    let scratch = project("", "true");
    let narrow = scratch.command("sh", &["-c", "stty cols 50 rows 20; \"$0\" check --plan noisy.json", TFSTEADY]);
    let shown = spawn_command(narrow, Some(30_000)).unwrap().exp_eof().unwrap();
    assert!(shown.contains("If something else is meant to manage it:\r\n"), "{shown}");
    assert!(
        shown.contains(" tfsteady add --resource aws_db_instance.x --ignore deletion_protection main.tf\r\n"),
        "{shown}"
    );
    assert!(!shown.contains("This is a change to a safeguard, which"), "{shown}");
}
