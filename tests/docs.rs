//! Runs the examples in the README and in `docs`, and checks their links and flags.
//!
//! Each `console` block is run, and must show what its commands print. Comments in the page set the scene:
//!
//! - `<!-- example: FOLDER… -->` starts again, in a copy of these folders of `testdata`.
//! - `<!-- commit -->` commits the files to git.
//! - `<!-- replace: FILE OLD NEW -->` makes an edit that the text describes.
//! - `<!-- run -->` runs the next block, whose output is not shown.
//! - `<!-- file: FILE -->` says that the next block is this file, as it is by now.
//!
//! `BLESS=1 cargo test --test docs` rewrites the outputs and the files in the pages. Read the diff.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pretty_assertions::StrComparison;
use regex_lite::Regex;
use support::{Run, Scratch, TFSTEADY, project};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let paths = docs.chain(["README.md", "CHANGELOG.md"].map(project));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The first group of each match.
fn captures<'t>(pattern: &str, text: &'t str) -> Vec<&'t str> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}

/// Runs a `tfsteady` command, which may end in `< FILE` or `| head -n COUNT`. No example may be an error.
fn output_of(scratch: &Scratch, line: &str) -> String {
    let (line, shown) =
        line.split_once(" | head -n ").map_or((line, usize::MAX), |(line, count)| (line, count.parse().unwrap()));
    let (command, input) =
        line.split_once(" < ").map_or((line, String::new()), |(command, file)| (command, scratch.read(file)));
    let words = shlex::split(command).unwrap();
    assert_eq!(words[0], "tfsteady", "cannot run: {line}");
    let run = Run::of(scratch.command(TFSTEADY, &[]).args(&words[1..]), input.as_bytes());
    assert!(matches!(run.status, 0 | 1), "{line}\n{}", run.text());
    run.text().lines().take(shown).map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The page, with what its examples really print and write.
fn replayed(page: &str) -> String {
    let (mut scratch, mut lines, mut result) = (Scratch::new(), page.lines(), String::new());
    let mut comment = Vec::new();
    while let Some(line) = lines.next() {
        result += &format!("{line}\n");
        if let Some(text) = line.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->")) {
            comment = text.split(' ').collect();
            match comment[..] {
                ["example:", ref folders @ ..] => {
                    scratch = Scratch::with(&[(".git/HEAD", "")]);
                    folders.iter().for_each(|folder| scratch.copy(&project("testdata").join(folder)));
                }
                ["commit"] => {
                    fs::remove_dir_all(scratch.root.join(".git")).unwrap();
                    scratch.publish("first");
                }
                ["replace:", file, old, new] => scratch.replace(file, old, new),
                _ => {}
            }
        } else if let Some(language) = line.strip_prefix("```") {
            let block: Vec<_> = lines.by_ref().take_while(|line| *line != "```").collect();
            match std::mem::take(&mut comment)[..] {
                ["file:", file] => result += &scratch.read(file),
                _ if language == "console" => {
                    for command in block.iter().filter_map(|line| line.strip_prefix("$ ")) {
                        result += &format!("$ {command}\n{}", output_of(&scratch, command));
                    }
                }
                ["run"] => {
                    for command in block {
                        output_of(&scratch, command);
                        result += &format!("{command}\n");
                    }
                }
                _ => block.iter().for_each(|line| result += &format!("{line}\n")),
            }
            result += "```\n";
        }
    }
    result
}

#[test]
fn examples_show_what_tfsteady_prints_and_writes() {
    let mut outdated = Vec::new();
    for (path, page) in pages() {
        let real = replayed(&page);
        if real != page && std::env::var_os("BLESS").is_some() {
            fs::write(path, real).unwrap();
        } else if real != page {
            outdated.push(format!("{}\n{}", path.display(), StrComparison::new(&page, &real)));
        }
    }
    assert!(outdated.is_empty(), "{}\nrun: BLESS=1 cargo test --test docs", outdated.join("\n"));
}

#[test]
fn the_first_command_of_the_readme_prints_the_edits_that_it_shows() {
    let readme = fs::read_to_string(project("README.md")).unwrap();
    let arguments = shlex::split(captures("(?m)^cargo run -q -- (.*)$", &readme)[0]).unwrap();
    let mut command = Scratch::new().command(TFSTEADY, &[]);
    let run = Run::of(command.args(arguments).current_dir(project("")), b"").ends_with(1);
    let edited = |diff| captures(r"(?m)^([+-][^+\n-].*)$", diff);
    assert_eq!(edited(&run.stdout), edited(captures("(?s)```diff\n(.*?)```", &readme)[0]));
}

/// Anchors are made from headings as GitHub makes them.
fn has_anchor(path: &Path, anchor: &str) -> bool {
    let is_kept = |each: &char| each.is_alphanumeric() || "-_".contains(*each);
    let anchor_of =
        |heading: &&str| heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect::<String>();
    captures("(?m)^#+ (.*)$", &fs::read_to_string(path).unwrap()).iter().map(anchor_of).any(|each| each == anchor)
}

#[test]
fn relative_links_resolve() {
    let mut broken = Vec::new();
    for (path, page) in pages() {
        for link in captures(r"\]\(([^):]+)\)", &page) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || has_anchor(&target, anchor)) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// A flag in a command must be in that command's help. A flag that stands alone may be in any.
#[test]
fn commands_and_flags_exist() {
    let (scratch, text) = (Scratch::new(), pages().into_iter().map(|(_, page)| page).collect::<String>());
    let scripts = captures(r"(?s)```sh\n(.*?)```", &text).join("");
    let commands = [
        captures(r"(?m)(?:^\$ |`|run: )tfsteady ([a-z][^`|#\n]*)", &text),
        captures(r"(?m)(?:^|\| )tfsteady ([a-z][^|#\n]*)", &scripts),
    ];
    // The page on installing lists this script's flags.
    let mut all_help = fs::read_to_string(project("scripts/release")).unwrap();
    for command in commands.concat().into_iter().collect::<BTreeSet<_>>() {
        let help = scratch.tfsteady(&[command.split(' ').next().unwrap(), "--help"]).ends_with(0).stdout;
        let known = captures("(?m)^ +(?:-., )?(--[a-z-]+)", &help);
        for flag in captures(" (--[a-z-]+)", command.split(" -- ").next().unwrap()) {
            assert!(known.contains(&flag), "no {flag} in: tfsteady {command}");
        }
        all_help += &help;
    }
    let known = captures("(--[a-z-]+)", &all_help);
    for flag in captures("`(--[a-z-]+)", &text) {
        assert!(known.contains(&flag), "no command has {flag}");
    }
}
