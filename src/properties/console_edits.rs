//! Edited files beside the real Terraform: `fmt -check` passes where it did, and `console` reads the new values.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::console::terraform;
use super::generate::{native, values};
use super::setting::{ValueFile, add_then_remove_items, edits_take_effect, is_equivalent};

/// As many as a property test has cases.
fn samples<S: Strategy>(strategy: S) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..ProptestConfig::default().cases).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Formats the files, edits each, and requires them to be formatted still.
fn assert_stay_formatted(extension: &str, files: &[&String], edit: impl Fn(usize, &[u8]) -> Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let path = |index: usize| folder.path().join(format!("f{index}.{extension}"));
    files.iter().enumerate().for_each(|(index, file)| fs::write(path(index), file).unwrap());
    terraform(folder.path(), &["fmt", "-no-color"], "");
    // Some files need a second pass.
    terraform(folder.path(), &["fmt", "-no-color"], "");
    for index in 0..files.len() {
        fs::write(path(index), edit(index, &fs::read(path(index)).unwrap())).unwrap();
    }
    terraform(folder.path(), &["fmt", "-no-color", "-check", "-diff"], "");
}

#[test]
#[ignore = "needs what scripts/install-tools installs"]
fn edited_values_stay_formatted() {
    let cases = samples((values::file(ValueFile::Tfvars), values::request()));
    let files: Vec<_> = cases.iter().map(|(file, _)| file).collect();
    assert_stay_formatted("tfvars", &files, |index, old| {
        edits_take_effect(old, ValueFile::Tfvars, &cases[index].1).unwrap().unwrap().0.to_vec()
    });
}

#[test]
#[ignore = "needs what scripts/install-tools installs"]
fn blocks_with_new_items_stay_formatted() {
    let mut cases = samples((native::file(), values::value()));
    // After a heredoc that lies in another, `terraform fmt` loses count of the indentation.
    cases.retain(|(file, _)| !file.contains("<<INNER"));
    let files: Vec<_> = cases.iter().map(|(file, _)| file).collect();
    assert_stay_formatted("tf", &files, |index, old| {
        add_then_remove_items(old, false, &cases[index].1).map_or_else(|| old.to_vec(), |new| new.to_vec())
    });
}

#[test]
#[ignore = "needs what scripts/install-tools installs"]
fn terraform_reads_the_values_that_were_set() {
    for kind in [ValueFile::Tfvars, ValueFile::Json, ValueFile::Yaml] {
        let folder = tempfile::tempdir().unwrap();
        let (mut expressions, mut expected) = (Vec::new(), Vec::new());
        for (index, (file, request)) in samples((values::file(kind), values::request())).into_iter().enumerate() {
            let (new, value) = edits_take_effect(file.as_bytes(), kind, &request).unwrap().unwrap();
            let text = new.str(new.start()..new.len()).into_owned();
            fs::write(folder.path().join(index.to_string()), &text).unwrap();
            expressions.push(match kind {
                ValueFile::Tfvars => format!("{{\n{text}\n}}"),
                ValueFile::Json => format!("try(jsondecode(file(\"{index}\")), \"unreadable\")"),
                ValueFile::Yaml => format!("try(yamldecode(file(\"{index}\")), \"unreadable\")"),
            });
            expected.push((text, value));
        }
        fs::write(folder.path().join("main.tf"), format!("locals {{\n  all = [{}]\n}}\n", expressions.join(",\n")))
            .unwrap();
        let answer = terraform(folder.path(), &["console", "-no-color"], "base64encode(jsonencode(local.all))\n");
        let json = STANDARD.decode(answer.trim().trim_matches('"')).unwrap_or_else(|_| panic!("{answer}"));
        let actual: Vec<Value> = serde_json::from_slice(&json).unwrap();
        assert_eq!(actual.len(), expected.len());
        let wrong = actual.iter().zip(&expected).filter(|(actual, (_, expected))| !is_equivalent(actual, expected));
        let wrong: Vec<_> =
            wrong.map(|(actual, (text, expected))| format!("{actual} is not {expected}:\n{text}")).collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}
