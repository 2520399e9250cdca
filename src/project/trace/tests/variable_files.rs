//! Which `.tfvars` file a root's value goes into.

use super::*;

fn environments(dev: &str, prod: &str) -> TestProject {
    let code = format!("{BACKEND}variable \"env\" {{}}\n{SIZED}resource \"t\" \"y\" {{\n  input = 1\n}}\n");
    project(&[("main.tf", &code), ("env/dev.tfvars", dev), ("env/prod.tfvars", prod)])
}

const DEV: &str = "env  = \"dev\"\nsize = \"medium\"\n";
const PROD: &str = "env  = \"prod\"\nsize = \"medium\"\n";
const IN_PROD: &str = "env/prod.tfvars | -size = \"medium\" | +size = \"large\"";

#[test]
fn the_trail_leads_through_a_call_and_a_local_to_the_file() {
    let root =
        format!("{BACKEND}variable \"sizes\" {{}}\nlocals {{\n  size = lookup(var.sizes, \"web\", \"tiny\")\n}}\n")
            + "module \"m\" {\n  source = \"./m\"\n  size   = local.size\n}\n";
    for (name, text, expected) in [
        ("terraform.tfvars", "sizes = {\n  db  = \"small\"\n  web = \"small\"\n}\n", "+web = \"large\""),
        ("a.auto.tfvars.json", "{\"sizes\": {\"web\": \"small\"}}\n", "+{\"sizes\": {\"web\": \"large\"}}"),
    ] {
        let told = project(&[("main.tf", &root), ("m/main.tf", SIZED), (name, text)]).adopt(
            "module.m.t.x",
            "input",
            json!("small"),
            json!("large"),
        );
        assert!(told.starts_with(name) && told.ends_with(expected), "{told}");
    }
}

#[test]
fn the_arguments_or_the_variables_of_the_plan_tell_the_file() {
    let project = || environments(DEV, PROD).with_variables(json!({"env": "prod", "size": "medium"}));
    assert_eq!(project().adopt_input("medium", "large"), IN_PROD);
    assert_eq!(project().run_with(&["-var-file=env/prod.tfvars"]).adopt_input("medium", "large"), IN_PROD);
    let subset = environments("size = \"medium\"\n", PROD).with_variables(json!({"env": "prod", "size": "medium"}));
    assert_eq!(subset.adopt_input("medium", "large"), IN_PROD);
}

#[test]
fn files_that_fit_alike_are_named() {
    let project = environments(PROD, PROD).with_variables(json!({"env": "prod", "size": "medium"}));
    assert_eq!(project.adopt_input("medium", "large"), "env/dev.tfvars or env/prod.tfvars at main.tf:5");
}

#[test]
fn a_literal_reaches_the_root_as_it_is_run_with_another_file() {
    let project = environments(DEV, PROD).with_variables(json!({"env": "prod", "size": "medium"}));
    assert_eq!(project.adopt("t.y", "input", json!(1), json!(2)), "Resource t.y in . in env/dev.tfvars at main.tf:12");
}

#[test]
fn a_file_of_common_values_is_shared() {
    let code = format!("{BACKEND}variable \"env\" {{}}\n{SIZED}");
    let files = [
        ("main.tf", &*code),
        ("common.tfvars", "size = \"medium\"\n"),
        ("dev.tfvars", "env = \"dev\"\n"),
        ("prod.tfvars", "env = \"prod\"\n"),
    ];
    let project = project(&files).with_variables(json!({"env": "prod", "size": "medium"}));
    assert_eq!(project.adopt_input("medium", "large"), "Resource t.x in . in dev.tfvars at common.tfvars:1");
}

#[test]
fn a_default_is_replaced_in_the_file_of_this_plan() {
    let passed =
        environments("env = \"dev\"\n", "env = \"prod\"\n").with_variables(json!({"env": "prod", "size": "small"}));
    assert_eq!(
        passed.adopt_input("small", "large"),
        "env/prod.tfvars | -env = \"prod\" | +env  = \"prod\" | +size = \"large\""
    );
    let code = format!("{BACKEND}{SIZED}");
    assert_eq!(project(&[("main.tf", &code)]).adopt_input("small", "large"), "terraform.tfvars | +size = \"large\"");
    let ignoring = project(&[("main.tf", &code), (".gitignore", "*.tfvars\n")]);
    assert_eq!(ignoring.adopt_input("small", "large"), "main.tf | -default = \"small\" | +default = \"large\"");
}

#[test]
fn a_value_from_the_command_line_is_not_adopted() {
    let project = || project(&[("main.tf", SIZED), ("terraform.tfvars", "size = \"medium\"\n")]);
    assert_eq!(
        project().with_variables(json!({"size": "tiny"})).adopt_input("tiny", "large"),
        "CommandLine at main.tf:1"
    );
    let named = project().with_variables(json!({"size": "medium"})).run_with(&["-var=size=medium"]);
    assert_eq!(named.adopt_input("medium", "large"), "CommandLine at main.tf:1");
}

#[test]
fn a_file_that_two_roots_may_be_passed_is_shared() {
    let code = format!("{BACKEND}{SIZED}");
    let project = project(&[("a/main.tf", &code), ("b/main.tf", &code), ("prod.tfvars", "size = \"medium\"\n")]);
    let told = project.planned_in("a").run_with(&["-var-file=../prod.tfvars"]).adopt_input("medium", "large");
    assert_eq!(told, "Resource t.x in b in prod.tfvars at prod.tfvars:1");
}
