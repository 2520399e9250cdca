//! `.pre-commit-hooks.yaml`, in the real pre-commit.

use std::fs;
use std::path::Path;

use ignore::WalkBuilder;
use pretty_assertions::assert_eq;
use serde_json::json;

use crate::clients::{
    BROKEN, ENTRIES, MYSQL, SERVICE, TASKS, UNIT, cheap_cargo, commit, git, repository, set_env, snippet, yaml,
};
use crate::release;
use crate::support::{Run, Scratch, TFSTEADY, VM, project};
use crate::tools::installed;

fn pre_commit(scratch: &mut Scratch, arguments: &[&str]) -> Run {
    let home = Scratch::new();
    set_env(scratch, &[("PRE_COMMIT_HOME", home.root.to_str().unwrap())]);
    scratch.run(installed("python/bin/pre-commit").to_str().unwrap(), arguments)
}

/// Runs the hooks as they are declared, but with the binary that is built already.
fn run_hook(scratch: &mut Scratch, id: &str) -> Run {
    configure(scratch);
    git(scratch, &["add", "--all"]);
    pre_commit(scratch, &["run", id])
}

fn configure(scratch: &Scratch) {
    let mut hooks = yaml(&project(".pre-commit-hooks.yaml"));
    hooks.as_array_mut().unwrap().iter_mut().for_each(|hook| hook["language"] = json!("system"));
    scratch.write(".pre-commit-config.yaml", json!({ "repos": [{ "repo": "local", "hooks": hooks }] }).to_string());
}

#[test]
fn the_system_hooks_differ_only_in_where_the_binary_comes_from() {
    let hooks = yaml(&project(".pre-commit-hooks.yaml"));
    let behaviour = |id: &str| {
        let mut hook = hooks.as_array().unwrap().iter().find(|hook| hook["id"] == id).unwrap().clone();
        hook.as_object_mut().unwrap().retain(|key, _| !["id", "description", "language"].contains(&key.as_str()));
        hook
    };
    for id in ["tfsteady-check", "tfsteady-fix"] {
        assert_eq!(behaviour(id), behaviour(&format!("{id}-system")));
    }
}

/// Runs a configuration from docs/ci.md where there is no Rust. It must fix the file and stop the commit.
fn fixes_without_rust(configuration: &str, variables: &[(&str, &str)]) {
    let mut scratch = repository(&[("main.tf", VM), (".pre-commit-config.yaml", configuration)]);
    set_env(&mut scratch, variables);
    pre_commit(&mut scratch, &["run"]).ends_with(1).says("files were modified by this hook");
    assert!(scratch.read("main.tf").contains(ENTRIES));
}

#[test]
fn the_system_hook_in_the_docs_needs_no_rust() {
    let hooks =
        repository(&[(".pre-commit-hooks.yaml", &fs::read_to_string(project(".pre-commit-hooks.yaml")).unwrap())]);
    commit(&hooks);
    let configuration = snippet("docs/ci.md", "pre-commit", "yaml")
        .replace("https://github.com/OWNER/tfsteady", hooks.root.to_str().unwrap())
        .replace("COMMIT", git(&hooks, &["rev-parse", "HEAD"]).trim());
    let path = format!("{}:{}", Path::new(TFSTEADY).parent().unwrap().display(), release::path_without_rust());
    fixes_without_rust(&configuration, &[("PATH", &path)]);
}

#[test]
fn the_wheel_hook_in_the_docs_needs_no_rust() {
    let configuration = snippet("docs/ci.md", "With a wheel", "yaml").replace("VERSION", env!("CARGO_PKG_VERSION"));
    // pre-commit also installs an empty package of its own, which takes setuptools to build.
    let links = format!("{} {}", release::folder().display(), installed("packaging/wheels").display());
    let variables = [("PATH", release::path_without_rust()), ("PIP_NO_INDEX", "1"), ("PIP_FIND_LINKS", &links)];
    fixes_without_rust(&configuration, &variables);
}

