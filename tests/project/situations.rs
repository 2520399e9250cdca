//! The situations of `docs/situations.md`. Each starts from plain `check`, and runs only commands that were printed.
//! A saved plan stands in for the one that `settle` would make.

use serde_json::{Value, json};

use crate::support::plans::{changing, plan, record, reverting};
use crate::support::{Run, Scratch, project};
use crate::{in_force, unchanged};

const ON_THE_PLAN: [&str; 3] = ["check", "--plan", "plan.json"];
const SCALE_SET: &str = "azurerm_linux_virtual_machine_scale_set.web";

fn example(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&project("testdata/docs").join(name));
    scratch
}

/// Runs the command that the report offers after these words.
#[track_caller]
fn follow(scratch: &Scratch, report: &Run, words: &str) -> Run {
    let command = shlex::split(&report.command_after(words)).unwrap();
    assert_eq!(command[0], "tfsteady");
    scratch.tfsteady(&command[1..].iter().map(String::as_str).collect::<Vec<_>>())
}

#[track_caller]
fn leads_to_a_plan(scratch: &Scratch) {
    assert_eq!(scratch.tfsteady(&["check"]).ends_with(0).command_after("To explain a plan"), "tfsteady settle");
}

fn edit_plan(scratch: &Scratch, edit: impl FnOnce(&mut Value)) {
    let mut plan: Value = serde_json::from_str(&scratch.read("plan.json")).unwrap();
    edit(&mut plan["resource_changes"][0]["change"]);
    scratch.write("plan.json", plan.to_string());
}

fn without_the_import_block(scratch: &Scratch) {
    scratch.write("main.tf", scratch.read("main.tf").split_once("}\n\n").unwrap().1);
    edit_plan(scratch, |change| change["importing"] = Value::Null);
}

#[test]
fn a_unit_with_the_vsphere_module_gets_an_override() {
    let scratch = example("vsphere-unit");
    follow(&scratch, &scratch.tfsteady(&["check"]).ends_with(1), "To write what is fixable").ends_with(0).says("cost:");
    assert!(scratch.read("terragrunt.hcl").contains("generate \"tfsteady\""));
    assert_eq!(in_force(&scratch, &[]).iter().filter(|entry| entry.ends_with("_mode")).count(), 2);
    scratch.tfsteady(&["check"]).ends_with(0);
}

#[test]
fn an_imported_scale_set_loses_os_profile_and_gets_its_real_name() {
    for has_block in [true, false] {
        let scratch = example("scale-set-import");
        if !has_block {
            without_the_import_block(&scratch);
        }
        let first = scratch.tfsteady(&["check"]).ends_with(1).says("Only the older types");
        let first = first.says("cannot import a scale set that was made from a specialized image");
        follow(&scratch, &first, "To take the entry out").ends_with(0);
        leads_to_a_plan(&scratch);

        let report = scratch.tfsteady(&ON_THE_PLAN).ends_with(1);
        let text = report.text();
        assert!(text.find("To adopt computer_name_prefix").unwrap() < text.find("To ignore computer_name").unwrap());
        follow(&scratch, &report, "To adopt computer_name_prefix");
        assert!(scratch.read("main.tf").contains("computer_name_prefix = \"web01\""));

        // The next plan replaces nothing.
        edit_plan(&scratch, |change| {
            change["after"]["computer_name_prefix"] = "web01".into();
            (change["actions"], change["replace_paths"]) = (json!(["update"]), json!([]));
        });
        follow(&scratch, &scratch.tfsteady(&ON_THE_PLAN), "To ignore tags[\"CostCenter\"]");
        let report = scratch.tfsteady(&ON_THE_PLAN);
        if has_block {
            follow(&scratch, &report, "To ignore custom_data");
        } else {
            follow(&scratch, &follow(&scratch, &report, "If you have changed nothing"), "If something else is meant");
        }
        let entries = ["custom_data", "tags[\"CostCenter\"]"].map(|path| format!("{SCALE_SET} {path}"));
        assert_eq!(in_force(&scratch, &[]), entries);
    }
}

#[test]
fn a_vm_that_a_security_group_replaces_is_led_to_depends_on() {
    let scratch = example("vm-image");
    leads_to_a_plan(&scratch);
    let report = unchanged(&scratch, &["fix", "--plan", "plan.json"]).ends_with(1);
    let report = report.says("comes from module.app.data.azurerm_image.base").says("If a module has depends_on");
    let text = report.prose();
    assert!(text.find("Better cure").unwrap() < text.find("To ignore source_image_id").unwrap(), "{text}");
    assert!(!text.contains("To ignore security_rule"), "{text}");
}

