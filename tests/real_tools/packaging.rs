//! The crate, the wheel and the archive each hold all that the binary needs.

use std::collections::BTreeSet;
use std::fs;

use pretty_assertions::assert_eq;

use crate::clients::{ENTRIES, cheap_cargo, repository, set_env, yaml};
use crate::release;
use crate::support::{Scratch, VM, project};
use crate::tools::{installed, scratch};

const WORKFLOW: &str = ".github/workflows/release.yml";

/// Runs the command that starts tfsteady with `fix`.
#[track_caller]
fn fixes(scratch: &Scratch, program: &str, arguments: &[&str]) {
    // The second resource sets no tags, so only the bundled schema index knows that it has them.
    scratch.write("main.tf", format!("{VM}\nresource \"azurerm_resource_group\" \"main\" {{\n  name = \"main\"\n}}\n"));
    scratch.run(program, &[arguments, &["fix", "--select=azure-tags", "main.tf"]].concat()).ends_with(0);
    let fixed = scratch.read("main.tf");
    assert!(fixed.contains(ENTRIES) && fixed.contains("ignore_changes = [tags]"), "{fixed}");
}

/// A machine with an empty home folder, no Rust and no package index.
fn clean_machine() -> Scratch {
    let mut scratch = Scratch::new();
    let (home, wheels) = (scratch.root.join(".home").display().to_string(), release::folder().display().to_string());
    let variables = [
        ("PATH", release::path_without_rust()),
        ("HOME", &home),
        ("PIPX_HOME", &format!("{home}/pipx")),
        ("PIPX_BIN_DIR", &format!("{home}/bin")),
        ("PIPX_MAN_DIR", &format!("{home}/man")),
        ("PIP_NO_INDEX", "1"),
        ("PIP_FIND_LINKS", &format!("{wheels} {}", installed("packaging/wheels").display())),
        ("UV_OFFLINE", "1"),
    ];
    set_env(&mut scratch, &variables);
    scratch
}

fn packaging_tool(name: &str) -> String {
    installed(&format!("packaging/bin/{name}")).display().to_string()
}

#[test]
fn the_packaged_crate_installs_and_fixes_outside_the_checkout() {
    let mut scratch = scratch();
    let _guard = cheap_cargo(&mut scratch);
    let manifest = project("Cargo.toml");
    let package =
        ["package", "--locked", "--no-verify", "--allow-dirty", "--manifest-path", manifest.to_str().unwrap()];
    scratch.run("cargo", &package).ends_with(0);

    let name = concat!("tfsteady-", env!("CARGO_PKG_VERSION"));
    scratch.run("tar", &["-xzf", &format!("{}/package/{name}.crate", scratch.env["CARGO_TARGET_DIR"])]).ends_with(0);
    scratch.run("cargo", &["install", "--locked", "--path", name, "--root", "installed"]).ends_with(0);
    fs::remove_dir_all(scratch.root.join(name)).unwrap();

    fixes(&scratch, scratch.root.join("installed/bin/tfsteady").to_str().unwrap(), &[]);
}

#[test]
fn pip_installs_the_wheel_of_this_version_without_rust() {
    let scratch = clean_machine();
    scratch.run(&packaging_tool("python"), &["-m", "venv", ".venv"]).ends_with(0);
    let in_venv = |name| scratch.root.join(".venv/bin").join(name).display().to_string();
    scratch.run(&in_venv("pip"), &["install", concat!("tfsteady==", env!("CARGO_PKG_VERSION"))]).ends_with(0);
    fixes(&scratch, &in_venv("tfsteady"), &[]);
}

#[test]
fn pipx_installs_the_wheel_without_rust() {
    let scratch = clean_machine();
    scratch.run(&packaging_tool("pipx"), &["install", &release::wheel()]).ends_with(0);
    fixes(&scratch, &format!("{}/tfsteady", scratch.env["PIPX_BIN_DIR"]), &[]);
}

#[test]
fn uvx_runs_the_wheel_without_rust() {
    let arguments = ["--python", &packaging_tool("python"), "--from", &release::wheel(), "tfsteady"];
    fixes(&clean_machine(), &packaging_tool("uvx"), &arguments);
}

#[test]
fn the_archive_matches_its_checksum_and_holds_the_binary() {
    let (scratch, archive) = (clean_machine(), release::archive_name());
    scratch.copy(release::folder());
    scratch.run("sha256sum", &["--check", &format!("{archive}.sha256")]).ends_with(0);
    scratch.run("tar", &["-xzvf", &archive]).ends_with(0).says("LICENSE");
    fixes(&scratch, scratch.root.join("tfsteady").to_str().unwrap(), &[]);
}

#[test]
fn a_tag_of_another_version_is_not_released() {
    let arguments = [&project("scripts/release").display().to_string(), "--tag", "v0.0.1"];
    let message = concat!("Cargo.toml has the version ", env!("CARGO_PKG_VERSION"));
    Scratch::new().run(&packaging_tool("python"), &arguments).ends_with(1).says(message);
}

#[test]
fn the_release_workflow_passes_actionlint() {
    let scratch = repository(&[(WORKFLOW, &fs::read_to_string(project(WORKFLOW)).unwrap())]);
    scratch.run("actionlint", &["-verbose"]).ends_with(0).says("Found total 0 errors");
}

#[test]
fn the_workflow_builds_each_target_that_the_action_asks_for_and_the_docs_name() {
    let workflow = yaml(&project(WORKFLOW));
    let rows = workflow["jobs"]["build"]["strategy"]["matrix"]["include"].as_array().unwrap();
    let built: BTreeSet<_> = rows.iter().map(|row| row["target"].as_str().unwrap()).collect();
    let target = regex_lite::Regex::new(r"(x86_64|aarch64)-(unknown-linux|apple|pc-windows)-\w+").unwrap();
    for file in ["scripts/release", "scripts/action/download", "docs/contributing.md"] {
        let text = fs::read_to_string(project(file)).unwrap();
        let text = ["gnu", "musl"].map(|libc| text.replace("$libc", libc)).concat();
        assert_eq!(target.find_iter(&text).map(|found| found.as_str()).collect::<BTreeSet<_>>(), built, "{file}");
    }
}
