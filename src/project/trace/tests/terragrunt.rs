//! Units, the files that they include or read, and stacks.

use super::*;

const SOURCE: &str = "terraform {\n  source = \"${get_repo_root()}/m\"\n}\n";
const INCLUDE: &str = "include {\n  path = find_in_parent_folders(\"app.hcl\")\n}\n";
const TAGGED: &str = "variable \"tags\" {\n  type = map(string)\n}\nresource \"t\" \"x\" {\n  tags = var.tags\n}\n";

fn units(shared: &str, dev: &str, prod: &str) -> TestProject {
    let files = [("m/main.tf", SIZED), ("app.hcl", shared), ("dev/terragrunt.hcl", dev), ("prod/terragrunt.hcl", prod)];
    project(&files).planned_in("prod")
}

#[test]
fn an_input_or_a_default_is_set_in_the_unit() {
    let own = format!("{SOURCE}inputs = {{\n  size = \"medium\"\n}}\n");
    assert_eq!(
        units("", &own, &own).adopt_input("medium", "large"),
        "prod/terragrunt.hcl | -size = \"medium\" | +size = \"large\""
    );
    let told = units("", SOURCE, SOURCE).adopt_input("small", "large");
    assert!(
        told.starts_with("prod/terragrunt.hcl") && told.ends_with("+inputs = { | +size = \"large\" | +}"),
        "{told}"
    );
}

#[test]
fn an_included_input_is_edited_only_if_no_other_unit_takes_it() {
    let shared = format!("{SOURCE}inputs = {{\n  size = \"medium\"\n}}\n");
    let told = units(&shared, INCLUDE, INCLUDE).adopt_input("medium", "large");
    assert!(
        told.starts_with("prod/terragrunt.hcl") && told.ends_with("+inputs = { | +size = \"large\" | +}"),
        "{told}"
    );
    let replacing = format!("{INCLUDE}inputs = {{ size = \"tiny\" }}\n");
    assert_eq!(
        units(&shared, &replacing, INCLUDE).adopt_input("medium", "large"),
        "app.hcl | -size = \"medium\" | +size = \"large\""
    );
}

#[test]
fn a_shared_map_is_copied_unless_the_merge_is_deep() {
    let shared = format!("{SOURCE}inputs = {{\n  tags = {{ A = \"1\", B = \"1\" }}\n}}\n");
    for (strategy, has_copy) in [("shallow", true), ("deep", false)] {
        let unit = INCLUDE.replace("}\n", &format!("  merge_strategy = \"{strategy}\"\n}}\n"));
        let project = project(&[
            ("m/main.tf", TAGGED),
            ("app.hcl", &shared),
            ("dev/terragrunt.hcl", &unit),
            ("prod/terragrunt.hcl", &unit),
        ]);
        let told = project.planned_in("prod").adopt("t.x", "tags[\"A\"]", json!("1"), json!("2"));
        assert!(told.starts_with("prod/terragrunt.hcl") && told.contains("+A = \"2\""), "{told}");
        assert_eq!(told.contains("+B = \"1\""), has_copy, "{told}");
    }
}

#[test]
fn a_file_that_units_read_is_edited_where_only_this_one_reads_it() {
    let shared = "locals {\n  dev  = \"medium\"\n  prod = \"medium\"\n}\n";
    let unit = |inputs: &str| {
        format!("{SOURCE}locals {{\n  app = read_terragrunt_config(\"../app.hcl\").locals\n}}\ninputs = {inputs}\n")
    };
    let (dev, prod) = (unit("{ size = local.app.dev }"), unit("{ size = local.app.prod }"));
    assert_eq!(
        units(shared, &dev, &prod).adopt_input("medium", "large"),
        "app.hcl | -prod = \"medium\" | +prod = \"large\""
    );
    assert_eq!(units(shared, &prod, &prod).adopt_input("medium", "large"), "Resource t.x in dev at app.hcl:3");
    let merging = unit("merge(local.app, {})");
    let told = units("locals {\n  size = \"medium\"\n}\n", &merging, &merging).adopt_input("medium", "large");
    assert!(told.ends_with("+inputs = merge(local.app, { size = \"large\" })"), "{told}");
}

