//! What does not fit a folder of `testdata/cases`: standard input, other encodings, git.

mod support;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use support::{Run, Scratch, TFSTEADY, VM, project};

fn piped(scratch: &Scratch, arguments: &[&str], input: &[u8]) -> Run {
    Run::of(&mut scratch.command(TFSTEADY, arguments), input)
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn with_plan() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&project("testdata/cases/plan-check/before"));
    scratch
}

#[test]
fn the_filter_prints_what_fix_writes_and_writes_nothing() {
    let scratch = Scratch::with(&[("main.tf", "# not saved\n"), ("other.tf", &VM.replace("\"vm\"", "\"other\""))]);
    let before = scratch.files();
    let filtered = piped(&scratch, &["fix", "--stdin-filename", "main.tf"], VM.as_bytes()).ends_with(0);
    assert_eq!(
        piped(&scratch, &["fix", "--stdin-filename", "new.tf"], b"# nothing\n").ends_with(0).text(),
        "# nothing\n"
    );
    assert_eq!(piped(&scratch, &["fix", "--stdin-filename", "main.tf"], b"resource {").ends_with(2).stdout, "");
    assert_eq!(scratch.files(), before);

    scratch.write("main.tf", VM);
    scratch.tfsteady(&["fix"]).ends_with(0);
    assert_eq!(filtered.text(), scratch.read("main.tf"));
}

#[test]
fn only_named_files_are_written_and_excludes_hold_for_them() {
    let scratch = Scratch::with(&[
        ("a.tf", VM),
        ("b.tf", VM),
        ("old/c.tf", VM),
        ("built/d.tf", VM),
        (".gitignore", "built/\n"),
        (".tfsteady.hcl", "exclude = [\"old/**\"]\n"),
    ]);
    let report = scratch.report(&["fix", "a.tf", "old/c.tf", "built/d.tf"], 0);
    assert_eq!(report["summary"]["files_written"], 1);
    assert_eq!(["b.tf", "old/c.tf", "built/d.tf"].map(|name| scratch.read(name)), [VM; 3]);
    scratch.tfsteady(&["fix", "old"]).ends_with(0);
}

#[test]
fn a_path_without_configuration_is_an_error_in_every_format() {
    let scratch = Scratch::with(&[("notes.md", "")]);
    scratch.tfsteady(&["check"]).ends_with(2).says("holds no Terraform");
    scratch.tfsteady(&["check", "notes.md"]).ends_with(2).says("notes.md is not a file that tfsteady reads");
    assert_eq!(scratch.report(&["check", "nowhere"], 2)["errors"][0]["file"], "nowhere");
    assert_eq!(scratch.report(&["add", "--resource", "a", "--ignore", "b[*]"], 2)["findings"], json!([]));
}

#[test]
#[cfg(unix)] // Windows allows no quote in a name.
fn git_applies_the_diff() {
    let latin1 = [b"# caf\xe9\n", VM.trim_end().as_bytes()].concat();
    let lay_out = || {
        let scratch = Scratch::with(&[("my dir/main.tf", &VM.replace('\n', "\r\n"))]);
        scratch.write("q\"é/main.tf", &latin1);
        scratch
    };
    let (patched, fixed) = (lay_out(), lay_out());
    let diff = patched.command(TFSTEADY, &["fix", "--diff"]).output().unwrap().stdout;
    Run::of(&mut patched.command("git", &["apply", "-"]), &diff).ends_with(0);
    fixed.tfsteady(&["fix"]).ends_with(0);
    assert_eq!(patched.files(), fixed.files());
}

#[test]
fn utf16_is_named_in_a_configuration_and_read_in_a_plan() {
    let scratch = with_plan();
    let expected = scratch.report(&["check", "--plan", "plan.json"], 1)["findings"].clone();
    let run =
        piped(&scratch, &["check", "--plan", "-", "--format", "json"], &utf16(&scratch.read("plan.json"))).ends_with(1);
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["findings"], expected);

    scratch.write("main.tf", utf16(VM));
    scratch.tfsteady(&["check"]).ends_with(2).says("UTF-16");
}

#[test]
fn no_format_and_no_error_prints_a_sensitive_value() {
    let scratch = with_plan();
    let plan = scratch.read("plan.json");
    assert!(plan.contains("must-not-be-printed"));
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let text = scratch
            .tfsteady(&["check", "--plan", "plan.json", "--verbose", "--format", format])
            .ends_with(1)
            .says("aws_ssm_parameter.token")
            .text();
        assert!(!text.contains("must-not-be-printed"), "{format}");
    }
    let wrong = [
        r#"{"resource_changes": "must-not-be-printed"}"#,
        &plan[..plan.len() / 2],
        "PK\x03\x04",
        r#"{"values": {}}"#,
        "{\"@level\": \"info\"}\n{}",
    ];
    for text in wrong {
        let run = piped(&scratch, &["check", "--plan", "-"], text.as_bytes()).ends_with(2).says("terraform show -json");
        assert!(!run.text().contains("must-not-be-printed"));
    }
}

#[test]
fn sarif_is_relative_to_the_repository_and_its_fingerprint_survives_a_move() {
    let scratch = Scratch::with(&[(".git/HEAD", ""), ("my vms/main.tf", VM)]);
    let result = || {
        let run = Run::of(
            scratch.command(TFSTEADY, &["check", "--format", "sarif"]).current_dir(scratch.root.join("my vms")),
            b"",
        );
        serde_json::from_str::<Value>(&run.ends_with(1).stdout).unwrap()["runs"][0]["results"][0].clone()
    };
    let first = result();
    assert_eq!(first["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20vms/main.tf");
    let replacement = &first["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!(replacement["deletedRegion"], json!({ "startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 1 }));

    scratch.tfsteady(&["fix"]).ends_with(0);
    assert_eq!(
        scratch.read("my vms/main.tf"),
        VM.replace('}', &format!("{}}}", replacement["insertedContent"]["text"].as_str().unwrap()))
    );
    scratch.write("my vms/main.tf", format!("\n\n{VM}"));
    assert_eq!(result()["partialFingerprints"], first["partialFingerprints"]);
}

#[test]
fn markdown_fits_a_pull_request_whatever_the_findings() {
    let rule = |number| {
        format!(
            "rule \"r{number}\" {{\n  resources = [\"t{number}\"]\n  ignore = [a]\n  reason = \"{}\"\n}}\n",
            "long ".repeat(80)
        )
    };
    let resource = |number: usize| format!("resource \"t{}\" \"r{number}\" {{}}\n", number % 200);
    let scratch = Scratch::with(&[
        (".tfsteady.hcl", &(0..200).map(rule).collect::<String>()),
        ("main.tf", &(0..2000).map(resource).collect::<String>()),
    ]);
    let body = scratch.tfsteady(&["check", "--format", "markdown"]).ends_with(1).says("2000 fixable").stdout;
    assert!(body.chars().count() < 65_536);
}

#[test]
fn completions_know_the_flags() {
    Scratch::new().tfsteady(&["completions", "bash"]).ends_with(0).says("--source-map");
}
