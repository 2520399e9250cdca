//! Each `unit` block of a stack is one use of its template.

use pretty_assertions::assert_eq;

use crate::support::hcl::{BARE, MODULE, REPOSITORY, source};
use crate::support::{Scratch, lines_of};
use crate::{holders, mapped, unchanged, with_rule};

const STACK: &str = "live/terragrunt.stack.hcl";
const TEMPLATE: &str = "templates/app/terragrunt.hcl";

fn block(kind: &str, name: &str, source: &str, values: &str) -> String {
    format!("{kind} \"{name}\" {{\n  source = \"{source}\"\n  path   = \"{name}\"\n  values = {values}\n}}\n")
}

fn unit(name: &str, module: &str, version: &str) -> String {
    block("unit", name, "../templates/app", &format!("{{ module = \"{module}\", version = \"{version}\" }}"))
}

fn estate(stack: &str) -> Scratch {
    let template = source(&format!("{REPOSITORY}//${{values.module}}?ref=${{values.version}}"));
    let other = BARE.replace("\"x\"", "\"y\"");
    with_rule(&[(STACK, stack), (TEMPLATE, &template), (".code/app/main.tf", MODULE), (".code/other/main.tf", &other)])
}

#[test]
fn uses_that_agree_get_one_block_with_each_source() {
    let scratch = estate(&(unit("a", "app", "v1") + &unit("b", "app", "v2")));
    assert_eq!(scratch.findings(&mapped(&["fix"]), 0), [format!("input fixed {TEMPLATE} terraform_data.x")]);
    assert_eq!(scratch.read(TEMPLATE).matches("# tfsteady-source: ").count(), 2);
    assert_eq!(scratch.report(&["check", "--strict"], 0)["summary"]["units"], 2);

    scratch.replace(STACK, "v2", "v3");
    scratch.tfsteady(&["check"]).ends_with(1).says("stale-override");
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert!(scratch.read(TEMPLATE).contains("ref=v3") && !scratch.read(TEMPLATE).contains("ref=v2"));
}

#[test]
fn a_use_that_differs_or_was_not_judged_keeps_the_template_as_it_is() {
    let scratch = estate(&(unit("a", "app", "v1") + &unit("b", "other", "v1")));
    unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("a template of its own");

    let scratch = estate(&unit("a", "app", "v1"));
    unchanged(&scratch, &mapped(&["fix", "live"])).ends_with(1).says("to the PATHs");
    scratch.write("more/terragrunt.stack.hcl", "unit {");
    unchanged(&scratch, &mapped(&["fix", "live", "templates"])).ends_with(1).says("all the stacks");
}

#[test]
fn values_pass_through_nested_stacks() {
    let scratch = estate(&block("stack", "inner", "../stacks/pair", "{ version = \"v7\" }"));
    let inner =
        block("unit", "a", "${get_repo_root()}/templates/app", "{ module = \"app\", version = values.version }");
    scratch.write("stacks/pair/terragrunt.stack.hcl", inner);
    scratch.publish("v1");
    scratch.tfsteady(&mapped(&["fix", "--strict"])).ends_with(0);
    assert!(scratch.read(TEMPLATE).contains("//app?ref=v7 ("));
}

#[test]
fn a_templates_local_module_is_edited_in_place() {
    let scratch = estate(&(unit("a", "app", "v1") + &unit("b", "app", "v1")));
    scratch.write(TEMPLATE, source("${get_repo_root()}/modules//${values.module}"));
    scratch.write("modules/app/main.tf", BARE);
    scratch.publish("v1");
    assert_eq!(scratch.findings(&["fix", "--strict"], 0), ["input fixed modules/app/main.tf terraform_data.x"]);
    assert!(holders(&scratch).is_empty());
}

