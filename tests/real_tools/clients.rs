//! What the tests of the clients share: sample files, the docs' snippets, git and a cheap Cargo.

use std::fs;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use crate::support::{Run, Scratch, project};
use crate::tools::{installed, scratch};

/// What `fix` writes into `support::VM`.
pub const ENTRIES: &str = "ignore_changes = [ept_rvi_mode, hv_mode]";
pub const NEEDS_A_DECISION: &str = r#"import {
  to = azurerm_virtual_machine.old
  id = "old"
}

resource "azurerm_virtual_machine" "old" {
  os_profile {
    custom_data = "x"
  }
}
"#;
/// Its module is in the bundled table, so it needs no download.
pub const UNIT: &str = "terraform {\n  source = \"tfr:///Terraform-VMWare-Modules/vm/vsphere?version=3.8.0\"\n}\n";
pub const BROKEN: &str = "resource \"aws_vpc\" \"main\" {\n";

/// The first block of that language under a heading.
pub fn snippet(page: &str, heading: &str, language: &str) -> String {
    let page = fs::read_to_string(project(page)).unwrap();
    let section = page.split_once(&format!("# {heading}\n")).unwrap().1;
    section.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.to_owned()
}

/// Through the PyYAML that comes with pre-commit.
pub fn yaml(path: &Path) -> Value {
    let program = "import json, sys, yaml; json.dump(yaml.safe_load(open(sys.argv[1])), sys.stdout)";
    let python = installed("python/bin/python");
    let run = scratch().run(python.to_str().unwrap(), &["-c", program, path.to_str().unwrap()]);
    serde_json::from_str(&run.ends_with(0).stdout).unwrap()
}

pub fn set_env(scratch: &mut Scratch, variables: &[(&str, &str)]) {
    scratch.env.extend(variables.iter().map(|(name, value)| (name.to_string(), value.to_string())));
}

/// Keeps the settings and hooks of whoever runs the tests away from git.
pub fn isolate_git(scratch: &mut Scratch) {
    set_env(scratch, &[("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
}

/// A git repository with these files staged.
pub fn repository(files: &[(&str, &str)]) -> Scratch {
    let mut scratch = scratch();
    isolate_git(&mut scratch);
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    git(&scratch, &["init", "--initial-branch=main"]);
    git(&scratch, &["add", "--all"]);
    scratch
}

#[track_caller]
pub fn git(scratch: &Scratch, arguments: &[&str]) -> String {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    scratch.run("git", &[&identity, arguments].concat()).ends_with(0).stdout
}

pub fn commit(scratch: &Scratch) {
    git(scratch, &["add", "--all"]);
    git(scratch, &["commit", "--message=Change"]);
}

/// Makes `cargo install` offline and unoptimised, with the dependencies built once for all tests.
/// They share the path of the binary too, so the caller holds the guard until it is installed.
pub fn cheap_cargo(scratch: &mut Scratch) -> MutexGuard<'static, ()> {
    static TARGET: Mutex<()> = Mutex::new(());
    let guard = TARGET.lock().unwrap_or_else(PoisonError::into_inner);
    let variables = [
        ("CARGO_NET_OFFLINE", "true"),
        ("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/installs")),
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_RELEASE_LTO", "off"),
    ];
    set_env(scratch, &variables);
    // Or Cargo may install what it built from another copy of the sources.
    let mut clean = scratch.command("cargo", &["clean", "--release", "--package=tfsteady"]);
    Run::of(clean.current_dir(project("")), b"").ends_with(0);
    guard
}

/// Its `desired_count` is ignored, and comes from the second line of [`TASKS`].
pub const SERVICE: &str = r#"resource "aws_ecs_service" "api" {
  desired_count = var.tasks

  lifecycle {
    # The autoscaler owns it.
    ignore_changes = [desired_count]
  }
}

variable "tasks" {}
"#;
pub const TASKS: &str = "# Production.\ntasks = 1\n";
/// A rule wants its size ignored.
pub const MYSQL: &str = r#"resource "azurerm_mysql_flexible_server" "db" {
  storage {
    size_gb           = 20
    auto_grow_enabled = true
  }
}
"#;
