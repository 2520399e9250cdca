//! A rule fires by itself only if it is right for every use of the module.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::hcl::source;
use crate::support::{Scratch, lines_of};

pub const ROOT: &str = "terraform {\n  backend \"local\" {}\n}\n";
pub const POOL: &str = "variable \"on\" {\n  default = true\n}\n\
    resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {\n  node_count = 3\n  auto_scaling_enabled = var.on\n}\n";
const SERVICE: &str = "resource \"aws_ecs_service\" \"x\" {\n  desired_count = 2\n}\n";

pub fn call(name: &str, arguments: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"../{name}\"\n  {arguments}\n}}\n")
}

pub fn caller(value: &str) -> String {
    ROOT.to_owned() + &call("m", &format!("on = {value}"))
}

fn target(service: &str, repetition: &str) -> String {
    format!(
        "resource \"aws_appautoscaling_target\" \"t\" {{\n  {repetition}\n  resource_id = \"service/c/${{{service}}}\"\n  \
         scalable_dimension = \"ecs:service:DesiredCount\"\n  min_capacity = 1\n  max_capacity = 4\n}}\n"
    )
}

pub fn project(files: &[(&str, &str)]) -> Scratch {
    Scratch::with(&[&[("m/main.tf", POOL)], files].concat())
}

#[track_caller]
fn fires(files: &[(&str, &str)]) -> bool {
    let run = project(files).tfsteady(&["check"]);
    assert!(run.status < 2, "{}", run.text());
    run.status == 1
}

#[test]
fn every_caller_has_to_agree() {
    let (yes, no) = (caller("length([1]) > 0"), caller("false"));
    assert!(fires(&[("a/main.tf", &yes), ("b/main.tf", &yes)]));
    assert!(fires(&[("a/main.tf", &yes), ("b/main.tf", &caller("false\n  count = 0"))]));
    assert!(!fires(&[("a/main.tf", &yes), ("b/main.tf", &caller("data.a.b.c"))]));
    project(&[("a/main.tf", &yes), ("b/main.tf", &no)])
        .tfsteady(&["check", "--verbose"])
        .ends_with(0)
        .says("the rule applies to a/main.tf:4, a/main.tf:6, and not to b/main.tf:4, b/main.tf:6.");
}

#[test]
fn a_library_and_its_examples_decide_nothing() {
    assert!(!fires(&[]));
    assert!(!fires(&[("examples/main.tf", &caller("true"))]));
    assert!(!fires(&[("wrapper/main.tf", &call("m", "on = true"))]));
    assert!(fires(&[("a/main.tf", &(ROOT.to_owned() + &call("m", "")))]));
}

