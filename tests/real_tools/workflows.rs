//! The examples in docs/examples, against a bare repository on disk and a stub of `gh`.

use std::fs;

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::clients::{BROKEN, ENTRIES, NEEDS_A_DECISION, commit, git, isolate_git, repository, set_env, snippet, yaml};
use crate::recipes::{REFRESHED, updated_by_a_bot};
use crate::runner::Runner;
use crate::support::hcl::RULE;
use crate::support::{Scratch, VM, files_in, project};
use crate::upstream::{Consumer, MODULE, UNIT};

/// A name that git allows and a shell would expand.
const BRANCH: &str = "topic/$(false)'x";

/// The code host, and the clone of someone who pushes to it.
struct Host {
    remote: Scratch,
    clone: Scratch,
    pulls: Scratch,
}

impl Host {
    fn new(branch: &str, files: &[(&str, &str)]) -> Self {
        let host = Self { remote: Scratch::new(), clone: repository(files), pulls: Scratch::new() };
        git(&host.clone, &["init", "--bare", host.remote.root.to_str().unwrap()]);
        host.push(branch);
        host
    }

    fn url(&self) -> String {
        format!("file://{}", self.remote.root.display())
    }

    fn push(&self, branch: &str) {
        commit(&self.clone);
        git(&self.clone, &["push", &self.url(), &format!("HEAD:refs/heads/{branch}")]);
    }

    fn refs(&self) -> String {
        git(&self.remote, &["show-ref"])
    }

    fn file(&self, branch: &str, name: &str) -> String {
        git(&self.remote, &["show", &format!("{branch}:{name}")])
    }

    /// Runs an example on a fresh runner, for the clone's last commit as if it came from `source`.
    #[track_caller]
    fn run(&self, example: &str, branch: &str, source: &str, status: i32) -> Runner {
        let mut runner = Runner::new();
        let path = format!("{}:{}", project("tests/real_tools/stubs").display(), runner.workspace.env["PATH"]);
        let variables = [
            ("PATH", path.as_str()),
            ("PULLS", self.pulls.root.to_str().unwrap()),
            ("GITHUB_REPOSITORY", "owner/infra"),
            ("GITHUB_REPOSITORY_OWNER", "owner"),
        ];
        set_env(&mut runner.workspace, &variables);
        isolate_git(&mut runner.workspace);
        let head = git(&self.clone, &["rev-parse", "HEAD"]);
        let github = [
            ("repository", "owner/infra"),
            ("repositoryUrl", &self.url()),
            ("token", "stub"),
            ("ref", branch),
            ("ref_name", branch),
            ("head_ref", branch),
            ("event.pull_request.head.sha", head.trim()),
            ("event.pull_request.user.login", "dependabot[bot]"),
            ("event.pull_request.head.repo.full_name", source),
        ];
        runner.context.extend(github.map(|(name, value)| (format!("github.{name}"), value.to_owned())));
        assert_eq!(runner.workflow(&project(&format!("docs/examples/{example}.yml"))), status);
        runner
    }
}

#[test]
fn the_examples_pass_actionlint() {
    // As a local action, its inputs and outputs are checked too.
    let scratch = repository(&[("action.yml", &fs::read_to_string(project("action.yml")).unwrap())]);
    for (name, text) in files_in(&project("docs/examples")).into_iter().filter(|(name, _)| name != "gitlab-ci.yml") {
        let text = String::from_utf8(text).unwrap().replace("OWNER/tfsteady@main", "./");
        scratch.write(&format!(".github/workflows/{name}"), text);
    }
    scratch.run("actionlint", &["-verbose"]).ends_with(0).says("Found 0 errors in 6 files");
}

#[test]
fn the_workflow_in_the_docs_annotates() {
    let example = fs::read_to_string(project("docs/examples/annotate.yml")).unwrap();
    assert_eq!(snippet("docs/ci.md", "GitHub Actions", "yaml"), example);
    let runner = Host::new(BRANCH, &[("main.tf", VM)]).run("annotate", BRANCH, "fork/infra", 1);
    assert!(runner.log.contains("::warning file=main.tf,line=1,"));
}

