//! An address from a plan, as the pattern of `add` and `remove`.

use pretty_assertions::assert_eq;

use crate::support::Scratch;
use crate::support::hcl::{BARE, call, source};
use crate::unchanged;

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
