//! `action.yml`, step by step.

use std::fs;

use pretty_assertions::assert_eq;

use crate::clients::{BROKEN, ENTRIES, NEEDS_A_DECISION, cheap_cargo, set_env};
use crate::release::{self, Answer, Host};
use crate::runner::{Context, Runner};
use crate::support::{VM, project};
use crate::tools::scratch;
use crate::upstream::{Consumer, MODULE, UNIT};

fn runner(files: &[(&str, &str)]) -> Runner {
    let runner = Runner::new();
    files.iter().for_each(|(name, text)| runner.workspace.write(name, text));
    runner
}

/// The action comes from a repository on that host.
fn runner_with_host(host: &Host) -> Runner {
    let mut runner = runner(&[("main.tf", VM)]);
    set_env(&mut runner.workspace, &[("GITHUB_SERVER_URL", &host.url), ("no_proxy", "127.0.0.1")]);
    runner.context.insert("github.action_repository".to_owned(), release::REPOSITORY.to_owned());
    runner
}

#[track_caller]
fn run(runner: &mut Runner, inputs: &[(&str, &str)], status: i32) -> Context {
    let (own, outputs) =
        runner.action(&inputs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect());
    assert_eq!(own, status);
    outputs
}

fn changed_and_remain(outputs: &Context) -> [&str; 2] {
    [&outputs["changed"], &outputs["findings-remain"]]
}

#[test]
fn the_scripts_pass_shellcheck() {
    let scripts = [
        "scripts/action/download",
        "scripts/action/find-base",
        "scripts/action/name-build",
        "scripts/action/run",
        "scripts/install-packaging-tools",
        "scripts/test-vscode",
        "scripts/test-windows",
        "tests/real_tools/stubs/gh",
    ]
    .map(project);
    scratch().run("shellcheck", &scripts.each_ref().map(|path| path.to_str().unwrap())).ends_with(0);
}

#[test]
fn it_builds_itself_when_there_is_no_release_and_the_cache_is_empty() {
    let mut runner = runner_with_host(&Host::new([]));
    let _guard = cheap_cargo(&mut runner.workspace);
    run(&mut runner, &[("mode", "fix")], 0);
    assert!(runner.log.contains("There is no http://127.0.0.1") && runner.log.contains("Compiling tfsteady"));
    assert!(runner.workspace.read("main.tf").contains(ENTRIES));
}

#[test]
fn it_downloads_its_release_and_needs_no_rust() {
    let mut runner = runner_with_host(&Host::new(release::files()));
    set_env(&mut runner.workspace, &[("PATH", release::path_without_rust())]);
    run(&mut runner, &[("mode", "fix")], 0);
    assert!(runner.log.contains("which matches its checksum"));
    assert!(runner.workspace.read("main.tf").contains(ENTRIES));
    assert!(!runner.temp.root.join("tfsteady").exists(), "it went on to the cache");
}

#[test]
fn a_download_that_is_wrong_is_an_error_and_no_reason_to_build() {
    let (archive, checksum) = (release::archive_name(), format!("{}.sha256", release::archive_name()));
    let cases = [
        (&archive, Answer::File(b"another archive".to_vec()), "does not match its checksum"),
        (&checksum, Answer::File(Vec::new()), "does not match its checksum"),
        (&checksum, Answer::Status(404), "The checksum of"),
        (&archive, Answer::Status(503), "could not be downloaded (HTTP status 503)"),
    ];
    for (name, answer, message) in cases {
        let mut runner = runner_with_host(&Host::new(release::files().into_iter().chain([(name.clone(), answer)])));
        run(&mut runner, &[("mode", "fix")], 2);
        assert!(runner.log.contains(message), "{message}");
        assert!(!runner.temp.root.join("tfsteady").exists(), "it went on to the cache");
        assert_eq!(runner.workspace.read("main.tf"), VM);
    }
}

#[test]
fn no_release_is_asked_for_on_request_or_on_another_platform() {
    let host = Host::new([(release::archive_name(), Answer::Status(403))]);
    run(&mut runner_with_host(&host), &[], 2);
    run(&mut runner_with_host(&host), &[("from-source", "true")], 1);
    let mut runner = runner_with_host(&host);
    set_env(&mut runner.workspace, &[("RUNNER_ARCH", "ARM")]);
    run(&mut runner, &[], 1);
    assert!(runner.log.contains("No release is made for Linux on ARM"));
}

#[test]
fn the_cache_key_follows_the_sources() {
    let mut runner =
        runner(&["Cargo.toml", "Cargo.lock", "build.rs", "src/lib.rs", "rules/a.hcl"].map(|name| (name, "")));
    set_env(&mut runner.workspace, &[("GITHUB_ACTION_PATH", ".")]);
    let outputs_with = |name| {
        runner.workspace.write(name, "changed");
        runner.temp.write("output", "");
        runner.workspace.run(project("scripts/action/name-build").to_str().unwrap(), &[]).ends_with(0);
        runner.temp.read("output")
    };
    assert_eq!(outputs_with("src/lib.rs"), outputs_with("README.md"));
    assert_ne!(outputs_with("src/lib.rs"), outputs_with("rules/a.hcl"));
}

