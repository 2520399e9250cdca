//! The action and the recipes find the base of each kind of event by themselves, in a shallow clone.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use pretty_assertions::assert_eq;

use crate::clients::{ENTRIES, MYSQL, SERVICE, TASKS, commit, git, isolate_git, repository, set_env, snippet, yaml};
use crate::runner::{Context, Runner};
use crate::support::{Run, Scratch, VM, project};

/// Names that git allows and a shell would expand.
const BASE: &str = "main/$(touch${IFS}expanded)'x";
const TOPIC: &str = "topic/`false`\"y";
const MERGE: &str = "refs/pull/1/merge";
const TRAILER: &str = "Stop the service\n\nTfsteady-Skip: masked-edit";

/// A code host with one pull request. It stops a service, and grows a database that has no entry yet.
///
/// Its edit is followed by more commits than a first fetch gets. The base has moved on too, with an ignored edit of its own.
struct PullRequest {
    host: Scratch,
    clone: Scratch,
}

impl PullRequest {
    fn new(message: &str) -> Self {
        let roots = [("app/main.tf", SERVICE), ("app/terraform.tfvars", TASKS), ("db/main.tf", MYSQL)];
        let others = [("other/main.tf", SERVICE), ("other/terraform.tfvars", TASKS), ("vm/main.tf", VM)];
        let (host, clone) = (Scratch::new(), repository(&[roots, others].concat()));
        let more = || (0..10).for_each(|_| drop(git(&clone, &["commit", "--allow-empty", "--message=More"])));
        commit(&clone);
        more();
        git(&clone, &["branch", "--move", BASE]);
        git(&clone, &["tag", "start"]);
        git(&clone, &["switch", "--create", TOPIC]);
        clone.replace("app/terraform.tfvars", "1", "0");
        clone.replace("db/main.tf", "20", "64");
        git(&clone, &["commit", "--all", "--message", message]);
        more();
        git(&clone, &["switch", BASE]);
        clone.replace("other/terraform.tfvars", "1", "5");
        commit(&clone);
        git(&clone, &["switch", "--detach"]);
        git(&clone, &["merge", "--no-ff", "--message=Merge", TOPIC]);
        git(&clone, &["update-ref", MERGE, "HEAD"]);
        git(&clone, &["switch", BASE]);
        more();

        let path = |name: &str| format!("{}/{name}", host.root.display());
        git(&clone, &["clone", "--mirror", ".", &path("owner/infra")]);
        git(&clone, &["clone", "--bare", "--single-branch", "--branch", TOPIC, ".", &path("fork/infra")]);
        Self { host, clone }
    }

    fn id(&self, name: &str) -> String {
        git(&self.clone, &["rev-parse", name]).trim().to_owned()
    }

    fn url(&self, repository: &str) -> String {
        format!("file://{}/{repository}", self.host.root.display())
    }

    /// A runner for an event that has these parts of the context `github`.
    fn runner(&self, event: &[(&str, &str)]) -> Runner {
        let (mut runner, server) = (Runner::new(), format!("file://{}", self.host.root.display()));
        isolate_git(&mut runner.workspace);
        let path = format!("{}:{}", project("tests/real_tools/stubs").display(), runner.workspace.env["PATH"]);
        let variables = [("GITHUB_SERVER_URL", &*server), ("GITHUB_REPOSITORY", "owner/infra"), ("PATH", &path)];
        set_env(&mut runner.workspace, &variables);
        let url = self.url("owner/infra");
        let common =
            [("repository", "owner/infra"), ("repositoryUrl", &url), ("event.repository.default_branch", BASE)];
        let github = common.iter().chain(event).map(|(name, value)| (format!("github.{name}"), value.to_string()));
        runner.context.extend(github);
        runner
    }

    fn of_pull_request(&self, more: &[(&str, &str)]) -> Runner {
        let head = self.id(TOPIC);
        let event = [
            ("event_name", "pull_request"),
            ("ref", MERGE),
            ("head_ref", TOPIC),
            ("event.pull_request.base.ref", BASE),
            ("event.pull_request.head.sha", &head),
            ("event.pull_request.head.repo.full_name", "owner/infra"),
            ("event.pull_request.user.login", "dependabot[bot]"),
        ];
        self.runner(&[&event, more].concat())
    }
}

