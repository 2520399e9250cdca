//! No change that somebody meant is hidden, and no secret is printed.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::hcl::call;
use crate::support::{Scratch, VM};
use crate::{in_force, unchanged};

const SECRET: &str = "must-not-be-printed";
const VPC: &str = "resource \"aws_vpc\" \"x\" {\n  tags = { Name = \"main\" }\n}\n";

fn add<'a>(resource: &'a str, path: &'a str) -> [&'a str; 5] {
    ["add", "--resource", resource, "--ignore", path]
}

fn with_input(value: &str) -> Scratch {
    Scratch::with(&[("main.tf", &format!("resource \"terraform_data\" \"x\" {{\n  input = {value}\n}}\n"))])
}

/// A plan that puts `after` back, where something outside has made it `before`.
fn reverting(module: &str, resource_type: &str, before: &serde_json::Value, after: &serde_json::Value) -> String {
    let record = |before, after| {
        let address = format!("{module}.{resource_type}.x");
        let change = json!({ "actions": ["update"], "before": before, "after": after });
        json!([{ "address": address.trim_start_matches('.'), "module_address": module, "mode": "managed", "type": resource_type, "name": "x", "change": change }])
    };
    json!({ "resource_changes": record(before, after), "resource_drift": record(after, before) }).to_string()
}

#[test]
fn a_key_of_an_object_is_refused_with_the_spelling_that_works() {
    unchanged(&with_input("{ a = 1, b = 2 }"), &add("terraform_data", "input[\"a\"]"))
        .ends_with(2)
        .says("Write input.a.");
    unchanged(&with_input("var.anything"), &add("terraform_data", "input[\"a\"]"))
        .ends_with(1)
        .says("If input is an object");
    with_input("tomap({ a = 1 })").tfsteady(&add("terraform_data", "input[\"a\"]")).ends_with(0).says("1 fixed");
}

#[test]
fn a_plan_spells_an_attribute_of_an_object_with_a_dot() {
    let scratch = with_input("{ a = 1 }");
    scratch.write(
        "plan.json",
        reverting("", "terraform_data", &json!({ "input": { "a": 1, "b": 2 } }), &json!({ "input": { "a": 1 } })),
    );
    scratch.tfsteady(&["fix", "--plan", "plan.json", "--accept", "*"]).ends_with(0);
    assert_eq!(in_force(&scratch, &[]), ["terraform_data.x input.b"]);
}

#[test]
fn a_key_has_no_wildcards() {
    unchanged(&Scratch::with(&[("main.tf", VPC)]), &add("aws_*", "tags[\"hidden-*\"]"))
        .ends_with(2)
        .says("no wildcards");
}

#[test]
fn a_key_that_the_block_sets_is_written_with_a_note() {
    Scratch::with(&[("main.tf", VPC)])
        .tfsteady(&add("aws_vpc", "tags[\"Name\"]"))
        .ends_with(0)
        .says("sets tags[\"Name\"] itself");
}

#[test]
fn a_reason_is_not_a_skip_comment() {
    let scratch = Scratch::with(&[("main.tf", VM)]);
    scratch
        .tfsteady(&[&add("vsphere_virtual_machine", "name")[..], &["--reason", "tfsteady-skip: all"]].concat())
        .ends_with(0);
    scratch.tfsteady(&["check"]).ends_with(1);
}

#[test]
fn only_the_installed_copy_that_drifts_gets_the_entry() {
    let module = |name| json!({ "Key": name, "Source": "a/b/aws", "Dir": format!(".terraform/modules/{name}") });
    let scratch = Scratch::with(&[
        ("main.tf", &(call("one", "a/b/aws") + &call("two", "a/b/aws"))),
        (".terraform/modules/modules.json", &json!({ "Modules": [module("one"), module("two")] }).to_string()),
        (".terraform/modules/one/main.tf", VPC),
        (".terraform/modules/two/main.tf", VPC),
        (
            "plan.json",
            &reverting("module.two", "aws_vpc", &json!({ "tags": { "Owner": "a" } }), &json!({ "tags": {} })),
        ),
    ]);
    scratch.tfsteady(&["fix", "--plan", "plan.json", "--installed"]).ends_with(0);
    assert_eq!(in_force(&scratch, &["--installed"]), ["module.two.aws_vpc.x tags[\"Owner\"]"]);
}

#[test]
fn no_format_prints_a_string_of_the_source() {
    let minified = json!({ "resource": { "a_b": { "c": { "d": SECRET } }, "vsphere_virtual_machine": { "vm": { "name": SECRET } } } });
    let scratch = Scratch::with(&[
        ("json/main.tf.json", &minified.to_string()),
        ("line/main.tf", &format!("resource \"vsphere_virtual_machine\" \"vm\" {{ name = \"{SECRET}\" }}\n")),
        ("broken/main.tf", &format!("locals {{\n  password = \"{SECRET}\n}}\n")),
        ("long/main.tf", &format!("x = \"{}\" }}\n", SECRET.repeat(100))),
    ]);
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let text = scratch.tfsteady(&["check", "--format", format]).ends_with(2).text();
        assert!(!text.contains(SECRET), "{text}");
    }
}

#[test]
fn no_format_prints_a_value_with_a_secrets_name() {
    let settings =
        |value: &str| json!({ "app_settings": { "API_KEY": value, "Db.Password": value, "auth-token": value } });
    let plan = reverting("", "azurerm_linux_web_app", &settings(SECRET), &settings(&format!("{SECRET}2")));
    let scratch = Scratch::with(&[("main.tf", "resource \"azurerm_linux_web_app\" \"x\" {}\n"), ("plan.json", &plan)]);
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let text = scratch.tfsteady(&["check", "--plan", "plan.json", "--format", format]).ends_with(1).text();
        assert!(!text.contains(SECRET), "{text}");
    }
}