#[test]
fn a_remote_template_is_named_and_not_edited() {
    let template = format!("{REPOSITORY}//units/app?ref=v1");
    let scratch = estate(&block("unit", "a", &template, "{ module = \"app\", version = \"v1\" }"));
    scratch.write(".code/units/app/terragrunt.hcl", scratch.read(TEMPLATE));
    assert_eq!(
        lines_of(&scratch.report(&["check", "live"], 0)["unexamined"], &["file", "source"]),
        [format!("{STACK} {template}")]
    );
    assert_eq!(scratch.findings(&mapped(&["check", "live"]), 1), [format!("input manual {STACK} terraform_data.x")]);
    unchanged(&scratch, &mapped(&["fix", "live"])).says(&format!("change the template {template}"));
}

#[test]
fn a_stack_that_contains_itself_ends() {
    let scratch = estate(&block("stack", "again", "${get_repo_root()}/live", "{}"));
    scratch.publish("v1");
    scratch.tfsteady(&["check", "--strict", "live"]).ends_with(1).says("nest too deeply");
}

#[test]
fn a_template_without_its_file_is_not_examined_and_no_error() {
    for (kind, file) in [("unit", "terragrunt.hcl"), ("stack", "terragrunt.stack.hcl")] {
        let scratch = estate(&block(kind, "files", "../files", "{}\n  no_validation = true"));
        scratch.write("files/notes.txt", "");
        scratch.tfsteady(&["check", "live"]).ends_with(0).says(&format!("the template's folder has no {file}"));
    }
}

#[cfg(unix)]
#[test]
fn a_template_file_that_cannot_be_read_is_not_called_missing() {
    let scratch = estate(&block("unit", "files", "../.files", "{}"));
    scratch.write(".files/notes.txt", "");
    std::os::unix::fs::symlink("terragrunt.hcl", scratch.root.join(".files/terragrunt.hcl")).unwrap();
    let report = scratch.tfsteady(&["check", "--format", "json", "live"]).stdout;
    assert!(report.contains("cannot be read") && !report.contains("folder has no"), "{report}");
}

/// A rule that holds where `var.a` is true, and a stack whose one unit makes it so.
fn deciding(inside_the_unit: &str) -> Scratch {
    let stack = block("unit", "a", "../templates/app", &format!("{{ a = true }}\n{inside_the_unit}"));
    let template = source("${get_repo_root()}/module") + "inputs = { a = try(values.a, false) }\n";
    let module = format!("variable \"a\" {{\n  type = bool\n}}\n{BARE}");
    let scratch = with_rule(&[(STACK, &stack), (TEMPLATE, &template), ("module/main.tf", &module), (".git/HEAD", "")]);
    scratch.replace(".tfsteady.hcl", "  ignore", "  when = input == true\n  ignore");
    scratch
}

#[test]
fn a_template_that_is_also_run_by_itself_has_a_say() {
    let scratch = deciding("");
    scratch.tfsteady(&["check"]).ends_with(1);
    scratch.write("templates/app/.terraform.lock.hcl", "");
    unchanged(&scratch, &["fix"]).ends_with(0);
}

#[test]
fn what_a_stack_includes_is_not_examined_and_decides_nothing() {
    let including = deciding("");
    including.write(STACK, including.read(STACK) + "include \"more\" {\n  path = \"more.hcl\"\n}\n");
    for scratch in [including, deciding("autoinclude {\n  terraform {}\n}")] {
        unchanged(&scratch, &["fix", "--strict"]).ends_with(1).says("include");
    }
}

#[test]
fn a_hidden_or_ignored_stack_that_needs_another_block_keeps_the_template_as_it_is() {
    for folder in [".other", "ignored"] {
        let scratch = estate(&unit("a", "app", "v1"));
        scratch.write(".gitignore", "ignored\n");
        scratch.write(&format!("{folder}/terragrunt.stack.hcl"), unit("b", "other", "v1"));
        unchanged(&scratch, &mapped(&["fix"])).ends_with(1);
    }
}