#[test]
fn check_annotates_and_fails_and_writes_nothing() {
    let mut runner = runner(&[(".git/HEAD", ""), ("infra/main.tf", VM)]);
    let before = runner.workspace.files();
    let outputs = run(&mut runner, &[("working-directory", "infra")], 1);
    assert_eq!(changed_and_remain(&outputs), ["false", "true"]);
    assert!(runner.log.contains("::warning file=infra/main.tf,line=1,"));
    assert!(runner.temp.read("summary").contains("## What tfsteady would change"));
    assert_eq!(fs::read_to_string(&outputs["report"]).unwrap(), runner.temp.read("summary"));
    assert_eq!(outputs["sarif"], "");
    assert_eq!(runner.workspace.files(), before);
}

#[test]
fn fix_says_whether_it_changed_anything() {
    let mut runner = runner(&[("main.tf", VM)]);
    assert_eq!(changed_and_remain(&run(&mut runner, &[("mode", "fix")], 0)), ["true", "false"]);
    assert!(runner.temp.read("summary").contains("## What this changes"));
    assert_eq!(changed_and_remain(&run(&mut runner, &[("mode", "fix")], 0)), ["false", "false"]);
    assert_eq!(changed_and_remain(&run(&mut runner, &[], 0)), ["false", "false"]);
}

#[test]
fn fix_succeeds_when_a_finding_needs_a_decision() {
    let mut runner = runner(&[("main.tf", VM), ("old.tf", NEEDS_A_DECISION)]);
    assert_eq!(changed_and_remain(&run(&mut runner, &[("mode", "fix")], 0)), ["true", "true"]);
    assert!(runner.log.contains("::warning file=old.tf") && !runner.log.contains("file=main.tf"));
    assert_eq!(changed_and_remain(&run(&mut runner, &[("mode", "fix")], 0)), ["false", "true"]);
}

#[test]
fn an_error_fails_both_modes_and_gives_no_sarif() {
    for mode in ["check", "fix"] {
        let mut runner = runner(&[("good/main.tf", VM), ("bad/main.tf", BROKEN)]);
        let outputs = run(&mut runner, &[("mode", mode), ("sarif", "true")], 2);
        assert_eq!([&outputs["sarif"], &outputs["findings-remain"]], ["", ""]);
        assert!(runner.log.contains("::error file=bad/main.tf"));
        assert!(runner.temp.read("summary").contains("### Errors"));
    }
}

#[test]
fn a_bad_input_is_named() {
    let cases = [
        ("mode", "audit", "check, fix or settle"),
        ("sarif", "yes", "true or false"),
        ("fetch", "yes", "true or false"),
        ("from-source", "yes", "true or false"),
        ("args", "--select x", "one argument"),
    ];
    for (name, value, advice) in cases {
        let mut runner = runner(&[("main.tf", VM)]);
        run(&mut runner, &[(name, value)], 2);
        assert!(runner.log.contains(advice), "{name}");
    }
}

#[test]
fn paths_and_arguments_stay_text() {
    let folders = ["two words", "it's \"quoted\"", "$(touch expanded)", "`touch expanded`", "--diff", "*"];
    let mut runner =
        runner(&[("unnamed/main.tf", VM), ("two words/$(touch expanded) 'x'.tf", &VM.replace("\"vm\"", "\"x\""))]);
    folders.iter().for_each(|folder| runner.workspace.write(&format!("{folder}/main.tf"), VM));
    let before = runner.workspace.files();
    let arguments = "--exclude=two words/$(touch expanded) 'x'.tf\r\n\n  --strict\n";
    run(&mut runner, &[("mode", "fix"), ("paths", &folders.join("\n")), ("args", arguments)], 0);

    let after = runner.workspace.files().into_iter();
    let written: Vec<_> = after.filter(|(name, text)| before.get(name) != Some(text)).map(|(name, _)| name).collect();
    let mut named = folders.map(|folder| format!("{folder}/main.tf"));
    named.sort();
    assert_eq!(written, named);
}

#[test]
fn remote_modules_are_fetched_or_else_a_warning_comes_first() {
    let unit = Consumer::unit("terraform", &[("app/main.tf", MODULE)]).with_rule();
    let files = [(UNIT, &*unit.read(UNIT)), (".tfsteady.hcl", &unit.read(".tfsteady.hcl"))];
    for inputs in [&[][..], &[("args", "--fetch")]] {
        let mut runner = runner(&files);
        run(&mut runner, inputs, 1);
        assert!(runner.log.contains("::warning file=unit/terragrunt.hcl"));
    }
    let mut runner = runner(&files);
    run(&mut runner, &[("fetch", "false")], 0);
    let first = runner.log.lines().find(|line| line.starts_with("::")).unwrap();
    assert!(first.starts_with("::warning") && first.contains("Not checked: 1 unit of 1"), "{first}");
}
