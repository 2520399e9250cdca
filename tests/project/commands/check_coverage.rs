//! A report says what was not seen.

use pretty_assertions::assert_eq;

use crate::support::hcl::{BARE, RULE, call, remote, requires, source};
use crate::support::{Scratch, lines_of};
use crate::{mapped, unchanged, with_rule};

#[test]
fn a_unit_that_passes_on_its_stamp_counts_as_not_read() {
    let scratch = with_rule(&[
        ("u/terragrunt.hcl", &remote("v1")),
        (".code/app/main.tf", BARE),
        ("v/terragrunt.hcl", &source("../m")),
        ("m/main.tf", BARE),
    ]);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    let summary = &scratch.report(&["check", "--strict"], 0)["summary"];
    assert_eq!([&summary["units"], &summary["units_not_read"], &summary["resources_not_judged"]], [2, 1, 0]);
    for format in ["text", "github", "markdown", "sarif"] {
        let run = scratch.tfsteady(&["check", "--format", format]).says("Not checked: 1 unit of 2");
        assert!(!run.stdout.contains("nothing to do"));
    }
}

#[test]
fn a_provider_version_without_a_schema_is_not_judged() {
    let scratch = Scratch::with(&[(
        "main.tf",
        &(requires("azurerm", "~> 99.0") + "resource \"azurerm_resource_group\" \"x\" {}\n"),
    )]);
    let report = scratch.report(&["check", "--select", "azure-tags", "--strict"], 1);
    assert_eq!(report["summary"]["resources_not_judged"], 1);
    assert_eq!(lines_of(&report["unexamined"], &["file", "source"]), ["main.tf azurerm_resource_group.x"]);
}

#[test]
fn a_remote_call_is_unexamined_in_a_unit_and_only_counted_elsewhere() {
    let deep = call("deep", "a/b/aws");
    let scratch = with_rule(&[("m/main.tf", &deep), (".code/app/main.tf", &deep)]);
    scratch.tfsteady(&["check", "--strict"]).ends_with(0).says("Not checked: 1 remote module call");
    for unit in [remote("v1"), source("../m")] {
        scratch.write("u/terragrunt.hcl", unit);
        scratch.tfsteady(&mapped(&["check", "--strict", "u"])).ends_with(1).says("a/b/aws");
    }
}

#[test]
fn a_called_module_is_judged_in_a_hidden_folder_and_named_in_an_ignored_one() {
    let calls = call("a", "./.modules/a") + &call("b", "./vendor/b") + &call("c", "./missing");
    let scratch = with_rule(&[
        ("main.tf", &calls),
        (".modules/a/main.tf", BARE),
        ("vendor/b/main.tf", BARE),
        (".gitignore", "vendor\n"),
    ]);
    let report = scratch.report(&["fix", "--strict"], 1);
    assert_eq!(lines_of(&report["findings"], &["status", "file"]), ["fixed .modules/a/main.tf"]);
    assert_eq!(lines_of(&report["unexamined"], &["source"]), ["./vendor/b", "./missing"]);
}

#[test]
fn a_called_module_outside_the_paths_is_counted() {
    let scratch = with_rule(&[("root/main.tf", &call("m", "../m")), ("m/main.tf", BARE)]);
    scratch
        .tfsteady(&["check", "root"])
        .ends_with(0)
        .says("no findings.\nNot checked: 1 local module outside the PATHs");
}

#[test]
fn settings_that_cannot_be_read_are_an_error() {
    let scratch = Scratch::with(&[("a/main.tf", crate::support::VM)]);
    std::os::unix::fs::symlink("nowhere.hcl", scratch.root.join(".tfsteady.hcl")).unwrap();
    for path in [".", "a", "a/main.tf"] {
        unchanged(&scratch, &["fix", path]).ends_with(2).says(".tfsteady.hcl cannot be read");
    }
}

#[test]
fn a_rule_that_names_no_known_type_gets_a_note() {
    let scratch =
        Scratch::with(&[(".tfsteady.hcl", &RULE.replace("terraform_data", "aws_instnace")), ("main.tf", BARE)]);
    scratch.tfsteady(&["check"]).ends_with(0).says("Did you mean `aws_instance`?");
}

#[test]
fn an_expression_that_is_too_large_is_undecided() {
    let keys: String = (0..20_000).map(|number| format!("    k{number} = \"v\"\n")).collect();
    let scratch = Scratch::with(&[(
        "main.tf",
        &format!("resource \"aws_vpc\" \"x\" {{\n  tags = {{\n    at = timestamp()\n{keys}  }}\n}}\n"),
    )]);
    let off = lines_of(&scratch.report(&["check"], 0)["rules_off"], &["rule", "undecided"]);
    assert!(off.contains(&"timestamp-tags 1".to_owned()), "{off:?}");
}

#[test]
fn a_local_module_outside_the_paths_is_named_on_request() {
    let scratch = Scratch::with(&[("prod/main.tf", &call("m", "../modules/m")), ("modules/m/main.tf", BARE)]);
    scratch.tfsteady(&["check", "prod"]).ends_with(0).says("--verbose says which");
    scratch.tfsteady(&["check", "-v", "prod"]).ends_with(0).says("outside the PATHs or excluded (modules/m).");
}
