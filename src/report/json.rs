//! The report for programs. Keys may be added, but never renamed or taken away.

use std::io::{self, BufWriter, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::view::View;
use super::wording::guarded;
use crate::analyze::{BlockName, Habit, Tally};
use crate::fix::Status;
use crate::switch::Switches;
use crate::syntax::AttrPath;

#[derive(Serialize)]
struct Json<'a> {
    version: u32,
    findings: Vec<Finding<'a>>,
    unexamined: Vec<Value>,
    errors: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entries: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Value>,
    rules_off: Vec<Value>,
    suggestions: Vec<Suggestion<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    habits: Option<Vec<Value>>,
    undecided: Vec<Value>,
    skipped_types: Vec<&'a String>,
    notes: Vec<Value>,
    summary: Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    settled: Option<bool>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    file: String,
    line: usize,
    column: usize,
    #[serde(serialize_with = "as_text")]
    address: &'a BlockName,
    paths: &'a [AttrPath],
    set: &'a Switches,
    status: Status,
    message: String,
    evidence: Vec<Value>,
}

#[derive(Serialize)]
struct Suggestion<'a> {
    rule: &'a str,
    file: String,
    line: usize,
    #[serde(serialize_with = "as_text")]
    address: &'a BlockName,
    paths: &'a [AttrPath],
    set: &'a Switches,
}

fn as_text<S: Serializer>(block: &BlockName, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(block)
}

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let report = view.report;
    let findings = report.findings.iter().map(|finding| Finding {
        rule: &finding.rule,
        file: view.path(&finding.place.file),
        line: finding.place.location.line,
        column: finding.place.location.column,
        address: &finding.block,
        paths: &finding.paths,
        set: &finding.set,
        status: finding.status,
        message: finding.full_message(),
        evidence: finding
            .evidence
            .iter()
            .map(|each| json!({ "file": view.path(&each.file), "line": each.line }))
            .collect(),
    });
    let unexamined = report.unexamined.iter().map(|each| json!({ "file": view.path(&each.file), "reason": each.reason, "source": each.source, "help": each.help }));
    let errors = report.errors.iter().map(|error| {
        let (file, line) =
            (error.file.as_deref().map(|file| view.path(file)), error.location.as_ref().map(|location| location.line));
        json!({ "file": file, "line": line, "message": error.full_message(view.working_directory) })
    });
    let entries = report.entries.iter().map(|entry| {
        let (file, line) = (view.path(&entry.place.file), entry.place.location.line);
        let mut json =
            json!({ "file": file, "line": line, "address": entry.address, "path": entry.path, "hides": entry.hides.map(guarded) });
        if report.plans > 0 {
            json["hiding"] = entry.is_hiding.into();
        }
        json
    });
    let settings = report.settings.iter().map(|each| {
        let (file, line, address) = (view.path(&each.place.file), each.place.location.line, each.address.to_string());
        json!({ "file": file, "line": line, "address": address, "name": each.switch, "value": each.value })
    });
    let changes = report.planned.iter().map(|change| {
        let (file, line) = (view.path(&change.place.file), change.place.location.line);
        let root = view.path(&change.root);
        json!({ "address": change.address, "action": change.action, "root": root, "file": file, "line": line, "attributes": change.attributes })
    });
    let rules_off = report.withheld.iter().map(|(id, each)| json!({ "rule": id, "level": each.level, "resources": each.resources, "undecided": each.undecided }));
    let undecided = report.undecided.iter().map(|each| {
        let (file, line) = (view.path(&each.place.file), each.place.location.line);
        json!({ "rule": each.rule, "file": file, "line": line, "address": each.block.to_string(), "reason": each.reason })
    });
    let suggestions = report.offers.iter().map(|offer| Suggestion {
        rule: &offer.rule,
        file: view.path(&offer.subject.place.file),
        line: offer.subject.place.location.line,
        address: &offer.subject.block,
        paths: &offer.paths,
        set: &offer.set,
    });
    let habit = |habit: &Habit| {
        let except = Vec::from_iter(
            habit.exceptions.iter().map(|(directory, address)| format!("{}:{address}", view.path(directory))),
        );
        let (types, hides) =
            (Vec::from_iter(habit.shares.iter().map(|share| &share.resource_type)), habit.guarded.map(guarded));
        json!({ "rule": habit.id, "types": types, "paths": habit.paths, "followers": habit.followers(), "hides": hides, "except": except })
    };
    let notes = report.notes.iter().map(|note| {
        let place = note.place.as_ref();
        json!({ "file": place.map(|place| view.path(&place.file)), "line": place.map(|place| place.location.line), "message": note.message })
    });
    let json = Json {
        version: 1,
        findings: findings.collect(),
        unexamined: unexamined.collect(),
        errors: errors.collect(),
        entries: view.is_audit.then(|| entries.collect()),
        settings: view.is_audit.then(|| settings.collect()),
        changes: changes.collect(),
        rules_off: rules_off.collect(),
        suggestions: suggestions.collect(),
        habits: report.init.as_ref().map(|(_, habits)| habits.iter().map(habit).collect()),
        undecided: undecided.collect(),
        skipped_types: report.skipped_types.iter().collect(),
        notes: notes.collect(),
        summary: report.tally,
        settled: report.is_settled,
    };
    write_value(&json, out)
}

pub(super) fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // A buffer of our own spares a dynamic call for every few bytes.
    let mut buffered = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer_pretty(&mut buffered, value)?;
    writeln!(buffered)?;
    buffered.flush()
}