#[test]
fn variable_files_count_in_terraforms_order_and_others_are_possible_values() {
    let root = caller("var.on") + "variable \"on\" {\n  default = false\n}\n";
    let with = |files: &[(&str, &str)]| {
        fires(&[&[("a/main.tf", &*root), ("a/terraform.tfvars", "on = true")], files].concat())
    };
    assert!(with(&[]));
    assert!(!with(&[("a/x.auto.tfvars.json", r#"{"on": false}"#)]));
    assert!(!with(&[("environments/small.tfvars", "on = false")]));
    assert!(with(&[("b/main.tf", ROOT), ("b/small.tfvars", "on = false")]));
}

#[test]
fn a_broken_variable_file_is_named_and_decides_nothing() {
    let root = caller("var.on") + "variable \"on\" {\n  default = true\n}\n";
    let scratch = project(&[("a/main.tf", &root), ("a/terraform.tfvars", "on = [")]);
    scratch.tfsteady(&["check"]).ends_with(0).says("a/terraform.tfvars cannot be read");
}

#[test]
fn a_lookup_by_an_unknown_key_may_give_any_element() {
    let by_workspace = |second| caller(&format!("{{ dev = true, prod = {second} }}[terraform.workspace]"));
    assert!(fires(&[("a/main.tf", &by_workspace(true))]));
    assert!(!fires(&[("a/main.tf", &by_workspace(false))]));
}

#[test]
fn optional_attributes_get_their_defaults() {
    let middle = "variable \"pools\" {\n  type = map(object({ on = optional(bool, true) }))\n}\n".to_owned()
        + &call("m", "for_each = var.pools\n  on = each.value.on");
    let with =
        |pools| fires(&[("middle/main.tf", &middle), ("a/main.tf", &(ROOT.to_owned() + &call("middle", pools)))]);
    assert!(with("pools = { a = {}, b = { on = true } }"));
    assert!(!with("pools = { a = {}, b = { on = false } }"));
}

#[test]
fn a_units_inputs_count_and_a_default_of_get_env_does_not() {
    let unit = |inputs: &str| source("../m") + "inputs = " + inputs;
    let from_yaml = unit("yamldecode(file(\"values.yaml\"))");
    assert!(fires(&[("u/terragrunt.hcl", &from_yaml), ("u/values.yaml", "\"on\": true\r\n")]));
    assert!(!fires(&[("u/terragrunt.hcl", &from_yaml), ("u/values.yaml", "\"on\": false\n")]));
    assert!(!fires(&[("u/terragrunt.hcl", &unit("{ on = get_env(\"ON\", \"true\") }"))]));
}

#[test]
fn a_unit_in_json_leaves_its_modules_values_undecided() {
    let unit = r#"{"terraform": {"source": "../m"}, "inputs": {"on": false}}"#;
    assert!(!fires(&[("a/main.tf", &caller("true")), ("u/terragrunt.hcl.json", unit)]));
    assert!(fires(&[("a/main.tf", &caller("true")), ("u/terragrunt.hcl.json", &unit.replace("../m", "../other"))]));
    assert!(!fires(&[("m/backend.tf", ROOT), ("m/terragrunt.hcl.json", r#"{"inputs": {"on": false}}"#)]));
}

#[test]
fn companions_are_found_in_callers_and_in_called_modules() {
    let module = SERVICE.to_owned() + "output \"name\" {\n  value = aws_ecs_service.x.name\n}\n";
    let scaled = ROOT.to_owned() + &call("m", "") + &target("module.m.name", "");
    assert!(fires(&[("m/main.tf", &module), ("a/main.tf", &scaled)]));
    assert!(!fires(&[
        ("m/main.tf", &module),
        ("a/main.tf", &scaled),
        ("b/main.tf", &(ROOT.to_owned() + &call("m", "")))
    ]));

    let scaling =
        "variable \"name\" {}\nvariable \"on\" {}\n".to_owned() + &target("var.name", "count = var.on ? 1 : 0");
    let root = |on| [ROOT, SERVICE, &call("scaling", &format!("name = aws_ecs_service.x.name\n  on = {on}"))].concat();
    assert!(fires(&[("scaling/main.tf", &scaling), ("a/main.tf", &root(true))]));
    assert!(!fires(&[("scaling/main.tf", &scaling), ("a/main.tf", &root(false))]));
}

#[test]
fn each_format_says_where_the_value_is_and_none_shows_it() {
    let root = caller("var.key != \"\"") + "variable \"key\" {\n  sensitive = true\n}\n";
    let scratch = project(&[("a/main.tf", &root), ("a/terraform.tfvars", "\nkey = \"hunter2\"")]);
    let evidence = lines_of(&scratch.report(&["check"], 1)["findings"][0]["evidence"], &["file", "line"]);
    assert_eq!(evidence, ["a/main.tf 6", "a/terraform.tfvars 2"]);
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let run = scratch.tfsteady(&["check", "--verbose", "--format", format]).says("a/terraform.tfvars");
        assert!(!run.text().contains("hunter2"), "{format}");
    }
    let sarif: serde_json::Value =
        serde_json::from_str(&scratch.tfsteady(&["check", "--format", "sarif"]).stdout).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["relatedLocations"][0]["physicalLocation"]["region"],
        json!({ "startLine": 6 })
    );
}

#[test]
fn calls_that_double_at_every_level_are_followed() {
    let scratch = project(&[("a/main.tf", &(ROOT.to_owned() + &call("l0", "on = true")))]);
    for level in 0..30 {
        let next = call(&if level == 29 { "m".to_owned() } else { format!("l{}", level + 1) }, "on = var.on");
        let twice = [&next, &*next.replacen("module \"", "module \"again_", 1)].concat();
        scratch.write(&format!("l{level}/main.tf"), "variable \"on\" {}\n".to_owned() + &twice);
    }
    scratch.tfsteady(&["check"]).ends_with(1).says("a/main.tf:6");
}

#[test]
fn a_broken_input_makes_only_its_own_value_unknown() {
    let unit = |inputs: &str| format!("{}inputs = {{\n  {inputs}\n}}\n", source("../m"));
    assert!(fires(&[("u/terragrunt.hcl", &unit("name = local.missing\n  on = true"))]));
    assert!(!fires(&[("u/terragrunt.hcl", &unit("name = local.missing\n  on = false"))]));
    project(&[("u/terragrunt.hcl", &unit("on = local.missing"))])
        .tfsteady(&["check", "--verbose"])
        .says("the input `on` has an error")
        .says("no findings")
        .says("Not checked: 1 resource for which an automatic rule is undecided");
}

#[test]
fn one_member_of_the_settings_of_each_environment_is_followed() {
    let with = |prod: &str| {
        let locals = format!(
            "locals {{\n  dev = {{ on = true, other = data.a.b.c }}\n  prod = {prod}\n  \
             all = {{ dev = local.dev, prod = local.prod }}\n  own = local.all[terraform.workspace]\n}}\n"
        );
        fires(&[("a/main.tf", &(caller("lookup(local.own, \"on\", true)") + &locals))])
    };
    assert!(with("{ on = true }") && with("{}") && with("merge({ on = false }, local.dev)"));
    assert!(!with("{ on = false }") && !with("{ on = data.a.b.c }") && !with("{ (data.a.b.c) = false }"));
}

#[test]
fn enabled_in_an_override_file_changes_nothing() {
    let enabled = |value: bool| format!("lifecycle {{\n    enabled = {value}\n  }}");
    for is_enabled in [true, false] {
        let own = ROOT.to_owned() + SERVICE + &target("aws_ecs_service.x.name", &enabled(is_enabled));
        let overriding = format!("resource \"aws_appautoscaling_target\" \"t\" {{\n  {}\n}}\n", enabled(!is_enabled));
        assert_eq!(fires(&[("m/main.tf", &own), ("m/override.tofu", &overriding)]), is_enabled);
    }
}
