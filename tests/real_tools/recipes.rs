//! The commands that docs/ci.md gives for Atlantis, HCP Terraform and Renovate, without those services.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::clients::{commit, git, snippet, yaml};
use crate::upstream::{Consumer, MODULE, UNIT};

const QUIET: [&str; 0] = [];

/// A unit whose source has moved to a version that ignores `output` too, while its override has not.
pub fn updated_by_a_bot() -> Consumer {
    let unit = Consumer::unit("terraform", &[("app/main.tf", MODULE)]).with_rule();
    unit.tfsteady(&["fix", "--fetch"]).ends_with(0);
    unit.publish("v2.0.0", &[("app/main.tf", &MODULE.replace("[triggers_replace]", "[triggers_replace, output]"))]);
    unit.pin("v2.0.0");
    unit.tfsteady(&["check"]).ends_with(1).says("stale-override");
    unit
}

pub const REFRESHED: &str = "# tfsteady-module-entries: [triggers_replace, output]";

#[test]
fn the_atlantis_steps_quiet_a_module_and_leave_the_own_files_alone() {
    let mut root = Consumer::root("terraform", &["app"]).with_rule();
    root.apply();
    root.drift();
    root.write(".gitignore", ".terraform/\n");
    git(&root, &["init", "--initial-branch=main"]);
    commit(&root);
    git(&root, &["remote", "add", "origin", "."]);

    root.write("repos.yaml", snippet("docs/ci.md", "Atlantis", "yaml"));
    let config = yaml(&root.root.join("repos.yaml"));
    let command = |step: &Value| match step.as_str() {
        Some("init") => "terraform init -upgrade".to_owned(),
        Some("plan") => "terraform plan -detailed-exitcode".to_owned(),
        _ => step["run"].as_str().unwrap().to_owned(),
    };
    let steps = config["workflows"]["default"]["plan"]["steps"].as_array().unwrap();
    let script = "BASE_BRANCH_NAME=main\n".to_owned() + &steps.iter().map(command).collect::<Vec<_>>().join("\n");
    root.run("sh", &["-e", "-c", &script]).ends_with(0).says("No changes.");

    root.write("own.tf", "resource \"terraform_data\" \"own\" {\n  input = 1\n}\n");
    let before = root.read("own.tf");
    root.run("sh", &["-e", "-c", &script]).ends_with(1).says("1 fixable");
    assert_eq!(root.read("own.tf"), before);
}

#[test]
fn what_the_hcp_terraform_recipe_commits_is_enough_for_a_quiet_plan() {
    let mut root = Consumer::root("terraform", &["app"]).with_rule();
    root.apply();
    root.drift();
    root.write(".gitignore", ".terraform/\n*_override.tf\n");
    git(&root, &["init"]);
    root.run("sh", &["-e", "-c", &snippet("docs/ci.md", "HCP Terraform", "sh")]).ends_with(0);
    commit(&root);

    // A run there has only what is committed.
    git(&root, &["clean", "-dx", "--force", "--force"]);
    root.tool(&["init"]).ends_with(0);
    assert_eq!(root.plan(), QUIET);
}

#[test]
fn the_renovate_command_refreshes_an_override() {
    let config: Value = serde_json::from_str(&snippet("docs/ci.md", "Renovate", "json")).unwrap();
    let unit = updated_by_a_bot();
    unit.run("sh", &["-c", config["packageRules"][0]["postUpgradeTasks"]["commands"][0].as_str().unwrap()])
        .ends_with(0);
    assert!(unit.read(UNIT).contains(REFRESHED));
}