#[test]
fn sarif_is_uploaded_despite_findings_but_not_after_an_error() {
    let runner = Host::new("main", &[("main.tf", VM)]).run("code-scanning", "main", "owner/infra", 1);
    let log: Value = serde_json::from_slice(&fs::read(&runner.uploads[0]["sarif_file"]).unwrap()).unwrap();
    assert_eq!(log["runs"][0]["results"][0]["ruleId"], "vsphere-cpu-virtualization");
    let runner = Host::new("main", &[("main.tf", BROKEN)]).run("code-scanning", "main", "owner/infra", 2);
    assert!(runner.uploads.is_empty());
}

#[test]
fn the_fix_is_pushed_to_the_branch() {
    let host = Host::new(BRANCH, &[("main.tf", VM)]);
    host.run("push-fix", BRANCH, "owner/infra", 0);
    assert!(host.file(BRANCH, "main.tf").contains(ENTRIES));
    assert_eq!(git(&host.remote, &["diff", "--name-only", &format!("{BRANCH}~"), BRANCH]), "main.tf\n");

    git(&host.clone, &["pull", &host.url(), BRANCH]);
    let before = host.refs();
    host.run("push-fix", BRANCH, "owner/infra", 0);
    assert_eq!(host.refs(), before);
}

#[test]
fn the_fix_is_pushed_before_a_decision_fails_the_job() {
    let host = Host::new(BRANCH, &[("main.tf", VM), ("old.tf", NEEDS_A_DECISION)]);
    assert!(host.run("push-fix", BRANCH, "owner/infra", 1).log.contains("Some findings need a decision"));
    assert!(host.file(BRANCH, "main.tf").contains(ENTRIES));
}

#[test]
fn nothing_is_pushed_for_a_fork_or_after_an_error() {
    for (source, other, status) in [("fork/infra", "", 1), ("owner/infra", BROKEN, 2)] {
        let host = Host::new(BRANCH, &[("main.tf", VM), ("other/main.tf", other)]);
        let before = host.refs();
        host.run("push-fix", BRANCH, source, status);
        assert_eq!(host.refs(), before);
    }
}

#[test]
fn an_override_is_refreshed_in_the_pull_request_of_a_bot() {
    let unit = updated_by_a_bot();
    let host = Host::new(BRANCH, &[(UNIT, &unit.read(UNIT)), (".tfsteady.hcl", &unit.read(".tfsteady.hcl"))]);
    host.run("module-update", BRANCH, "owner/infra", 0);
    assert!(host.file(BRANCH, UNIT).contains(REFRESHED));
    assert!(git(&host.remote, &["log", "-1", BRANCH]).contains("[dependabot skip]"));
}

#[test]
fn the_schedule_keeps_one_pull_request() {
    let host = Host::new("main", &[("main.tf", VM), ("old.tf", NEEDS_A_DECISION)]);
    host.run("scheduled-fix", "main", "", 0);
    assert!(host.file("tfsteady/main", "main.tf").contains(ENTRIES));
    assert_eq!(host.file("main", "main.tf"), VM);
    assert!(host.pulls.read("body").contains(" to make</b></summary>"));

    // Reworded, since a commit made again within the second would have the same id.
    let reworded = git(&host.remote, &["commit-tree", "-p", "main", "-m", "Earlier", "tfsteady/main^{tree}"]);
    git(&host.remote, &["update-ref", "refs/heads/tfsteady/main", reworded.trim()]);
    let before = host.refs();
    host.run("scheduled-fix", "main", "", 0);
    assert_eq!(host.refs(), before);

    host.clone.write("new/main.tf", VM);
    host.push("main");
    host.run("scheduled-fix", "main", "", 0);
    assert!(host.file("tfsteady/main", "new/main.tf").contains(ENTRIES));
    assert_eq!(git(&host.remote, &["rev-list", "--count", "main..tfsteady/main"]), "1\n");
    assert!(host.pulls.read("body").contains("new/main.tf"));
    assert_eq!(host.pulls.read("calls"), "create\nedit\nedit\n");
}

#[test]
fn the_schedule_does_nothing_when_there_is_nothing_to_fix() {
    let host = Host::new("main", &[("old.tf", NEEDS_A_DECISION)]);
    let before = host.refs();
    host.run("scheduled-fix", "main", "", 0);
    assert_eq!(host.refs(), before);
    assert!(host.pulls.files().is_empty());
}

