//! What users stored with a release, or wrote against it, keeps working.
//!
//! Each folder of `testdata/released` was made by that release, and is never changed.

mod support;

use pretty_assertions::assert_eq;
use serde_json::Value;
use support::hcl::{MODULE, SOURCE_MAP, call};
use support::{Scratch, files_in, project};

fn stored(release: &str) -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in files_in(&project(&format!("testdata/released/{release}/repo"))) {
        scratch.write(&name.replace("dot-", "."), text);
    }
    scratch
}

#[test]
fn stored_files_need_no_change() {
    let scratch = stored("0.1.0");
    let before = scratch.files();
    let report = scratch.report(&["fix", "--strict", "u", "plain"], 0);
    assert_eq!(report["summary"]["skipped_by_comment"], 1);
    assert_eq!(scratch.files(), before);
}

#[test]
fn a_stored_rule_still_applies() {
    let scratch = stored("0.1.0");
    scratch.write("plain/new.tf", "resource \"azurerm_resource_group\" \"new\" {\n  location = \"westeurope\"\n}\n");
    assert_eq!(
        scratch.findings(&["check", "plain"], 1),
        ["finops-tags fixable plain/new.tf azurerm_resource_group.new"]
    );
}

#[test]
fn stored_blocks_are_refreshed_and_revived() {
    let scratch = stored("0.1.0");
    scratch.write(".code/app/main.tf", [MODULE, &call("inner", "./inner")].concat());
    scratch.write(".code/app/inner/main.tf", MODULE);
    scratch.replace("u/terragrunt.hcl", "v1.4.0\"", "v1.5.0\"");
    scratch.tfsteady(&["check", "u"]).ends_with(1).says("stale-override");

    let request =
        ["add", "--resource", "terraform_data", "--ignore", "input", "--source-map", SOURCE_MAP, "u", "retired"];
    scratch.tfsteady(&request).ends_with(0);
    for unit in ["u/terragrunt.hcl", "retired/terragrunt.hcl"] {
        assert_eq!(scratch.read(unit).matches("# tfsteady-source: ").count(), 2, "{unit}");
        assert_eq!(scratch.read(unit).matches("generate \"").count(), 2, "{unit}");
    }
}

#[test]
fn shared_blocks_switches_and_copies_need_no_change() {
    let scratch = stored("0.2.0");
    let before = scratch.files();
    assert_eq!(scratch.report(&["fix", "--strict"], 0)["summary"]["units"], 4);
    assert_eq!(scratch.files(), before);
}

#[test]
fn a_refresh_keeps_what_each_stored_form_records() {
    let scratch = stored("0.2.0");
    let holders = [
        "shared/app.hcl",
        "forced/terragrunt.hcl",
        "protected/terragrunt.hcl",
        "third_party/app/app/zz_tfsteady_override.tf",
    ];
    let contents = || holders.map(|file| scratch.read(file).split_once("resource ").unwrap().1.to_owned());
    let before = contents();
    for file in [".tfsteady.hcl", "forced/terragrunt.hcl", "protected/terragrunt.hcl", "plain/main.tf"] {
        scratch.replace(file, "v1.4.0", "v1.5.0");
    }
    scratch.tfsteady(&["check"]).ends_with(1).says("stale-override");

    scratch.tfsteady(&["fix", "--strict"]).ends_with(0);
    holders.iter().for_each(|file| assert!(!scratch.read(file).contains("v1.4.0"), "{file}"));
    assert_eq!(contents(), before);
}

#[test]
fn a_stored_rule_keeps_its_switch_and_its_exception() {
    let scratch = stored("0.2.0");
    scratch.write("plain/team/new.tf", "resource \"aws_s3_bucket\" \"new\" {}\n");
    assert_eq!(scratch.findings(&["check"], 1), ["keep-buckets fixable plain/team/new.tf aws_s3_bucket.new"]);
}

#[test]
fn a_stored_copy_is_undone() {
    let scratch = stored("0.2.0");
    scratch.tfsteady(&["remove", "--resource", "terraform_data", "--ignore", "input", "plain"]).ends_with(0);
    assert_eq!(
        scratch.read("plain/main.tf"),
        call("app", "git::https://example.invalid/org/modules.git//app?ref=v1.4.0")
    );
    assert!(!scratch.root.join("third_party/app").exists());
}

#[test]
fn flags_and_rule_ids_are_kept() {
    let scratch = Scratch::new();
    let interface: Value =
        serde_json::from_slice(&files_in(&project("testdata/released/0.1.0"))["interface.json"]).unwrap();
    for (command, flags) in interface["flags"].as_object().unwrap() {
        let help = scratch.tfsteady(&[command, "--help"]).stdout;
        flags
            .as_array()
            .unwrap()
            .iter()
            .for_each(|flag| assert!(help.contains(flag.as_str().unwrap()), "{command} {flag}"));
    }
    let rules = scratch.report(&["rules"], 0);
    for id in interface["rules"].as_object().unwrap().keys() {
        assert!(rules["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == *id), "{id}");
    }
}
