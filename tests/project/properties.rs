//! What always holds, on generated projects. The properties that take a plan are among the real-tool tests.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::mapped;
use crate::support::estate::Estate;
use crate::support::hcl::REPOSITORY;
use crate::support::{Run, Scratch, TFSTEADY, lines_of};

const SEEDS: std::ops::Range<u64> = 0..12;

fn lay_out(seed: u64, folder: &str) -> Scratch {
    let (mut scratch, mut estate) = (Scratch::new(), Estate::new(seed, REPOSITORY));
    estate.files.extend(estate.upstream.iter().map(|(name, text)| (format!(".code/{name}"), text.clone())));
    estate.write_to(&scratch, folder);
    scratch.root.push(folder);
    scratch
}

fn report(scratch: &Scratch, arguments: &[&str]) -> Value {
    let run = scratch.tfsteady(&mapped(&[arguments, &["--format", "json"]].concat()));
    assert!(run.status < 2, "{}", run.text());
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn applying_the_diff_gives_what_fix_writes() {
    for seed in SEEDS {
        let (patched, fixed) = (lay_out(seed, "repo"), lay_out(seed, "repo"));
        let diff = patched.tfsteady(&mapped(&["fix", "--diff"])).stdout;
        Run::of(&mut patched.command("git", &["apply"]), diff.as_bytes()).ends_with(0);
        report(&fixed, &["fix"]);
        assert!(patched.files() == fixed.files(), "seed {seed}");
        assert_eq!(report(&fixed, &["fix"])["summary"]["files_written"], 0, "seed {seed}");
    }
}

#[test]
fn one_file_has_the_findings_that_it_has_in_the_whole() {
    let about = |report: &Value, file: &str| {
        let mut lines = lines_of(&report["findings"], &["file", "line", "rule", "address", "paths"]);
        lines.retain(|line| line.starts_with(&format!("{file} ")));
        lines.dedup();
        lines
    };
    for seed in SEEDS {
        let scratch = lay_out(seed, "repo");
        let whole = report(&scratch, &["check"]);
        let is_checked =
            |name: &String| !name.starts_with(".code/") && (name.ends_with(".tf") || name.ends_with("/terragrunt.hcl"));
        for file in scratch.files().into_keys().filter(is_checked) {
            // A hidden folder that nothing calls is a part of the project only when it is named.
            if file.starts_with(".hidden") && about(&whole, &file).is_empty() {
                continue;
            }
            assert_eq!(about(&report(&scratch, &["check", &file]), &file), about(&whole, &file), "seed {seed}, {file}");
        }
    }
}

#[test]
fn the_report_is_the_same_wherever_the_checkout_lies() {
    for seed in SEEDS {
        let text = |folder| {
            let run = lay_out(seed, folder).run(TFSTEADY, &mapped(&["fix", "--verbose"]));
            assert!(run.status < 2, "seed {seed}: {}", run.text());
            run.says(" fixed in ").text()
        };
        assert_eq!(text("repo"), text(".builds/another name"), "seed {seed}");
    }
}
