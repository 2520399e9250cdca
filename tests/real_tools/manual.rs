//! Follows the README's example against moto, and the tutorial, as a reader would.

use std::fs;

use crate::moto::Account;
use crate::support::{Run, project};
use crate::tools::scratch;

/// A reader has told git who they are, and does not see the codes of colours.
const SETTINGS: [(&str, &str); 5] = [
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_AUTHOR_NAME", "test"),
    ("GIT_COMMITTER_NAME", "test"),
    ("EMAIL", "test@example.invalid"),
    ("TF_CLI_ARGS_plan", "-no-color"),
];

/// Runs each `sh` block. Any other block shows lines of the last output, in their order but with any spacing.
fn follow(page: &str, mut output: String, shell: impl Fn(&str) -> Run) {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    for block in page.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "sh" {
            let has_findings = text.starts_with("tfsteady check");
            output = shell(text).ends_with(i32::from(has_findings)).text();
            continue;
        }
        let mut printed = output.lines().map(words);
        for line in text.lines() {
            assert!(printed.any(|each| each == words(line)), "no {line:?} in:\n{output}");
        }
    }
}

#[test]
fn the_noisy_plan_of_the_readme_goes_quiet() {
    let readme = fs::read_to_string(project("README.md")).unwrap();
    let example = readme.split("\n## ").find(|section| section.starts_with("From a noisy plan")).unwrap();
    let mut account = Account::empty("terraform");
    account.scratch.env.extend(SETTINGS.map(|(name, value)| (name.to_owned(), value.to_owned())));
    account.scratch.copy(&project("testdata/docs/readme"));
    account.apply_root(".", &account.scratch.read("main.tf"));
    let shell = |script: &str| account.run("sh", &["-e", "-c", script]);
    shell("git init; git add main.tf terraform.tfvars; git commit -m first").ends_with(0);
    account.change_from_outside(
        "client('autoscaling').set_desired_capacity(AutoScalingGroupName='workers', DesiredCapacity=3)\n\
         client('logs').put_retention_policy(logGroupName='app', retentionInDays=365)",
    );
    follow(example, shell("terraform plan").ends_with(0).text(), shell);
}

#[test]
fn the_tutorial_prints_what_it_shows() {
    let tutorial = fs::read_to_string(project("docs/tutorial.md")).unwrap();
    let mut scratch = scratch();
    scratch.env.extend(SETTINGS.map(|(name, value)| (name.to_owned(), value.to_owned())));
    follow(&tutorial, String::new(), |script| scratch.run("sh", &["-e", "-c", script]));
}
