//! `add`: which entries it takes, and an address from a plan as its pattern and that of `remove`.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::hcl::{BARE, REPOSITORY, RULE, call, remote, source};
use crate::support::plans::{plan, record};
use crate::support::{Scratch, VM};
use crate::{mapped, unchanged};

fn estate() -> Scratch {
    Scratch::with(&[
        (".tfsteady.hcl", ""),
        ("live/main.tf", &[BARE, &call("app", "../modules/app"), &call("far", "acme/far/aws")].concat()),
        ("modules/app/main.tf", &[BARE, &call("db", "../db")].concat()),
        ("modules/db/main.tf", BARE),
    ])
}

fn adding<'a>(address: &'a str, paths: &[&'a str]) -> Vec<&'a str> {
    [&["add", "--resource", address, "--ignore", "input"], paths].concat()
}

#[test]
fn it_leads_through_the_calls_whatever_its_keys_hold() {
    let scratch = estate();
    let address = r#"module.app["a.b[\"]"].module.db[0].terraform_data.x["c"]"#;
    assert_eq!(scratch.findings(&adding(address, &["live"]), 1), ["add manual modules/db/main.tf terraform_data.x"]);
    scratch.tfsteady(&adding(address, &[])).ends_with(0).says("reaches every instance");
    assert_eq!(
        scratch.findings(&["remove", "--resource", address, "--ignore", "input"], 0),
        ["remove fixed modules/db/main.tf terraform_data.x"]
    );
}

#[test]
fn it_starts_at_a_root_or_a_unit() {
    let scratch = estate();
    unchanged(&scratch, &adding("module.db.terraform_data.x", &[])).says("No resource matches");
    scratch.write("unit/terragrunt.hcl", source("../modules//app"));
    assert_eq!(
        scratch.findings(&adding("module.db.terraform_data.x", &[]), 0),
        ["add fixed modules/db/main.tf terraform_data.x"]
    );
}

#[test]
fn a_remote_module_takes_a_flag() {
    unchanged(&estate(), &adding("module.far.terraform_data.x", &[])).ends_with(2).says("--vendor");
}

fn called_twice() -> Scratch {
    let root = [BARE, &call("blue", "./m"), &call("green", "./m")].concat();
    Scratch::with(&[("main.tf", &root), ("m/main.tf", BARE)])
}

#[test]
fn an_instance_of_the_root_is_not_its_namesake_in_a_module() {
    let request = ["add", "--resource", "terraform_data.x[0]", "--ignore", "input"];
    assert_eq!(called_twice().findings(&request, 0), ["add fixed main.tf terraform_data.x"]);
    unchanged(&called_twice(), &["add", "--resource", "terraform_data.x[0]y", "--ignore", "input"]).ends_with(2);
}

#[test]
fn one_call_of_a_module_gets_a_note_about_the_others() {
    let request = ["add", "--resource", "module.blue.terraform_data.x", "--ignore", "input"];
    called_twice().tfsteady(&request).ends_with(0).says("has other calls too");
}

const OF_BLUE: [&str; 5] = ["add", "--resource", "module.blue.terraform_data.x", "--ignore", "input"];

fn unit_that_calls_twice() -> Scratch {
    let app = call("blue", "./m") + &call("green", "./m");
    Scratch::with(&[("terragrunt.hcl", &remote("v1")), (".code/app/main.tf", &app), (".code/app/m/main.tf", BARE)])
}

#[test]
fn the_other_call_is_named_in_a_unit_and_higher_up() {
    unit_that_calls_twice().tfsteady(&mapped(&OF_BLUE)).ends_with(0).says("other calls too, such as module.green");

    let scratch = called_twice();
    scratch.write("m/main.tf", call("db", "./db"));
    scratch.write("m/db/main.tf", BARE);
    for pattern in ["module.blue.module.db.terraform_data.x", "module.b*.module.db.terraform_data"] {
        scratch.tfsteady(&adding(pattern, &["--diff"])).says("other calls too, such as module.green");
    }
    let run = scratch.tfsteady(&adding("module.*.module.db.terraform_data.x", &[])).ends_with(0);
    assert!(!run.text().contains("other calls"), "{}", run.text());
}

#[test]
fn a_rule_for_one_call_does_not_write_for_the_other() {
    let scratch = unit_that_calls_twice();
    let rule = |resources: &str| RULE.replace("[\"terraform_data\"]", resources);
    scratch.write(".tfsteady.hcl", rule(r#"["module.blue.terraform_data"]"#));
    unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("module.green uses the same block");
    scratch.write(".tfsteady.hcl", rule("[\"terraform_data\"]\nexcept = [\".:module.green.terraform_data.x\"]"));
    unchanged(&scratch, &mapped(&["fix"])).ends_with(0);
    scratch.write(".tfsteady.hcl", rule(r#"["module.blue.terraform_data", "module.green.terraform_data"]"#));
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0).says("1 fixed");
}

/// The download of `x` calls its folder `sub`, and so do `blue` and `green`.
fn calls_into_a_download() -> Scratch {
    let sub = "./.terraform/modules/x/sub";
    let module = |key, source, directory| json!({ "Key": key, "Source": source, "Dir": directory });
    let modules = [
        module("x", REPOSITORY, ".terraform/modules/x"),
        module("x.sub", "./sub", sub),
        module("blue", sub, sub),
        module("green", sub, sub),
    ];
    Scratch::with(&[
        ("main.tf", &[call("x", REPOSITORY), call("blue", sub), call("green", sub)].concat()),
        (".terraform/modules/modules.json", &json!({ "Modules": modules }).to_string()),
        (".terraform/modules/x/main.tf", &call("sub", "./sub")),
        (".terraform/modules/x/sub/main.tf", BARE),
    ])
}

#[test]
fn a_local_call_into_a_download_shares_its_override() {
    for pattern in ["module.blue.terraform_data.x", "module.x.module.sub.terraform_data.x"] {
        let scratch = calls_into_a_download();
        scratch.tfsteady(&adding(pattern, &["--installed"])).ends_with(0).says("has other calls too");
        assert!(scratch.read(".terraform/modules/x/sub/zz_tfsteady_override.tf").contains("input"));
    }
}

#[test]
fn an_override_in_a_download_does_not_hide_the_edit_of_a_local_call() {
    let (scratch, input) = (calls_into_a_download(), |text| json!({ "input": text }));
    let change = |call| record(&format!("{call}.terraform_data.x"), &["update"], input("a"), input("b"));
    scratch.write("plan.json", plan(&[change("module.x.module.sub"), change("module.blue")]).to_string());
    let fix = ["fix", "--installed", "--plan", "plan.json", "--accept", "module.x.module.sub.terraform_data.x:input"];
    unchanged(&scratch, &fix).ends_with(1).says("also changes it on module.blue.terraform_data.x");
}

const VPC: &str = "resource \"aws_vpc\" \"x\" {\n  tags = { Name = \"main\" }\n}\n";

fn add<'a>(resource: &'a str, path: &'a str) -> [&'a str; 5] {
    ["add", "--resource", resource, "--ignore", path]
}

fn with_input(value: &str) -> Scratch {
    Scratch::with(&[("main.tf", &format!("resource \"terraform_data\" \"x\" {{\n  input = {value}\n}}\n"))])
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
