//! `audit` with a plan, and whether its advice holds in the next run.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::hcl::ignoring;
use crate::support::{Scratch, lines_of};

#[test]
fn a_plan_that_imports_nothing_is_not_called_checked() {
    let values = json!({ "name": "web", "tags": {} });
    let change = json!({
        "address": "aws_security_group.x", "mode": "managed", "type": "aws_security_group", "name": "x",
        "change": { "actions": ["no-op"], "before": values, "after": values },
    });
    let plan = json!({ "format_version": "1.2", "planned_values": {}, "resource_changes": [change] });
    let scratch =
        Scratch::with(&[("main.tf", "resource \"aws_security_group\" \"x\" {\n}\n"), ("plan.json", &plan.to_string())]);
    let audit = ["audit", "--plan", "plan.json"];
    assert!(!scratch.tfsteady(&audit).ends_with(0).says("imports nothing").text().contains("nothing to do"));

    scratch.write("import.tf", "import {\n  to = aws_security_group.x\n  id = \"sg-1\"\n}\n");
    assert_eq!(scratch.findings(&audit, 1), ["undeclared-value manual main.tf aws_security_group.x"]);
}

fn listing(resource_type: &str, entries: &str) -> String {
    ignoring("x", entries).replace("terraform_data", resource_type)
}

#[test]
fn no_advice_names_an_entry_that_the_next_run_rejects() {
    for (resource_type, entries) in [
        ("aws_vpc", "owner_idd"),
        ("aws_eks_cluster", "vpc_config[\"vpc_id\"]"),
        ("aws_eks_cluster", "vpc_config[0].vpc_idd"),
        ("aws_vpc", "tags, tagz"),
        ("azurerm_linux_web_app", "site_config[0].always_on, site_config[\"always_on\"]"),
    ] {
        let scratch = Scratch::with(&[("main.tf", &listing(resource_type, entries))]);
        scratch.tfsteady(&["audit"]).ends_with(1).says("Leave it out.");
    }
}

#[test]
fn only_the_entries_that_work_are_to_be_repeated_in_an_override() {
    let own = listing("aws_vpc", "arn, no_such_name, tags, tags[\"a\"]");
    let scratch = Scratch::with(&[("main.tf", &own), ("override.tf", &listing("aws_vpc", "cidr_block"))]);
    let findings = lines_of(&scratch.report(&["audit"], 1)["findings"], &["rule", "paths"]);
    assert!(findings.contains(&r#"shadowed-entry ["tags"]"#.to_owned()), "{findings:?}");
}

#[test]
fn ids_and_settings_may_be_joined_by_commas() {
    let scratch = Scratch::with(&[("main.tf", &listing("aws_ecs_service", "\"name\", id2"))]);
    scratch.tfsteady(&["audit", "--disable", "quoted-entry,unknown-attribute"]).ends_with(0);
    let check = ["check", "--disable", "unknown-attribute", "--select", "aws-ecs-externally-scaled,aws-tags"];
    assert_eq!(scratch.findings(&check, 1).len(), 2);
    scratch.tfsteady(&[&check[..], &["--disable", "aws-ecs-externally-scaled,aws-tags"]].concat()).ends_with(0);
    let add = ["add", "--resource", "aws_ecs_service", "--set", "prevent_destroy,create_before_destroy=false"];
    scratch.tfsteady(&add).ends_with(0);
    assert_eq!(lines_of(&scratch.report(&["audit"], 1)["settings"], &["value"]).len(), 2);
}
