//! An edit to one of the user's own files reaches all who read it.

use pretty_assertions::assert_eq;

use crate::support::Scratch;
use crate::support::hcl::{BARE, generate, ignoring, source};
use crate::{unchanged, with_rule};

#[test]
fn a_module_is_not_fixed_while_a_unit_outside_the_paths_shadows_it() {
    let shadowing = source("../m") + &generate("mine", "a_override.tf", "overwrite", &ignoring("x", "id"));
    let scratch =
        with_rule(&[("m/main.tf", BARE), ("u/terragrunt.hcl", &shadowing), ("v/terragrunt.hcl", &source("../m"))]);
    unchanged(&scratch, &["fix", "m"]).ends_with(1).says("add `u` to the PATHs");
    assert_eq!(
        scratch.findings(&["fix"], 0),
        ["input fixed m/main.tf terraform_data.x", "input fixed u/terragrunt.hcl terraform_data.x"]
    );
}

#[test]
fn a_companion_in_one_unit_does_not_reach_the_other_units() {
    let service = "resource \"aws_ecs_service\" \"api\" {\n  desired_count = 1\n}\n";
    let target = "resource \"aws_appautoscaling_target\" \"api\" {\n  resource_id = \"service/a/${aws_ecs_service.api.name}\"\n  \
        scalable_dimension = \"ecs:service:DesiredCount\"\n  min_capacity = 1\n  max_capacity = 2\n}\n";
    let scratch =
        Scratch::with(&[("m/main.tf", service), ("u/terragrunt.hcl", &source("../m")), ("u/scaling.tf", target)]);
    assert_eq!(scratch.findings(&["check"], 1), ["aws-ecs-autoscaled-count fixable m/main.tf aws_ecs_service.api"]);
    scratch.write("v/terragrunt.hcl", source("../m"));
    unchanged(&scratch, &["fix"]).ends_with(1).says("needs a decision");
}

#[test]
fn a_broken_file_outside_the_paths_is_no_error() {
    let scratch = with_rule(&[("a/main.tf", BARE), ("b/main.tf", BARE), ("b/broken.tf", "locals {\n")]);
    assert_eq!(
        scratch.findings(&["fix", "a", "b/main.tf"], 1),
        ["input fixed a/main.tf terraform_data.x", "input manual b/main.tf terraform_data.x"]
    );
}

#[test]
fn a_unit_that_only_adds_resources_leaves_its_module_to_be_judged_once() {
    let (unit, own) = (source("../m"), "resource \"terraform_data\" \"own\" {}\n");
    let scratch =
        with_rule(&[("m/main.tf", BARE), ("u/terragrunt.hcl", &unit), ("u/own.tf", own), ("v/terragrunt.hcl", &unit)]);
    assert_eq!(scratch.report(&["check"], 1)["summary"]["resources"], 2);
    assert_eq!(
        scratch.findings(&["fix"], 0),
        ["input fixed m/main.tf terraform_data.x", "input fixed u/own.tf terraform_data.own"]
    );
}
