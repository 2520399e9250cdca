//! The other workspaces of a root read its code too.

use std::time::{Duration, SystemTime};

use super::*;

const SHARED: &str = "Resource t.x in other workspaces at ";

fn in_workspace(name: &'static str, files: &[(&str, &str)]) -> TestProject {
    TestProject { workspace: Some(name), ..project(files) }
}

/// Changes `input` from 1 to 9 in the workspace `app-dev`.
fn adopt_in_dev(locals: &str, input: &str) -> String {
    let locals = format!("locals {{\n  env = trimprefix(terraform.workspace, \"app-\")\n  {locals}\n}}\n");
    in_workspace("app-dev", &[("main.tf", &(locals + &resource(&format!("  input = {input}"))))]).adopt_input(1, 9)
}

#[test]
fn each_sign_of_several_workspaces_makes_a_literal_shared() {
    let plain = resource("  input = 1");
    for sign in [
        ("a.tf", "output \"name\" {\n  value = terraform.workspace\n}\n"),
        ("a.tf", "terraform {\n  backend \"s3\" {\n    workspace_key_prefix = \"a\"\n  }\n}\n"),
        ("a.tf", "terraform {\n  cloud {\n    workspaces {\n      tags = [\"a\"]\n    }\n  }\n}\n"),
        (".terraform/environment", "dev"),
        ("terraform.tfstate.d/dev/terraform.tfstate", "{}"),
    ] {
        for workspace in [None, Some("default")] {
            let project = TestProject { workspace, ..project(&[("main.tf", &plain), sign]) };
            assert_eq!(project.adopt_input(1, 9), format!("{SHARED}main.tf:2"), "{sign:?}");
        }
    }
    assert_eq!(in_workspace("dev", &[("main.tf", &plain)]).adopt_input(1, 9), format!("{SHARED}main.tf:2"));
}

#[test]
fn a_root_with_one_workspace_keeps_its_literals() {
    let (plain, edited) = (resource("  input = 1"), "main.tf | -input = 1 | +input = 9");
    let named = "terraform {\n  cloud {\n    workspaces {\n      name = \"a\"\n    }\n  }\n}\n";
    assert_eq!(in_workspace("default", &[("main.tf", &plain)]).adopt_input(1, 9), edited);
    assert_eq!(in_workspace("a", &[("main.tf", &plain), ("a.tf", named)]).adopt_input(1, 9), edited);
}

#[test]
fn a_value_that_another_name_leads_to_is_shared() {
    for (locals, input) in [
        ("", "local.env == \"prod\" ? 2 : 1"),
        ("", "local.env == \"dev\" || local.env == \"test\" ? 1 : 2"),
        ("", "contains([\"dev\", \"test\"], local.env) ? 1 : 2"),
        ("", "upper(local.env) == \"DEV\" || upper(local.env) == \"TEST\" ? 1 : 2"),
        ("", "can(regex(\"^(dev|test)$\", local.env)) ? 1 : 2"),
        ("", "startswith(local.env, \"dev\") ? 1 : 2"),
        ("small = 1", "{ dev = local.small, test = local.small }[local.env]"),
        ("m = { small = 1, large = 2 }", "local.m[{ dev = \"small\", test = \"small\", prod = \"large\" }[local.env]]"),
        ("m = { dev = {}, prod = {} }", "merge({ size = 1 }, local.m[local.env], var.unknown).size"),
        ("small = 1", "{ \"ved\" = local.small, \"tset\" = local.small }[strrev(local.env)]"),
    ] {
        let told = adopt_in_dev(locals, input);
        assert!(!told.contains('+'), "{input}: {told}");
    }
}

#[test]
fn a_value_that_only_this_name_leads_to_is_adopted() {
    for (locals, input, edited) in [
        ("", "local.env == \"dev\" ? 1 : 2", "? 9 : 2"),
        ("m = { dev = 1, prod = 1 }", "local.m[local.env]", "{ dev = 9, prod = 1 }"),
        ("m = { prod = 2 }", "lookup(local.m, local.env, 1)", "{ prod = 2, dev = 9 }"),
    ] {
        let told = adopt_in_dev(locals, input);
        assert!(told.ends_with(edited), "{input}: {told}");
    }
}

#[test]
fn a_data_file_for_each_workspace_is_edited() {
    let code = resource("  input = yamldecode(file(\"${terraform.workspace}.yaml\")).size");
    let project = in_workspace("dev", &[("main.tf", &code), ("dev.yaml", "size: 1\n"), ("prod.yaml", "size: 1\n")]);
    assert_eq!(project.adopt_input(1, 9), "dev.yaml | -size: 1 | +size: 9");
}

#[test]
fn a_variable_file_is_shared_unless_it_is_for_one_workspace() {
    let adopt = |files: &[&str]| {
        let all: Vec<_> = files.iter().map(|name| (*name, "size = \"a\"\n")).chain([("main.tf", SIZED)]).collect();
        in_workspace("dev", &all).run_with(&[&format!("-var-file={}", files[0])]).adopt_input("a", "b")
    };
    assert!(adopt(&["dev.tfvars"]).starts_with("dev.tfvars | "));
    assert!(adopt(&["small.tfvars", "large.tfvars"]).starts_with("small.tfvars | "));
    assert_eq!(adopt(&["all.tfvars"]), "Resource t.x in other workspaces in all.tfvars at all.tfvars:1");
}

#[test]
fn a_workspace_that_was_selected_after_a_plan_is_not_its_own() {
    let project = project(&[(".terraform/environment", "dev"), ("plan.json", "{}")]);
    let (plan, hour) = (project.directory.join("plan.json"), Duration::from_secs(3600));
    for (saved, expected) in [(SystemTime::now() + hour, Some("dev")), (SystemTime::now() - hour, None)] {
        fs::File::options().write(true).open(&plan).unwrap().set_modified(saved).unwrap();
        assert_eq!(Options::default().workspace_of_plan(&project.directory, &plan).as_deref(), expected);
    }
}