/// Runs the action, and returns where it annotates masked edits.
#[track_caller]
fn masked(runner: &mut Runner, inputs: &[(&str, &str)]) -> Vec<String> {
    let inputs: Context = inputs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    assert_eq!(runner.action(&inputs).0, 1);
    assert!(!runner.workspace.root.join("expanded").exists());
    let lines = runner.log.lines().filter(|line| line.starts_with("::warning file=") && line.contains("masked-edit"));
    lines.map(|line| line["::warning ".len()..].split(',').take(2).collect::<Vec<_>>().join(",")).collect()
}

const THE_EDIT: [&str; 1] = ["file=app/terraform.tfvars,line=2"];
const NONE: [&str; 0] = [];

#[test]
fn each_event_annotates_its_own_edits_and_no_others() {
    let pull = PullRequest::new("Stop the service");
    let (start, merged_into, fork) = (pull.id("start"), pull.id(&format!("{MERGE}~")), pull.url("fork/infra"));
    let (base, topic) = (format!("refs/heads/{BASE}"), format!("refs/heads/{TOPIC}"));
    let of_fork = [
        ("event_name", "pull_request_target"),
        ("event.pull_request.head.repo.full_name", "fork/infra"),
        ("repositoryUrl", &fork),
    ];
    let push = |reference: &str, before: &str| {
        pull.runner(&[("event_name", "push"), ("ref", reference), ("event.before", before)])
    };
    let cases: [(_, _, &[&str]); 9] = [
        (pull.of_pull_request(&[]), MERGE, &THE_EDIT),
        (pull.of_pull_request(&[]), TOPIC, &THE_EDIT),
        (pull.of_pull_request(&of_fork), TOPIC, &THE_EDIT),
        (pull.of_pull_request(&of_fork[..2]), BASE, &NONE),
        (pull.runner(&[("event_name", "merge_group"), ("event.merge_group.base_sha", &merged_into)]), MERGE, &THE_EDIT),
        (push(&topic, &pull.id(&format!("{TOPIC}~"))), TOPIC, &THE_EDIT),
        (push(&base, &start), BASE, &["file=other/terraform.tfvars,line=2"]),
        (push(&base, &"0".repeat(40)), BASE, &NONE),
        (pull.runner(&[("event_name", "schedule")]), TOPIC, &NONE),
    ];
    for (position, (mut runner, checked_out, expected)) in cases.into_iter().enumerate() {
        runner.checkout(checked_out);
        assert_eq!(masked(&mut runner, &[]), expected, "case {position}");
    }
}

#[test]
fn a_trailer_counts_however_far_down_it_is() {
    let pull = PullRequest::new(TRAILER);
    let mut runner = pull.of_pull_request(&[]);
    runner.checkout(MERGE);
    assert_eq!(masked(&mut runner, &[]), NONE);
}

#[test]
fn a_whole_clone_stays_whole_and_args_may_name_the_base() {
    let pull = PullRequest::new("Stop the service");
    for (arguments, expected) in [("", &THE_EDIT[..]), ("--since=HEAD", &NONE)] {
        let mut runner = pull.of_pull_request(&[]);
        git(&runner.workspace, &["clone", "--branch", TOPIC, &pull.url("owner/infra"), "."]);
        assert_eq!(
            masked(&mut runner, &[("args", arguments), ("working-directory", "."), ("paths", "app\nvm")]),
            expected
        );
        assert_eq!(git(&runner.workspace, &["rev-parse", "--is-shallow-repository"]), "false\n");
    }
}

