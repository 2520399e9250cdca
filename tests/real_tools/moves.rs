//! The `moved` blocks that a report prints give a plan that destroys only what was meant.

use pretty_assertions::assert_eq;

use crate::planning::save;
use crate::support::Scratch;
use crate::tools::scratch;

const ITEM: &str = "variable \"name\" {}\nresource \"terraform_data\" \"x\" {\n  triggers_replace = var.name\n}\n";

fn data(name: &str, body: &str) -> String {
    format!("resource \"terraform_data\" \"{name}\" {{\n{body}\n}}\n")
}

fn item(name: &str, body: &str) -> String {
    format!("module \"{name}\" {{\nsource = \"./item\"\n{body}\n}}\n")
}

fn plan(scratch: &Scratch, engine: &str, code: &str) -> Vec<String> {
    scratch.write("main.tf", code);
    scratch.run(engine, &["init"]).ends_with(0);
    save(scratch, |arguments| scratch.run(engine, arguments))
}

/// Applies `old`, has the plan for `new` explained, and plans `cured` with the printed blocks.
#[track_caller]
fn leaves(expected: &[&str], old: &str, new: &str, cured: &str) {
    for engine in ["terraform", "tofu"] {
        let scratch = scratch();
        scratch.write("item/main.tf", ITEM);
        plan(&scratch, engine, old);
        scratch.run(engine, &["apply", "tfplan"]).ends_with(0);
        plan(&scratch, engine, new);
        let report = scratch.tfsteady(&["check", "--plan", "plan.json"]).ends_with(0).stdout;
        let is_code = |line: &&str| {
            ["    moved {", "      from = ", "      to   = ", "    }"].iter().any(|start| line.starts_with(start))
        };
        let blocks: Vec<_> = report.lines().filter(is_code).collect();
        assert_eq!(plan(&scratch, engine, &format!("{cured}{}\n", blocks.join("\n"))), expected, "{report}");
    }
}

#[test]
fn a_renamed_block_call_or_key_is_kept() {
    let keyed = |keys: &str| data("keyed", &format!("for_each = {keys}\ninput = each.value"));
    let old = [
        data("a", "input = 1"),
        data("gone", "input = 2"),
        item("m", "name = \"m\""),
        keyed("{ x = \"1x\", y = \"1y\" }"),
    ];
    let new = [data("b", "input = 1"), item("n", "name = \"m\""), keyed(r#"{ "x.$${\"" = "1x", y = "1y" }"#)].concat();
    leaves(&["delete terraform_data.gone"], &old.concat(), &new, &new);
}

#[test]
fn a_block_that_gains_a_count_of_zero_hands_its_object_to_its_twin() {
    let new = data("a", "count = 0\ninput = 1") + &data("twin", "input = 1");
    leaves(&[], &data("a", "input = 1"), &new, &new);
}

#[test]
fn shifted_instances_are_kept_with_for_each() {
    let names = |list: &str| format!("locals {{\n  names = {list}\n}}\n");
    let counted = data("q", "count = length(local.names)\ntriggers_replace = \"app-${local.names[count.index]}\"");
    let keyed = data("q", "for_each = toset(local.names)\ntriggers_replace = \"app-${each.key}\"");
    let old = names(r#"["billing", "email", "search", "audit"]"#) + &counted;
    for (list, expected) in [
        (r#"["billing", "search", "audit"]"#, &["delete terraform_data.q[1]"][..]),
        (r#"["new", "billing", "email", "search", "audit"]"#, &["create terraform_data.q[\"new\"]"]),
        (r#"["audit", "billing", "email", "search"]"#, &[]),
    ] {
        leaves(expected, &old, &(names(list) + &counted), &(names(list) + &keyed));
    }
}

#[test]
fn shifted_module_instances_are_kept_with_for_each() {
    let counted = |list: &str| item("m", &format!("count = length({list})\nname = {list}[count.index]"));
    let keyed = item("m", "for_each = toset([\"b\", \"c\"])\nname = each.key");
    leaves(&["delete module.m[0].terraform_data.x"], &counted(r#"["a", "b", "c"]"#), &counted(r#"["b", "c"]"#), &keyed);
}
