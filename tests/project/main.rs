//! What holds across a whole project: who calls, includes and overrides what.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod destinations;
mod properties;
mod reports;
mod settings;
mod situations;

use support::hcl::{RULE, SOURCE_MAP};
use support::{Run, Scratch};

/// A project whose rule wants `input` ignored on every `terraform_data`.
fn with_rule(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(files);
    scratch.write(".tfsteady.hcl", RULE);
    scratch
}

/// The arguments, with the remote modules read from `.code`.
fn mapped<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    [arguments, &["--source-map", SOURCE_MAP]].concat()
}

/// Runs tfsteady, and asserts that it writes nothing.
#[track_caller]
fn unchanged(scratch: &Scratch, arguments: &[&str]) -> Run {
    let before = scratch.files();
    let run = scratch.tfsteady(arguments);
    assert!(scratch.files() == before, "{}", run.text());
    run
}

/// The Terragrunt files that hold an override.
fn holders(scratch: &Scratch) -> Vec<String> {
    let holds = |(name, text): &(String, Vec<u8>)| {
        name.ends_with(".hcl") && String::from_utf8_lossy(text).contains("# tfsteady-source: ")
    };
    scratch.files().into_iter().filter(holds).map(|(name, _)| name).collect()
}

/// The entries in force, as `ADDRESS PATH`.
#[track_caller]
fn in_force(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let report = scratch.tfsteady(&[&["audit", "--format", "json"], arguments].concat()).stdout;
    let mut entries = support::lines_of(
        &serde_json::from_str::<serde_json::Value>(&report).unwrap()["entries"],
        &["address", "path"],
    );
    entries.sort();
    entries
}
