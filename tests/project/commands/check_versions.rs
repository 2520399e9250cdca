//! `auto_scaling_enabled` exists in azurerm 4 and not in 3, where ignoring it fails validation.

use std::os::unix::fs::symlink;

use crate::support::Scratch;
use crate::support::hcl::{call, generate, requires, source};
use crate::{unchanged, with_rule};

const ADD: [&str; 6] =
    ["add", "--resource", "azurerm_kubernetes_cluster_node_pool", "--ignore", "auto_scaling_enabled", "pool"];

fn with_pool(files: &[(&str, &str)]) -> Scratch {
    let scratch = with_rule(files);
    scratch.write("pool/main.tf", "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {}\n");
    scratch
}

fn old() -> String {
    requires("azurerm", "~> 3.0")
}

fn caller() -> String {
    call("m", "../pool")
}

#[track_caller]
fn assert_refused(files: &[(&str, &str)]) {
    unchanged(&with_pool(files), &ADD).ends_with(2).says("has no `auto_scaling_enabled`");
}

#[test]
fn a_caller_outside_the_paths_counts() {
    assert_refused(&[("root/main.tf", &(old() + &caller())), ("new/main.tf", &caller())]);
}

#[test]
fn a_provider_is_matched_by_its_source() {
    assert_refused(&[("root/main.tf", &(requires("azure", "~> 3.0") + &caller()))]);
}

#[test]
fn a_sibling_module_counts() {
    assert_refused(&[("root/main.tf", &(caller() + &call("other", "../other"))), ("other/main.tf", &old())]);
}

#[test]
fn a_generated_constraint_counts() {
    assert_refused(&[(
        "u/terragrunt.hcl",
        &(source("../pool") + &generate("versions", "versions.tf", "overwrite", &old())),
    )]);
}

#[test]
fn a_constraint_that_only_opentofu_reads_counts() {
    assert_refused(&[("root/main.tf", &(requires("azurerm", "~> 4.0") + &caller())), ("root/override.tofu", &old())]);
}

#[test]
fn a_linked_constraint_counts() {
    let scratch = with_pool(&[("root/main.tf", &caller()), ("common/versions.hcl", &old())]);
    symlink("../common/versions.hcl", scratch.root.join("root/versions.tf")).unwrap();
    unchanged(&scratch, &ADD).ends_with(2);
}

#[test]
fn a_directory_that_links_to_the_resource_counts() {
    let scratch = with_pool(&[("root/versions.tf", &old())]);
    symlink("../pool/main.tf", scratch.root.join("root/pool.tf")).unwrap();
    unchanged(&scratch, &ADD).ends_with(2);
}

#[test]
fn a_caller_that_cannot_be_read_leaves_the_decision_to_a_person() {
    let scratch = with_pool(&[("root/main.tf", &(caller() + "locals {\n"))]);
    unchanged(&scratch, &ADD).ends_with(1).says("root/main.tf may constrain");
    scratch.tfsteady(&["add", "--resource", "azurerm_*", "--ignore", "tags", "pool"]).ends_with(0).says("1 fixed");
}

#[test]
fn a_root_that_does_not_call_the_module_does_not_count() {
    let scratch =
        with_pool(&[("root/main.tf", &caller()), ("elsewhere/main.tf", &old()), ("broken/main.tf", "locals {\n")]);
    scratch.tfsteady(&ADD).ends_with(0).says("1 fixed");
}

#[test]
fn a_caller_whose_source_is_computed_counts() {
    let computed = "locals {\n  pool = \"../pool\"\n}\nmodule \"m\" {\n  source = local.pool\n}\n";
    assert_refused(&[("root/main.tofu", &(old() + computed))]);
    let unit = source("${run_cmd(\"pwd\")}/../pool") + &generate("v", "v.tf", "overwrite", &old());
    assert_refused(&[("u/terragrunt.hcl", &unit)]);
}

#[test]
fn a_misspelt_entry_is_refused_for_each_bundled_provider() {
    for (provider, versions, resource_type, typo, name) in [
        ("vsphere", ">= 2", "vsphere_virtual_machine", "hv_mod", "hv_mode"),
        ("azuread", "~> 2.0", "azuread_group", "member", "members"),
        ("google", "~> 4.0", "google_storage_bucket", "label", "labels"),
        ("kubernetes", "~> 2.0", "kubernetes_secret", "dat", "data"),
    ] {
        let required = format!("terraform {{\n  required_providers {{\n    {provider} = \"{versions}\"\n  }}\n}}\n");
        let scratch = Scratch::with(&[("main.tf", &format!("{required}resource \"{resource_type}\" \"x\" {{}}\n"))]);
        unchanged(&scratch, &["add", "--resource", resource_type, "--ignore", typo])
            .ends_with(2)
            .says(&format!("`{name}`"));
    }
}
