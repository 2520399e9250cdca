//! The settings that a team shares, and what else reaches other people's modules.

use pretty_assertions::assert_eq;

use crate::support::hcl::{BARE, MODULE, REPOSITORY, RULE, call, remote, source};
use crate::support::{Scratch, lines_of};
use crate::{in_force, mapped, unchanged, with_rule};

const INPUT: [&str; 4] = ["--resource", "terraform_data", "--ignore", "input"];

/// The indented lines after the sentence that names the next step.
fn suggested(scratch: &Scratch) -> String {
    let text = scratch.tfsteady(&["check"]).stdout;
    let lines = text
        .lines()
        .skip_while(|line| !line.starts_with("Next step"))
        .skip_while(|line| !line.starts_with(' '))
        .take_while(|line| !line.is_empty());
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn the_suggested_lines_lead_to_the_code() {
    let scratch = with_rule(&[
        ("u/terragrunt.hcl", &source(&format!("{REPOSITORY}//${{get_env(\"KIND\")}}?ref=v1"))),
        (".code/app/main.tf", MODULE),
    ]);
    for (placeholder, value) in [("VALUE", "app"), ("../modules", ".code")] {
        scratch
            .write(".tfsteady.hcl", scratch.read(".tfsteady.hcl") + &suggested(&scratch).replace(placeholder, value));
    }
    assert_eq!(scratch.findings(&["check"], 1), ["input fixable u/terragrunt.hcl terraform_data.x"]);
    assert_eq!(scratch.report(&["check", "--env", "KIND=absent"], 0)["summary"]["units_not_read"], 1);
}

#[test]
fn extend_takes_rules_and_paths_from_the_other_file() {
    let settings = format!("source_map = {{ \"{REPOSITORY}\" = \".code\" }}\n{RULE}");
    let scratch =
        Scratch::with(&[(".tfsteady.hcl", &settings), ("u/.tfsteady.hcl", "extend = \"../.tfsteady.hcl\"\n")]);
    scratch.write("u/terragrunt.hcl", remote("v1"));
    scratch.write(".code/app/main.tf", MODULE);
    assert_eq!(scratch.findings(&["check", "u"], 1).len(), 1);

    scratch.write(".tfsteady.hcl", "extend = \"u/.tfsteady.hcl\"\n");
    scratch.tfsteady(&["check", "u"]).ends_with(2).says(".tfsteady.hcl → ../.tfsteady.hcl → .tfsteady.hcl");
}

#[test]
fn the_schema_of_the_settings_is_evidence() {
    let block = r#"{"block": {"attributes": {"size": {"type": "number", "optional": true}}}}"#;
    let schema = format!(
        r#"{{"format_version": "1.0", "provider_schemas": {{"a/b/own": {{"resource_schemas": {{"own_disk": {block}}}}}}}}}"#
    );
    let scratch = Scratch::with(&[
        (".tfsteady.hcl", "schema = \"schema.json\"\n"),
        ("schema.json", &schema),
        ("a/main.tf", "resource \"own_disk\" \"x\" {}\n"),
    ]);
    assert_eq!(
        scratch.findings(&["add", "--resource", "own_*", "--ignore", "size", "a"], 0),
        ["add fixed a/main.tf own_disk.x"]
    );
}

#[test]
fn a_saved_request_is_appended_once_in_the_files_own_form() {
    let scratch = Scratch::with(&[(".tfsteady.hcl", "\u{feff}comments = true\r\nselect = []"), ("a/main.tf", BARE)]);
    let request = |id, reason| [&["add", "a", "--save", id, "--reason", reason][..], &INPUT].concat();
    unchanged(&scratch, &[&request("set", "Why."), &["--diff"][..]].concat()).says("+rule \"set\"");
    scratch.tfsteady(&request("set", "A \"${b}\"\n%{c}")).ends_with(0);
    let text = scratch.read(".tfsteady.hcl");
    assert!(text.contains("[]\r\n\r\nrule \"set\" {\r\n") && text.ends_with("}\r\n"), "{text:?}");
    unchanged(&scratch, &request("set", "A \"${b}\"\n%{c}")).ends_with(0);
    unchanged(&scratch, &request("set", "Another.")).ends_with(2).says("is taken");
    unchanged(&scratch, &request("no id", "Why.")).ends_with(2);
    assert_eq!(scratch.report(&["rules", "set"], 0)["rules"][0]["reason"], "A \"${b}\"\n%{c}");
}

#[test]
fn a_forced_removal_lasts_until_the_entry_is_added_again() {
    let scratch = Scratch::with(&[("u/terragrunt.hcl", &remote("v1")), (".code/app/main.tf", MODULE)]);
    let run = |start: &[&str]| {
        scratch.tfsteady(&mapped(&[start, &["--resource", "terraform_data", "--ignore", "triggers_replace"]].concat()))
    };
    run(&["remove"]).ends_with(0).says("--force");
    run(&["remove", "--force"]).ends_with(0);
    scratch.replace("u/terragrunt.hcl", "ref=v1", "ref=v2");
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert!(in_force(&scratch, &mapped(&[])).is_empty());
    scratch.tfsteady(&mapped(&["audit"])).ends_with(0);

    run(&["add"]).ends_with(0);
    assert_eq!(in_force(&scratch, &mapped(&[])), ["terraform_data.x triggers_replace"]);
    assert!(!scratch.read("u/terragrunt.hcl").contains("tfsteady-removed"));
}

#[test]
fn a_remote_module_inside_a_units_module_is_reported_and_not_written() {
    let inner = format!("{REPOSITORY}//inner?ref=v1");
    let scratch = with_rule(&[("u/terragrunt.hcl", &remote("v1")), (".code/app/main.tf", &call("inner", &inner))]);
    scratch.write(".code/inner/main.tf", [BARE, &call("again", &inner)].concat());
    let findings = scratch.findings(&mapped(&["check"]), 1);
    assert_eq!(findings[0], "input manual u/terragrunt.hcl module.inner.module.again.terraform_data.x");
    unchanged(&scratch, &mapped(&["fix"])).says(&inner);
}

#[test]
fn installed_modules_are_found_in_the_data_directory() {
    let manifest = format!(r#"{{"Modules": [{{"Key": "m", "Source": "{REPOSITORY}", "Dir": "data/modules/m"}}]}}"#);
    let mut scratch = with_rule(&[
        ("main.tf", &call("m", REPOSITORY)),
        ("data/modules/modules.json", &manifest),
        ("data/modules/m/main.tf", BARE),
    ]);
    scratch.env.insert("TF_DATA_DIR".to_owned(), "data".to_owned());
    assert_eq!(
        lines_of(&scratch.report(&["fix", "--installed"], 0)["findings"], &["address"]),
        ["module.m.terraform_data.x"]
    );
    assert_eq!(scratch.read("data/modules/m/main.tf"), BARE);
}

#[test]
fn the_next_step_names_a_repository_once_however_it_is_spelled() {
    let other_spelling = remote("v1").replace("git::https://example.com/", "git@example.com:");
    let scratch = Scratch::with(&[("a/terragrunt.hcl", &remote("v1")), ("b/terragrunt.hcl", &other_spelling)]);
    let run = scratch.tfsteady(&["check"]).says("to examine 2 of the above");
    assert_eq!(run.stdout.matches("= \"../modules\"").count(), 1, "{}", run.stdout);
}

#[test]
fn a_rule_does_not_put_back_what_was_forced_out() {
    let scratch = with_rule(&[("u/terragrunt.hcl", &remote("v1"))]);
    scratch.write(".code/app/main.tf", MODULE.replace("[triggers_replace]", "[input]"));
    scratch.tfsteady(&mapped(&[&["remove", "--force"], &INPUT[..]].concat())).ends_with(0);
    unchanged(&scratch, &mapped(&["fix"])).ends_with(0);
}

#[test]
fn a_list_is_not_emptied_on_a_type_that_has_no_id() {
    let scratch = with_rule(&[("u/terragrunt.hcl", &remote("v1"))]);
    let module = MODULE.replace("terraform_data", "kubernetes_manifest").replace("triggers_replace", "manifest, wait");
    scratch.write(".code/app/main.tf", module);
    let force = |path| mapped(&["remove", "--force", "--resource", "*", "--ignore", path]);
    scratch.tfsteady(&force("wait")).ends_with(0);
    unchanged(&scratch, &force("manifest")).ends_with(1).says("not known to have");
}

#[test]
fn a_rule_that_is_commented_out_is_saved_again() {
    let scratch = Scratch::with(&[("main.tf", BARE)]);
    let save = [&["add", "--save", "kept", "--reason", "Set elsewhere."], &INPUT[..]].concat();
    scratch.tfsteady(&save).ends_with(0);
    scratch.write(".tfsteady.hcl", format!("/*\n{}*/\n", scratch.read(".tfsteady.hcl")));
    scratch.tfsteady(&save).ends_with(0);
    scratch.tfsteady(&["rules", "kept"]).ends_with(0);
}
