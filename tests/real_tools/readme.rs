//! The plans that the README shows, from the aws provider against moto.

use std::fs;

use crate::moto::Account;
use crate::support::project;

#[test]
fn the_noisy_plan_of_the_readme_goes_quiet() {
    let readme = fs::read_to_string(project("README.md")).unwrap();
    let shown: Vec<_> = readme.split("```text\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    let account = Account::applied(include_str!("../../testdata/docs/autoscaling/main.tf"));
    let plan_shows = |block: &str| {
        let plan = account.run("terraform", &["plan", "-no-color"]).ends_with(0);
        block.lines().fold(plan, |plan, line| plan.says(line));
    };
    account.change_from_outside(
        "client('autoscaling').set_desired_capacity(AutoScalingGroupName='workers', DesiredCapacity=3)",
    );
    plan_shows(shown[0]);
    account.scratch.tfsteady(&["fix"]).ends_with(0);
    plan_shows(shown[1]);
}
