//! `init`, and `except` in rules.

use pretty_assertions::assert_eq;

use crate::support::hcl::{BARE, MODULE, RULE, call, ignoring, remote};
use crate::support::{Scratch, lines_of};
use crate::{mapped, unchanged};

fn several(count: usize, resource_type: &str, entries: &str) -> String {
    let name = |number| format!("r{number}_{}", entries.len());
    (0..count).map(|number| ignoring(&name(number), entries).replace("terraform_data", resource_type)).collect()
}

fn habits(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    lines_of(&scratch.report(arguments, 0)["habits"], &["rule", "types", "paths", "except"])
}

#[test]
fn a_habit_takes_three_resources_and_two_thirds() {
    let text = several(4, "aws_vpc", "tags")
        + &several(2, "aws_vpc", "")
        + &several(2, "aws_subnet", "tags")
        + &several(3, "aws_eip", "tags")
        + &several(2, "aws_eip", "");
    let scratch = Scratch::with(&[("main.tf", &text)]);
    assert_eq!(habits(&scratch, &["init"]), [r#"our-tags ["aws_vpc"] ["tags"] [".:aws_vpc.r0_0",".:aws_vpc.r1_0"]"#]);
    scratch.tfsteady(&["check"]).ends_with(0);
}

#[test]
fn an_entry_that_does_not_work_is_no_habit() {
    let scratch = Scratch::with(&[("main.tf", &several(3, "aws_vpc", "arn, tags.Owner"))]);
    assert!(habits(&scratch, &["init"]).is_empty());
    scratch.tfsteady(&["check", "--disable", "ineffective-entry"]).ends_with(0);
}

#[test]
fn someone_elses_module_makes_no_habit_and_gets_an_exception() {
    let module = MODULE.to_owned() + &call("inner", "./inner");
    let scratch = Scratch::with(&[
        ("own/main.tf", &several(3, "terraform_data", "input")),
        (".code/app/main.tf", &module),
        (".code/app/inner/main.tf", MODULE),
    ]);
    ["a", "b"].iter().for_each(|unit| scratch.write(&format!("{unit}/terragrunt.hcl"), remote("v1")));
    let except = r#"["a:terraform_data.x","a:module.inner.terraform_data.x","b:terraform_data.x","b:module.inner.terraform_data.x"]"#;
    assert_eq!(habits(&scratch, &mapped(&["init"])), [format!(r#"our-input ["terraform_data"] ["input"] {except}"#)]);
    scratch.tfsteady(&mapped(&["check", "--strict"])).ends_with(0);
}

#[test]
fn the_new_file_keeps_the_settings_above_it_and_the_excludes() {
    let outer = RULE.replace("\"input\"", "\"our-tags\"");
    let scratch = Scratch::with(&[
        (".tfsteady.hcl", &outer),
        ("team/main.tf", &(several(3, "aws_vpc", "tags") + BARE)),
        ("team/examples/main.tf", &several(9, "aws_vpc", "")),
    ]);
    assert_eq!(
        habits(&scratch, &["init", "team", "--exclude", "team/examples/**"]),
        [r#"our-tags-2 ["aws_vpc"] ["tags"] []"#]
    );
    assert_eq!(scratch.findings(&["check"], 1), ["our-tags fixable team/main.tf terraform_data.x"]);
}

#[test]
fn an_exception_is_from_the_file_that_holds_the_rule() {
    let rule = RULE.replace('}', "  except = [\"a:terraform_data.*\", \"./b/:terraform_data.x\"]\n}");
    let scratch = Scratch::with(&[(".tfsteady.hcl", &rule), ("b/.tfsteady.hcl", "extend = \"../.tfsteady.hcl\"\n")]);
    ["a", "b", "a/inner"].iter().for_each(|directory| scratch.write(&format!("{directory}/main.tf"), BARE));
    assert_eq!(scratch.findings(&["check"], 1), ["input fixable a/inner/main.tf terraform_data.x"]);
    scratch.replace(".tfsteady.hcl", "a:", "");
    unchanged(&scratch, &["fix"]).ends_with(2).says("names no directory");
}

fn with_line(text: &str, line: &str) -> String {
    text.replace("  lifecycle {", &format!("  {line}\n  lifecycle {{"))
}

#[test]
fn an_entry_that_a_rule_explains_is_no_habit() {
    let pools = several(3, "azurerm_kubernetes_cluster_node_pool", "node_count");
    for scaling in ["true", "var.unknown"] {
        let scratch = Scratch::with(&[(
            "main.tf",
            &with_line(&pools, &format!("node_count = 3\n  auto_scaling_enabled = {scaling}")),
        )]);
        assert!(!scratch.tfsteady(&["check"]).text().contains("tfsteady init"));
        assert!(habits(&scratch, &["init"]).is_empty());
    }
}

#[test]
fn a_known_drift_keeps_its_condition() {
    let scratch = Scratch::with(&[("main.tf", &several(3, "aws_ecs_service", "desired_count"))]);
    assert_eq!(habits(&scratch, &["init"]).len(), 1);
    let service = |name, strategy| {
        format!("resource \"aws_ecs_service\" \"{name}\" {{\n  scheduling_strategy = \"{strategy}\"\n}}\n")
    };
    scratch.write("new.tf", service("daemon", "DAEMON") + &service("replica", "REPLICA"));
    assert_eq!(scratch.findings(&["check"], 1), ["our-desired-count fixable new.tf aws_ecs_service.replica"]);
}

#[test]
fn init_is_suggested_only_if_it_would_write_a_rule() {
    for (entries, is_habit) in [("tags", true), ("arn", false), ("tags.Owner", false), ("no_such_name", false)] {
        let scratch = Scratch::with(&[("main.tf", &several(3, "aws_sqs_queue", entries))]);
        assert_eq!(scratch.tfsteady(&["check"]).text().contains("tfsteady init"), is_habit, "{entries}");
        assert_eq!(!habits(&scratch, &["init"]).is_empty(), is_habit, "{entries}");
        assert_eq!(scratch.files().contains_key(".tfsteady.hcl"), is_habit, "{entries}");
    }
}

#[test]
fn audit_init_and_add_agree_on_what_is_protected() {
    for (resource_type, path, is_protected) in [
        ("aws_eks_cluster", "vpc_config", true),
        ("azurerm_linux_web_app", "site_config", true),
        ("aws_organizations_account", "role_name", true),
        ("aws_autoscaling_policy", "enabled", false),
        ("azurerm_app_configuration_key", "etag", false),
        ("aws_lambda_function", "logging_config[0].log_format", false),
    ] {
        let bare = Scratch::with(&[("main.tf", &BARE.replace("terraform_data", resource_type))]);
        let added = bare.tfsteady(&["add", "--resource", resource_type, "--ignore", path]).ends_with(0);
        let scratch = Scratch::with(&[("main.tf", &several(3, resource_type, path))]);
        let by_audit = !scratch.report(&["audit"], 0)["entries"][0]["hides"].is_null();
        scratch.tfsteady(&["init"]).ends_with(0);
        let by_init = scratch.read(".tfsteady.hcl").contains("\"sensitive\"");
        let by_add = added.text().contains("hides changes to");
        assert_eq!([by_audit, by_init, by_add], [is_protected; 3], "{resource_type} {path}");
    }
}
