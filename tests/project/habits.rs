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
    scratch.tfsteady(&["check"]).ends_with(0);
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
