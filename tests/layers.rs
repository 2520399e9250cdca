//! The order of the layers, and what `docs/architecture.md` says that a part never does.

use std::fs;
use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;

/// Each uses only those before it. `properties` holds checks that the tests and the fuzzer share.
const LAYERS: [&str; 13] = [
    "system",
    "language",
    "config",
    "plan",
    "project",
    "rules",
    "write",
    "engine",
    "commands",
    "report",
    "lsp",
    "cli",
    "properties",
];

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Each source file below `folder`, from `src`, with its code outside comments and tests.
fn sources(folder: &str) -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(src().join(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.map(|entry| entry.into_path()).filter(|path| path.extension().is_some_and(|each| each == "rs"));
    let source = |path: PathBuf| {
        let (name, text) = (
            path.strip_prefix(src()).unwrap().to_str().unwrap().replace('\\', "/"),
            fs::read_to_string(&path).unwrap(),
        );
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        (name, before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    };
    let all: Vec<_> =
        files.map(source).filter(|(name, _)| !name.ends_with("tests.rs") && !name.contains("/tests/")).collect();
    assert!(!all.is_empty(), "{folder}");
    all
}

fn files_with(folders: &[&str], texts: &[&str]) -> Vec<String> {
    let all = folders.iter().flat_map(|folder| sources(folder));
    all.filter(|(_, code)| texts.iter().any(|text| code.contains(text))).map(|(name, _)| name).collect()
}

#[test]
fn src_holds_only_the_layers() {
    let mut found: Vec<_> =
        fs::read_dir(src()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    let mut expected = [&LAYERS[..], &["lib.rs", "main.rs"]].concat();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn each_layer_uses_only_those_below_it() {
    for (position, layer) in LAYERS.iter().enumerate() {
        let above =
            LAYERS[position + 1..].iter().flat_map(|other| [format!("crate::{other}::"), format!("crate::{other};")]);
        // These would hide which layer is meant.
        let above: Vec<_> = above.chain(["crate::{".to_owned(), "super::super::".to_owned()]).collect();
        assert_eq!(files_with(&[layer], &above.iter().map(String::as_str).collect::<Vec<_>>()), [""; 0]);
    }
}

#[test]
fn the_architecture_page_lists_the_layers_in_their_order() {
    let page = fs::read_to_string(src().join("../docs/architecture.md")).unwrap();
    let listed: Vec<_> = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `src/")?.split_once("/` |"))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(listed, LAYERS);
}

#[test]
fn each_file_that_the_architecture_page_names_exists() {
    let (top, page) = (src().join(".."), fs::read_to_string(src().join("../docs/architecture.md")).unwrap());
    for name in page.split('`').filter(|name| name.ends_with(".rs") && name.contains('/') && !name.contains(' ')) {
        assert!([top.clone(), src(), src().join("commands")].iter().any(|base| base.join(name).exists()), "{name}");
    }
}

#[test]
fn only_a_destination_says_why_it_cannot_take_a_change() {
    let mut files = files_with(&["write", "engine", "commands"], &["Obstacle::"]);
    files.retain(|name| !name.starts_with("write/destinations/"));
    // It looks at one, to suggest --override.
    assert_eq!(files, ["engine/candidate.rs"]);
}

#[test]
fn only_commit_and_settle_change_the_users_files() {
    assert_eq!(
        files_with(&LAYERS[1..12], &["write_all(&batch", "disk::write_all", " write_all}", " write_all,"]),
        ["write/commit.rs", "commands/settle/written.rs"]
    );
}

#[test]
fn the_language_and_the_judging_layers_open_no_file() {
    let opening = ["std::fs", "Disk::", ".disk.read", ".exists()", ".is_file()", ".is_dir()", "std::env"];
    let folders =
        ["language", "write", "engine", "commands/check", "commands/audit", "commands/init", "commands/tags", "report"];
    assert_eq!(files_with(&folders, &opening), [""; 0]);
}