#[test]
fn a_setting_of_the_unit_and_a_unit_without_code_object() {
    let locals = "locals {\n  size = \"medium\"\n}\ninputs = { size = local.size }\n";
    let unit = format!("{locals}{SOURCE}remote_state {{\n  config = {{ key = local.size }}\n}}\n");
    assert_eq!(
        units("", SOURCE, &unit).adopt_input("medium", "large"),
        "Setting remote_state.config at prod/terragrunt.hcl:2"
    );
    let reading = "inputs = { size = read_terragrunt_config(\"../app.hcl\").locals.size }\n";
    let remote = format!("terraform {{\n  source = \"git::https://example.com/m.git?ref=v1\"\n}}\n{reading}");
    assert_eq!(
        units(locals, &remote, &format!("{SOURCE}{reading}")).adopt_input("medium", "large"),
        "Call inputs in dev at app.hcl:2"
    );
}

#[test]
fn an_input_from_outside_the_code_is_not_adopted() {
    for (expression, expected) in
        [("get_env(\"SIZE\", \"medium\")", "Environment"), ("dependency.a.outputs.size", "FromResource")]
    {
        let unit = format!("inputs = {{ size = {expression} }}\n{SOURCE}");
        let project = units("", SOURCE, &unit).with_variables(json!({"size": "medium"}));
        assert_eq!(project.adopt_input("medium", "large"), format!("{expected} at prod/terragrunt.hcl:1"));
    }
}

#[test]
fn a_unit_takes_values_from_yaml_and_from_the_files_that_it_passes() {
    let yaml = format!("{SOURCE}inputs = yamldecode(file(\"c.yaml\"))\n");
    let reading = format!("{SOURCE}inputs = jsondecode(read_tfvars_file(\"a.tfvars\"))\n");
    let passing = SOURCE.replace("\n}\n", "\n  extra_arguments \"a\" {\n    commands = [\"plan\", \"apply\"]\n    required_var_files = [\"a.tfvars\"]\n  }\n}\n");
    for (unit, name, text) in [
        (yaml, "prod/c.yaml", "size: medium\n"),
        (reading, "prod/a.tfvars", "size = \"medium\"\n"),
        (passing, "prod/a.tfvars", "size = \"medium\"\n"),
    ] {
        let project = project(&[("m/main.tf", SIZED), ("prod/terragrunt.hcl", &unit), (name, text)]);
        let expected = format!("{name} | -{} | +{}", text.trim(), text.trim().replace("medium", "large"));
        assert_eq!(project.planned_in("prod").adopt_input("medium", "large"), expected);
    }
}

#[test]
fn a_unit_of_a_stack_gets_its_own_values() {
    let block = |name: &str, values: &str| {
        format!("unit \"{name}\" {{\n  source = \"../template\"\n  path   = \"{name}\"\n{values}}}\n")
    };
    let stack = block("a", "  values = { size = \"medium\" }\n") + &block("b", "");
    let template = format!("{SOURCE}inputs = {{ size = try(values.size, \"tiny\") }}\n");
    let project = || {
        project(&[("m/main.tf", SIZED), ("template/terragrunt.hcl", &template), ("live/terragrunt.stack.hcl", &stack)])
    };
    let told = project().planned_in("live/.terragrunt-stack/a").adopt_input("medium", "large");
    assert_eq!(told, "live/terragrunt.stack.hcl | -values = { size = \"medium\" } | +values = { size = \"large\" }");
    let told = project().planned_in("live/.terragrunt-stack/b").adopt_input("tiny", "large");
    assert_eq!(told, "live/terragrunt.stack.hcl | +values = { | +size = \"large\" | +}");
}

#[test]
fn a_module_that_is_installed_in_the_cache_of_a_unit_is_read() {
    let source = "git::https://example.com/m.git?ref=v1";
    let module = format!("variable \"size\" {{}}\nmodule \"m\" {{\n  source = \"{source}\"\n  size   = var.size\n}}\n");
    let manifest = json!({"Modules": [{"Key": "m", "Source": source, "Dir": ".terraform/modules/m"}]}).to_string();
    let project = project(&[
        ("m/main.tf", &module),
        ("prod/terragrunt.hcl", &format!("{SOURCE}inputs = {{ size = \"medium\" }}\n")),
        ("prod/.terragrunt-cache/a/b/.terraform/modules/modules.json", &manifest),
        ("prod/.terragrunt-cache/a/b/.terraform/modules/m/main.tf", SIZED),
    ]);
    let told = project.planned_in("prod").adopt("module.m.t.x", "input", json!("medium"), json!("large"));
    assert!(told.ends_with("+inputs = { size = \"large\" }"), "{told}");
}