#[test]
fn a_new_ssh_key_is_never_ignored_while_the_old_one_is_destroyed() {
    let scratch = example("vm-ssh-key");
    leads_to_a_plan(&scratch);
    let report = scratch.tfsteady(&ON_THE_PLAN).ends_with(1).says("lock you out").says("Keep tls_private_key.ops");
    assert!(!report.text().contains("To ignore"), "{}", report.text());
    follow(&scratch, &report, "If you have changed nothing");
    follow(&scratch, &report, "To adopt algorithm");
    assert!(scratch.read("main.tf").contains("algorithm = \"RSA\""));
    assert_eq!(in_force(&scratch, &[]), [""; 0]);
}

#[test]
fn a_quiet_import_gets_what_a_rebuild_needs_before_and_after_the_apply() {
    for is_applied in [false, true] {
        let scratch = example("import-values");
        assert!(scratch.tfsteady(&["check"]).command_after("which imported values").ends_with("audit --plan -"));
        let audit = if is_applied {
            edit_plan(&scratch, |change| change["importing"] = Value::Null);
            scratch.tfsteady(&["audit", "--plan", "plan.json"])
        } else {
            follow(&scratch, &scratch.tfsteady(&ON_THE_PLAN), "which imported values")
        };
        let adopted = follow(&scratch, &audit.ends_with(1), "To have the real values").says("still leaves out egress.");
        follow(&scratch, &adopted, "To adopt it").ends_with(0);
        let code = scratch.read("main.tf");
        assert!(["\"billing\"\n", "\"vpc-", "0.0.0.0/0"].iter().all(|value| code.contains(value)), "{code}");
        scratch.tfsteady(&["audit", "--plan", "plan.json"]).ends_with(0);
    }
    let scratch = example("import-values");
    without_the_import_block(&scratch);
    scratch.tfsteady(&["audit", "--plan", "plan.json"]).says("Put back the `import` block");
}

#[test]
fn an_import_that_has_been_adopted_is_not_told_to_adopt() {
    let group = "aws_autoscaling_group.x";
    let real = json!({ "availability_zones": ["a"], "vpc_zone_identifier": ["s"], "force_delete": null });
    let mut wanted = real.clone();
    wanted["wait_for_capacity_timeout"] = "10m".into();
    let mut change = record(group, &["update"], real, wanted);
    change["change"]["importing"] = json!({ "id": "x" });
    let code = "resource \"aws_autoscaling_group\" \"x\" {\n  vpc_zone_identifier = [\"s\"]\n}\n";
    let scratch = Scratch::with(&[("main.tf", code), ("plan.json", &plan(&[change]).to_string())]);
    scratch.tfsteady(&["audit", "--plan", "plan.json"]).ends_with(0);
    scratch.tfsteady(&ON_THE_PLAN).says("cannot be adopted");
}

#[test]
fn an_adopted_element_of_a_list_is_named() {
    let tag = |key| json!({ "key": key, "value": "v", "propagate_at_launch": true });
    let (real, wanted) = (json!({ "tag": [tag("a"), tag("b")] }), json!({ "tag": [tag("a")] }));
    let code = "resource \"aws_autoscaling_group\" \"x\" {\n  tag {\n    key = \"a\"\n    value = \"v\"\n    propagate_at_launch = true\n  }\n}\n";
    let plan = reverting("aws_autoscaling_group.x", real, wanted).to_string();
    let scratch = Scratch::with(&[("main.tf", code), ("plan.json", &plan)]);
    let report = scratch.report(&["fix", "--plan", "plan.json", "--adopt", "*:tag"], 0);
    let message = report["findings"][0]["message"].as_str().unwrap();
    assert!(message.starts_with(r#"The real tag also has {"key":"b""#) && !message.contains("unchanged"), "{message}");
}

#[test]
fn no_command_ignores_a_whole_policy() {
    let policy = |action| json!({ "policy": json!({ "Statement": [{ "Action": action }] }).to_string() });
    for (plan, flags) in [(reverting as fn(&str, _, _) -> _, &[][..]), (changing, &["--applied"])] {
        let plan = plan("aws_iam_policy.x", policy("*"), policy("s3:GetObject")).to_string();
        let scratch = Scratch::with(&[("main.tf", "resource \"aws_iam_policy\" \"x\" {}\n"), ("plan.json", &plan)]);
        let report = scratch.tfsteady(&[&ON_THE_PLAN[..], flags].concat()).ends_with(1).says("protected-change");
        assert!(!report.text().contains("tfsteady add"), "{}", report.text());
    }
}