#[test]
fn the_nightly_run_opens_one_pull_request_and_goes_on_when_a_root_cannot_plan() {
    let states = crate::tools::scratch();
    let code = |name: &str, input: &str| {
        let backend = format!("backend \"local\" {{\n    path = \"{}/{name}.tfstate\"\n  }}", states.root.display());
        let variable = "variable \"size\" {\n  default = \"small\"\n}";
        format!(
            "terraform {{\n  {backend}\n}}\n{variable}\nresource \"terraform_data\" \"{name}\" {{\n  input = {input}\n}}\n"
        )
    };
    for (name, input) in [("x", "timestamp()"), ("resized", "\"large\"")] {
        states.write("main.tf", code(name, input));
        states.run("sh", &["-c", "terraform init -reconfigure && terraform apply -auto-approve"]).ends_with(0);
    }
    let rule = RULE.replace("\"terraform_data\"", "\"terraform_data.x\"");
    let files = [
        ("live/a/main.tf", &*code("x", "timestamp()")),
        ("live/a/terragrunt.hcl", ""),
        ("live/b/main.tf", &code("resized", "var.size")),
        (".tfsteady.hcl", &rule),
        ("live/broken/main.tf", &(code("broken", "1") + "variable \"unset\" {}\n")),
    ];
    let host = Host::new("main", &files);

    host.run("nightly-drift", "main", "", 2);
    let branch = "tfsteady-drift/main";
    assert!(host.file(branch, "live/a/main.tf").contains("ignore_changes = [input]"));
    assert_eq!(host.file(branch, "live/b/terraform.tfvars"), "size = \"large\"\n");
    assert_eq!(
        git(&host.remote, &["diff", "--name-only", "main", branch]),
        "live/a/main.tf\nlive/b/terraform.tfvars\n"
    );
    assert!(host.pulls.read("body").contains("live/broken cannot be planned"));
    assert_eq!(host.pulls.read("calls"), "create\n");

    let without_a_rule = Host::new("main", &files[..2]);
    assert!(without_a_rule.run("nightly-drift", "main", "", 1).log.contains("need a decision"));
    assert!(without_a_rule.pulls.files().is_empty());
}

/// A repository whose vendored call names a version with a new file, which git ignores. The consumer holds the module.
fn before_an_upgrade() -> (Consumer, Host) {
    let root = Consumer::root("terraform", &["app"]).with_rule();
    root.tfsteady(&["fix", "--vendor"]).ends_with(0);
    let reading = format!("{MODULE}locals {{\n  text = file(\"${{path.module}}/new é.log\")\n}}\n");
    root.publish("v2.0.0", &[("app/main.tf", &reading), ("app/new é.log", "text")]);
    root.replace("main.tf", "v1.0.0", "v2.0.0");
    let host = Host::new("main", &[(".gitignore", ".terraform/\n*.log\n")]);
    host.clone.copy(&root.root);
    host.push("main");
    (root, host)
}

const NEW_FILE: &str = "vendor/app/app/new é.log";

#[test]
fn the_new_files_of_a_vendored_copy_are_committed() {
    let (_module, host) = before_an_upgrade();
    host.run("scheduled-fix", "main", "", 0);
    assert_eq!(host.file("tfsteady/main", NEW_FILE), "text");
    host.run("push-fix", "main", "owner/infra", 0);
    assert_eq!(host.file("main", NEW_FILE), "text");
}

#[test]
fn the_gitlab_job_fails_with_a_patch_that_makes_it_pass() {
    let job = &yaml(&project("docs/examples/gitlab-ci.yml"))["tfsteady"];
    let script: Vec<_> = job["script"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let (_module, host) = before_an_upgrade();
    let mut checkout = repository(&[("own/main.tf", VM)]);
    git(&checkout, &["fetch", &host.url(), "main"]);
    git(&checkout, &["checkout", "FETCH_HEAD", "--", "."]);
    commit(&checkout);
    set_env(&mut checkout, &[("CI_DEFAULT_BRANCH", "main")]);
    checkout.run("bash", &["-e", "-c", &script.join("\n")]).ends_with(1).says("fixable");

    let patch = checkout.root.join(job["artifacts"]["paths"][0].as_str().unwrap());
    git(&checkout, &["reset", "--hard"]);
    git(&checkout, &["apply", patch.to_str().unwrap()]);
    assert_eq!(checkout.read(NEW_FILE), "text");
    checkout.run("bash", &["-e", "-c", &script.join("\n")]).ends_with(0);
}