#[test]
fn a_base_that_cannot_be_had_is_said() {
    let pull = PullRequest::new("Stop the service");
    let mut gone = pull.of_pull_request(&[("event.pull_request.base.ref", "gone")]);
    gone.checkout(TOPIC);
    assert_eq!(gone.action(&[("mode".to_owned(), "fix".to_owned())].into()).0, 2);
    assert!(gone.log.contains("could not be fetched") && git(&gone.workspace, &["diff"]).is_empty());

    let (base, before) = (format!("refs/heads/{BASE}"), "1".repeat(40));
    let forced = [("event_name", "push"), ("ref", &base), ("event.before", &before), ("event.forced", "true")];
    let elsewhere = pull.of_pull_request(&[("repositoryUrl", &pull.url("fork/infra"))]);
    for mut runner in [pull.runner(&forced), elsewhere] {
        runner.checkout(TOPIC);
        assert_eq!(masked(&mut runner, &[]), NONE);
        assert!(runner.log.contains("are not looked for"));
    }
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_private_repository_is_fetched_with_the_token_which_is_not_kept() {
    let pull = PullRequest::new("Stop the service");
    let (program, folder) = (project("tests/real_tools/stubs/git-server"), pull.host.root.to_str().unwrap());
    let mut command = pull.clone.command(program.to_str().unwrap(), &[folder, "the-token"]);
    let mut server = Server(command.stdout(Stdio::piped()).spawn().unwrap());
    let port = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let runner = |token| {
        let mut runner = pull.of_pull_request(&[("token", token)]);
        let url = format!("http://127.0.0.1:{port}");
        set_env(&mut runner.workspace, &[("GITHUB_SERVER_URL", &url), ("no_proxy", "127.0.0.1")]);
        runner.checkout(MERGE);
        runner
    };
    assert_eq!(runner("another").action(&Context::new()).0, 2);
    let mut runner = runner("the-token");
    assert_eq!(masked(&mut runner, &[]), THE_EDIT);
    runner.workspace.run("grep", &["-r", "the-token", "."]).ends_with(1);
    assert!(!runner.log.contains("the-token"));
}

#[test]
fn no_workflow_pushes_the_entry_that_would_swallow_the_edit() {
    for example in ["push-fix", "module-update"] {
        let pull = PullRequest::new("Grow the database");
        assert_eq!(pull.of_pull_request(&[]).workflow(&project(&format!("docs/examples/{example}.yml"))), 1);
        let pushed = |file| git(&pull.host, &["-C", "owner/infra", "show", &format!("{TOPIC}:{file}")]);
        assert!(pushed("vm/main.tf").contains(ENTRIES));
        assert_eq!(pushed("db/main.tf"), MYSQL.replace("20", "64"));
    }
}

/// Runs the lines in a shallow checkout, and returns that too.
fn run_lines(pull: &PullRequest, checked_out: &str, lines: &[&str], variables: &[(&str, &str)]) -> (Run, Scratch) {
    let mut runner = pull.runner(&[]);
    runner.checkout(checked_out);
    set_env(&mut runner.workspace, variables);
    let run = runner.workspace.run("sh", &["-e", "-c", &lines.join("\n")]);
    assert!(!runner.workspace.root.join("expanded").exists());
    (run, runner.workspace)
}

#[test]
fn the_gitlab_job_finds_the_edits_and_keeps_them_out_of_its_patch() {
    let pull = PullRequest::new("Stop the service");
    let job = &yaml(&project("docs/examples/gitlab-ci.yml"))["tfsteady"];
    let script: Vec<_> = job["script"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let (start, merged_into, zeros) = (pull.id("start"), pull.id(&format!("{MERGE}~")), "0".repeat(40));
    let of_request = ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &*start);
    let cases: [(_, &[_], _); 5] = [
        (TOPIC, &[of_request], "app"),
        (MERGE, &[of_request, ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", &merged_into)], "app"),
        (TOPIC, &[("CI_COMMIT_BRANCH", TOPIC)], "app"),
        (BASE, &[("CI_COMMIT_BRANCH", BASE), ("CI_COMMIT_BEFORE_SHA", &start)], "other"),
        (BASE, &[("CI_COMMIT_BRANCH", BASE), ("CI_COMMIT_BEFORE_SHA", &zeros)], "none"),
    ];
    for (checked_out, variables, edited) in cases {
        let common = [("CI_DEFAULT_BRANCH", BASE), ("CI_COMMIT_SHA", &pull.id(checked_out))];
        let (run, checkout) = run_lines(&pull, checked_out, &script, &[&common, variables].concat());
        let (said, patch) = (run.ends_with(1).text(), checkout.read("tfsteady.patch"));
        for root in ["app", "other"] {
            assert_eq!(said.contains(&format!("{root}/terraform.tfvars:2")), root == edited, "{said}");
        }
        assert!(patch.contains(ENTRIES));
        assert_eq!(patch.contains("db/main.tf"), edited != "app");
    }
}

#[test]
fn the_atlantis_steps_stop_at_an_ignored_edit() {
    let pull = PullRequest::new("Stop the service");
    pull.clone.write("repos.yaml", snippet("docs/ci.md", "Atlantis", "yaml"));
    let config = yaml(&pull.clone.root.join("repos.yaml"));
    let steps = config["workflows"]["default"]["plan"]["steps"].as_array().unwrap();
    let lines: Vec<_> = steps.iter().filter_map(|step| step["run"].as_str()).collect();
    let said = run_lines(&pull, TOPIC, &lines, &[("BASE_BRANCH_NAME", BASE)]).0.ends_with(1);
    assert!(!said.says("app/terraform.tfvars:2").text().contains("other/"));
}