#[test]
fn try_repo_builds_and_runs_both_hooks() {
    let hooks = repository(&[]);
    // A copy, so that uncommitted files count and the sources need not be a git checkout.
    let sources = WalkBuilder::new(project("")).require_git(false).build().map(|entry| entry.unwrap().into_path());
    for path in sources.filter(|path| path.is_file()).chain([project(".pre-commit-hooks.yaml")]) {
        hooks.write(path.strip_prefix(project("")).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    commit(&hooks);

    let mut scratch = repository(&[("main.tf", VM)]);
    // Only the binary that pre-commit builds may be found.
    let path = scratch.env["PATH"].split_once(':').unwrap().1.to_owned();
    set_env(&mut scratch, &[("PATH", &path)]);
    let _guard = cheap_cargo(&mut scratch);
    let run = pre_commit(&mut scratch, &["try-repo", hooks.root.to_str().unwrap()]);
    run.ends_with(1).says("1 fixable").says("files were modified by this hook");
    assert!(scratch.read("main.tf").contains(ENTRIES));
}

#[test]
fn the_hooks_check_every_kind_of_configuration_and_pass_over_other_files() {
    let json = r#"{ "resource": { "vsphere_virtual_machine": { "vm": { "name": "web" } } } }"#;
    let taken = [
        ("a b/main.tf", VM),
        ("b/main.tofu", VM),
        ("c/main.tf.json", json),
        ("d/main.tofu.json", json),
        ("e/terragrunt.hcl", UNIT),
    ];
    let others = [
        ".hidden.tf",
        ".hidden/main.tf",
        "b/.hidden.tf",
        "root.hcl",
        "my-terragrunt.hcl",
        "prod.tfvars",
        "old/main.tf",
    ];
    let mut scratch = repository(&[&taken[..], &others.map(|name| (name, BROKEN))].concat());
    scratch.write(".tfsteady.hcl", "exclude = [\"old/**\"]\n");

    run_hook(&mut scratch, "tfsteady-check").ends_with(1).says("5 fixable").says("exit code: 1");
    assert_eq!(git(&scratch, &["diff", "--name-only"]), "");
    run_hook(&mut scratch, "tfsteady-fix").ends_with(1).says("files were modified by this hook");
    assert_eq!(git(&scratch, &["diff", "--name-only"]).lines().collect::<Vec<_>>(), taken.map(|(name, _)| name));
    run_hook(&mut scratch, "tfsteady-check").ends_with(0).says("Passed");
}

#[test]
fn only_staged_files_are_fixed() {
    let mut scratch = repository(&[("old.tf", VM)]);
    commit(&scratch);
    scratch.write("new.tf", VM.replace("\"vm\"", "\"new\""));
    run_hook(&mut scratch, "tfsteady-fix").ends_with(1);
    assert_eq!(git(&scratch, &["diff", "--name-only"]), "new.tf\n");
}

#[test]
fn an_ignored_edit_stops_the_commit_in_whichever_file_it_is() {
    let reading = |value: &str| SERVICE.replace("var.tasks", value);
    let unit = "include {\n  path = \"../root.hcl\"\n}\n";
    let files = [
        ("root/main.tf", SERVICE),
        ("root/prod.tfvars", TASKS),
        ("live/unit/main.tf", SERVICE),
        ("live/unit/terragrunt.hcl", unit),
        ("live/root.hcl", "inputs = {\n  tasks = 1\n}\n"),
        ("data/main.tf", &reading("yamldecode(file(\"${path.module}/sizes.yaml\")).tasks")),
        ("data/sizes.yaml", "name: api\ntasks: 1\n"),
        ("template/main.tf", &reading("trimspace(templatefile(\"${path.module}/tasks\", {}))")),
        ("template/tasks", "\n1\n"),
        ("README.md", "Version 1\n"),
    ];
    let mut scratch = repository(&files);
    configure(&scratch);
    commit(&scratch);
    for name in ["root/prod.tfvars", "live/root.hcl", "data/sizes.yaml", "template/tasks"] {
        scratch.replace(name, "1", "0");
        run_hook(&mut scratch, "tfsteady-check").ends_with(1).says("masked-edit").says(&format!("{name}:2"));
        commit(&scratch);
    }
    scratch.replace("README.md", "1", "2");
    run_hook(&mut scratch, "tfsteady-fix").ends_with(0).says("Passed");
}

#[test]
fn a_resize_is_committed_without_the_entry_that_would_cancel_it() {
    let (mut scratch, home) = (repository(&[("main.tf", MYSQL)]), Scratch::new());
    configure(&scratch);
    commit(&scratch);
    pre_commit(&mut scratch, &["install"]).ends_with(0);
    set_env(&mut scratch, &[("PRE_COMMIT_HOME", home.root.to_str().unwrap()), ("GIT_EDITOR", "echo Grow >")]);
    git(&scratch, &["config", "user.name", "test"]);
    git(&scratch, &["config", "user.email", "test@example.invalid"]);

    let resized = MYSQL.replace("20", "64");
    scratch.write("main.tf", &resized);
    git(&scratch, &["add", "--all"]);
    let said = scratch.run("git", &["commit"]).ends_with(1).text();
    assert_eq!(scratch.read("main.tf"), resized);
    let printed = said.lines().find_map(|line| Some(&line[line.find("SKIP=")?..])).unwrap_or_else(|| panic!("{said}"));
    scratch.run("sh", &["-c", printed]).ends_with(0);
    assert_eq!(git(&scratch, &["show", "HEAD:main.tf"]), resized);

    // Once that is applied, the next commit to the file gets the entry.
    scratch.write("main.tf", format!("# Orders.\n{resized}"));
    scratch.run("git", &["commit", "--all"]).ends_with(1).says("files were modified by this hook");
    assert!(scratch.read("main.tf").contains("ignore_changes = [storage[0].size_gb]"));
    scratch.run("git", &["commit", "--all"]).ends_with(0);
}

#[test]
fn args_may_name_another_base() {
    let scratch = repository(&[("main.tf", SERVICE), ("prod.tfvars", TASKS)]);
    commit(&scratch);
    scratch.replace("prod.tfvars", "1", "0");
    commit(&scratch);
    scratch.tfsteady(&["check", "--since", "HEAD", "--since", "HEAD~", "prod.tfvars"]).ends_with(1);
}
