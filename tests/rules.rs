//! Each built-in rule against `testdata/rules/ID`, where a comment above each resource says
//! `# fires: PATH, …`, `# manual: PATH, …` or `# near miss: why`.

mod support;

use std::collections::BTreeSet;

use libtest_mimic::{Arguments, Trial};
use pretty_assertions::assert_eq;
use serde_json::Value;
use support::{Scratch, project};

fn fires_where_it_should_and_nowhere_else(rule: &Value) {
    let (id, mut expected, mut actual) = (rule["id"].as_str().unwrap(), BTreeSet::new(), BTreeSet::new());
    let scratch = Scratch::new();
    scratch.copy(&project("testdata/rules").join(id));

    let mut marks = BTreeSet::new();
    for (file, text) in scratch.files().into_iter().map(|(file, text)| (file, String::from_utf8(text).unwrap())) {
        for (index, line) in text.lines().enumerate() {
            let (status, paths) = match line.split_once(": ") {
                Some(("# fires", paths)) => ("fixable", paths),
                Some(("# manual", paths)) => ("manual", paths),
                Some(("# near miss", _)) => ("near miss", ""),
                _ => continue,
            };
            marks.insert(status);
            let resource =
                index + text.lines().skip(index).position(|line| line.starts_with("resource ")).unwrap_or(0) + 1;
            expected.extend(paths.split_terminator(", ").map(|path| format!("{id} {file}:{resource} {status} {path}")));
        }
    }
    assert!(marks.contains("near miss") && marks.len() > 1, "{id} needs a case that fires and a near miss");

    let select: &[&str] = if rule["level"] == "auto" { &[] } else { &["--select", id] };
    let report: Value =
        serde_json::from_str(&scratch.tfsteady(&[&["check", "--format", "json"], select].concat()).stdout).unwrap();
    assert_eq!(report["errors"], serde_json::json!([]), "{id}");
    for finding in report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == id) {
        let place = format!(
            "{}:{} {}",
            finding["file"].as_str().unwrap(),
            finding["line"],
            finding["status"].as_str().unwrap()
        );
        let paths = finding["paths"].as_array().unwrap().iter().map(|path| path.as_str().unwrap());
        let flags = finding["set"].as_object().unwrap().keys().map(String::as_str);
        actual.extend(paths.chain(flags).map(|written| format!("{id} {place} {written}")));
    }
    let (missed, unexpected): (Vec<_>, Vec<_>) =
        (expected.difference(&actual).collect(), actual.difference(&expected).collect());
    assert!(missed.is_empty() && unexpected.is_empty(), "missed: {missed:#?}\nunexpected: {unexpected:#?}");
}

fn explains_itself(rule: &Value) {
    let only_advises = rule["about"][0].is_string() && rule["ignore"][0].is_null();
    assert!(
        ["cause", if only_advises { "cure" } else { "cost" }, "versions"].iter().all(|key| rule[key].is_string()),
        "{}",
        rule["id"]
    );
    assert!(rule["sources"][0].is_string(), "{}", rule["id"]);
    assert!(rule["reason"].as_str().unwrap().len() <= 70, "{}: the reason becomes a comment", rule["id"]);
}

fn the_rule_reference_is_current() {
    let generated = Scratch::new().tfsteady(&["rules", "--format", "markdown"]).ends_with(0).stdout;
    let committed = std::fs::read_to_string(project("docs/rule-reference.md")).unwrap();
    assert_eq!(committed, generated, "run: cargo run -- rules --format markdown > docs/rule-reference.md");
}

fn a_glob_writes_all_that_the_id_writes_if_callers_set_different_arguments() {
    let module = "variable \"file\" {}\nvariable \"key\" {}\nresource \"aws_lambda_function\" \"x\" {\n  filename = var.file\n  s3_key = var.key\n  s3_object_version = null\n  source_code_hash = \"a\"\n}\n";
    let call =
        |name, file, key| format!("module \"{name}\" {{\n  source = \"./m\"\n  file = {file}\n  key = {key}\n}}\n");
    let root = "provider \"aws\" {}\n".to_owned() + &call("a", "\"a.zip\"", "null") + &call("b", "null", "\"b.zip\"");
    let scratch = Scratch::with(&[("m/main.tf", module), ("main.tf", &root)]);
    for selected in ["aws-lambda-deployed-package", "aws-lambda-deployed-pack*"] {
        let report = scratch.report(&["check", "--select", selected], 1);
        let paths: BTreeSet<_> =
            report["findings"][0]["paths"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        assert_eq!(paths, ["filename", "s3_key", "source_code_hash"].into(), "{selected}");
    }
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

/// Each rule is a test of its own, named after its id: `cargo test --test rules azure-tags`.
fn main() {
    let mut trials = vec![
        trial("the_rule_reference_is_current", the_rule_reference_is_current),
        trial(
            "a_glob_writes_all_that_the_id_writes_if_callers_set_different_arguments",
            a_glob_writes_all_that_the_id_writes_if_callers_set_different_arguments,
        ),
    ];
    let rules = Scratch::new().report(&["rules"], 0)["rules"].as_array().unwrap().clone();
    assert!(!rules.is_empty());
    for rule in rules {
        let id = rule["id"].as_str().unwrap().to_owned();
        trials.push(trial(&id, move || {
            explains_itself(&rule);
            fires_where_it_should_and_nowhere_else(&rule);
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
