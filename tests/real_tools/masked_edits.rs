//! After a random edit to an applied project, `masked-edit` is reported for exactly the resources that real plans
//! change without their entries, and leave alone with them.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use pretty_assertions::assert_eq;
use regex_lite::{Captures, Regex};

use crate::generated::{Deployed, Generator, ROOTS, UNITS};
use crate::support::hcl::moved;

type Files = BTreeMap<String, String>;

const EDITS_IN_A_PROJECT: usize = 8;

#[test]
fn a_finding_is_what_the_entries_take_out_of_the_plan() {
    let masked: Vec<_> = (1..=3).flat_map(random_edits).collect();
    assert!(masked.contains(&true) && masked.contains(&false), "{masked:?}");
}

/// Makes one edit after another, each to the applied code. Returns whether each was masked.
fn random_edits(seed: u64) -> Vec<bool> {
    let mut random = Rng::with_seed(seed);
    let project = Deployed::new(&with_entries(Generator::project(random.fork()), &mut random));
    let applied = project.code();
    let edit = |number| {
        let edited = renamed(with_another_literal(applied.clone(), &mut random), &mut random);
        let without = updated_by_plans(&project, &without_entries(&edited));
        let with = updated_by_plans(&project, &edited);
        // A resource without entries may follow the value of one that has them.
        let expected: BTreeSet<_> =
            without.difference(&with).filter(|name| has_entries(&edited, name)).cloned().collect();

        let report = project.scratch.report(&["check", "--since", "HEAD"], i32::from(!expected.is_empty()));
        let findings = report["findings"].as_array().unwrap();
        let diff = project.scratch.run("git", &["diff"]).stdout;
        let name = |address: &str| address.rsplit('.').next().unwrap().to_owned();
        let reported: BTreeSet<_> = findings.iter().map(|finding| name(finding["address"].as_str().unwrap())).collect();
        assert_eq!(reported, expected, "seed {seed}, edit {number}\n{diff}");
        for finding in findings {
            let (file, line) = (finding["file"].as_str().unwrap(), finding["line"].as_u64().unwrap() as usize);
            let text = edited[file].lines().nth(line - 1).unwrap();
            assert!(text.contains("edited"), "seed {seed}, edit {number}: {file}:{line}\n{diff}");
        }
        !expected.is_empty()
    };
    (0..EDITS_IN_A_PROJECT).map(edit).collect()
}

/// Most resources ignore their input, or a part of it.
fn with_entries(files: Files, random: &mut Rng) -> Files {
    let input = Regex::new(r"(?m)^input = .*\n").unwrap();
    let mut with_entry = |found: &Captures| {
        let path = if found[0].contains("tags =") { "input.tags" } else { "input" };
        let lifecycle = format!("lifecycle {{ ignore_changes = [{path}] }}\n");
        format!("{}{}", &found[0], if random.u8(..4) > 0 { &lifecycle } else { "" })
    };
    files.into_iter().map(|(name, text)| (name, input.replace_all(&text, &mut with_entry).into_owned())).collect()
}

fn without_entries(files: &Files) -> Files {
    let without =
        |text: &str| text.lines().filter(|line| !line.contains("ignore_changes")).collect::<Vec<_>>().join("\n");
    files.iter().map(|(name, text)| (name.clone(), without(text) + "\n")).collect()
}

fn has_entries(files: &Files, resource: &str) -> bool {
    let blocks = files.values().flat_map(|text| text.split("\n\n"));
    blocks
        .filter(|block| block.contains(&format!("\"terraform_data\" \"{resource}\"")))
        .any(|block| block.contains("ignore_changes"))
}

/// The literal may be anywhere, also where nothing reads it.
fn with_another_literal(mut files: Files, random: &mut Rng) -> Files {
    let literal = Regex::new("small|large").unwrap();
    let in_file = |(name, text): (&String, &String)| {
        literal.find_iter(text).map(|found| (name.clone(), found.range())).collect::<Vec<_>>()
    };
    let (name, range) = random.choice(files.iter().flat_map(in_file).collect::<Vec<_>>()).unwrap();
    files.get_mut(&name).unwrap().replace_range(range, "edited");
    files
}

/// Gives a local, a variable, a key of the data file or a resource another name.
fn renamed(mut files: Files, random: &mut Rng) -> Files {
    let names = Regex::new(r"\bn\d+\b").unwrap();
    let all: Vec<_> =
        files.values().flat_map(|text| names.find_iter(text)).map(|found| found.as_str().to_owned()).collect();
    let old = random.choice(all).unwrap();
    let name = Regex::new(&format!(r"\b{old}\b")).unwrap();
    for text in files.values_mut() {
        let is_resource = text.contains(&format!("\"terraform_data\" \"{old}\""));
        *text = name.replace_all(text, "renamed").into_owned();
        if is_resource {
            *text += &moved(&format!("terraform_data.{old}"), "terraform_data.renamed");
        }
    }
    files
}

/// Writes the files, and returns the names of the resources that any plan then updates.
fn updated_by_plans(project: &Deployed, files: &Files) -> BTreeSet<String> {
    files.iter().for_each(|(name, text)| project.scratch.write(name, text));
    let update = Regex::new(r"terraform_data\.(\w+)\S* will be updated").unwrap();
    let plans = [ROOTS, UNITS]
        .concat()
        .into_iter()
        .map(|directory| project.tool(directory, &["plan", "-no-color"]).ends_with(0).text());
    update.captures_iter(&plans.collect::<String>()).map(|found| found[1].to_owned()).collect()
}
