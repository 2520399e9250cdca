//! The report for programs. Keys may be added, but never renamed or taken away.

use std::io::{self, BufWriter, Write};

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::model;
use super::view::View;
use super::wording::protected;
use crate::commands::check::Suggestion;
use crate::commands::init::Habit;
use crate::engine::{BlockName, Status};
use crate::language::lifecycle::Lifecycle;

/// How many findings one thread writes at a time, and how many such pieces are held at once.
const PIECE: usize = 256;
const PIECES: usize = 32;

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'a str,
    file: String,
    line: usize,
    column: usize,
    #[serde(serialize_with = "as_text")]
    address: &'a BlockName,
    #[serde(flatten)]
    lifecycle: &'a Lifecycle,
    status: Status,
    message: String,
    evidence: Vec<Value>,
}

#[derive(Serialize)]
struct Suggested<'a> {
    rule: &'a str,
    file: String,
    line: usize,
    #[serde(serialize_with = "as_text")]
    address: &'a BlockName,
    #[serde(flatten)]
    lifecycle: &'a Lifecycle,
}

fn as_text<S: Serializer>(block: &BlockName, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(block)
}

pub(super) fn write<'a>(view: &View<'a>, out: &mut dyn Write) -> io::Result<()> {
    let report = view.report;
    let finding = |finding: &'a model::WordedFinding| JsonFinding {
        rule: &finding.rule,
        file: view.path(&finding.subject.place.file),
        line: finding.subject.place.location.line,
        column: finding.subject.place.location.column,
        address: &finding.subject.block,
        lifecycle: &finding.lifecycle,
        status: finding.status,
        message: finding.full_message(),
        evidence: finding
            .evidence
            .iter()
            .map(|each| json!({ "file": view.path(&each.file), "line": each.line }))
            .collect(),
    };
    let unexamined = report.unexamined.iter().map(|each| json!({ "file": view.path(&each.file), "reason": each.reason, "source": each.source, "help": each.help }));
    let errors = report.errors.iter().map(|error| {
        let (file, line) =
            (error.file.as_deref().map(|file| view.path(file)), error.location.as_ref().map(|location| location.line));
        json!({ "file": file, "line": line, "message": error.full_message(view.working_directory) })
    });
    let entries = report.entries.iter().map(|entry| {
        let (file, line) = (view.path(&entry.place.file), entry.place.location.line);
        let mut json =
            json!({ "file": file, "line": line, "address": entry.address, "path": entry.path, "hides": entry.hides.map(protected) });
        json["remote"] = entry.is_remote.into();
        if report.plans > 0 {
            json["hiding"] = entry.is_hiding.into();
        }
        json
    });
    let settings = report.settings.iter().map(|each| {
        let (file, line, address) = (view.path(&each.place.file), each.place.location.line, each.address.to_string());
        json!({ "file": file, "line": line, "address": address, "name": each.flag, "value": each.value })
    });
    let changes = report.planned.iter().map(|change| {
        let (file, line) = change.place.as_ref().map(|place| (view.path(&place.file), place.location.line)).unzip();
        let root = view.path(&change.root);
        json!({ "address": change.address, "action": change.action, "root": root, "file": file, "line": line, "previous_address": change.previous_address, "attributes": change.attributes })
    });
    let moves = report.moves.iter().map(|each| json!({ "root": view.path(&each.root), "reason": each.reason, "message": each.advice, "blocks": each.blocks }));
    let rules_off = report.rules_off.iter().map(|(id, each)| json!({ "rule": id, "level": each.level, "resources": each.resources, "undecided": each.undecided }));
    let undecided = report.undecided.iter().map(|each| {
        let (file, line) = (view.path(&each.place.file), each.place.location.line);
        json!({ "rule": each.rule, "file": file, "line": line, "address": each.block.to_string(), "reason": each.reason })
    });
    let suggestion = |suggestion: &'a Suggestion| Suggested {
        rule: &suggestion.rule,
        file: view.path(&suggestion.subject.place.file),
        line: suggestion.subject.place.location.line,
        address: &suggestion.subject.block,
        lifecycle: &suggestion.lifecycle,
    };
    let habit = |habit: &Habit| {
        let exceptions = habit.exceptions.iter();
        let except: Vec<_> =
            exceptions.map(|(directory, address)| format!("{}:{address}", view.path(directory))).collect();
        let types: Vec<_> = habit.shares.iter().map(|share| &share.resource_type).collect();
        let hides = habit.protected.map(protected);
        json!({ "rule": habit.id, "types": types, "paths": habit.paths, "followers": habit.followers(), "hides": hides, "except": except })
    };
    let notes = report.notes.iter().map(|note| {
        let place = note.place.as_ref();
        json!({ "file": place.map(|place| view.path(&place.file)), "line": place.map(|place| place.location.line), "message": note.full_message() })
    });

    out.write_all(b"{\n  \"version\": 1")?;
    write_long_member("findings", &report.findings, finding, out)?;
    write_list("unexamined", unexamined, out)?;
    write_list("errors", errors, out)?;
    if view.report.is_audit {
        write_list("entries", entries, out)?;
        write_list("settings", settings, out)?;
    }
    if !report.planned.is_empty() {
        write_list("changes", changes, out)?;
        write_list("moves", moves, out)?;
    }
    write_list("rules_off", rules_off, out)?;
    write_long_member("suggestions", &report.suggestions, suggestion, out)?;
    if let Some((_, habits)) = &report.init {
        write_list("habits", habits.iter().map(habit), out)?;
    }
    write_list("undecided", undecided, out)?;
    write_member("skipped_types", &report.skipped_types, out)?;
    write_list("notes", notes, out)?;
    write_member("summary", report.tally, out)?;
    if let Some(is_settled) = report.is_settled {
        write_member("settled", is_settled, out)?;
    }
    out.write_all(b"\n}\n")
}

/// The value as it is indented one level down.
fn indented(value: impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut text = serde_json::to_vec_pretty(&[value])?;
    text.truncate(text.len() - "\n]".len());
    text.drain(.."[\n  ".len());
    Ok(text)
}

fn write_member(key: &str, value: impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write!(out, ",\n  \"{key}\": ")?;
    out.write_all(&indented(value)?)
}

fn write_list(key: &str, items: impl Iterator<Item = impl Serialize>, out: &mut dyn Write) -> io::Result<()> {
    write_member(key, items.collect::<Vec<_>>(), out)
}

/// Writes a list in pieces that all threads share. Serialising the findings is a fifth of a run that has many, and
/// serde alone would do it on one thread.
fn write_long_member<'a, T: Sync, S: Serialize>(
    key: &str,
    items: &'a [T],
    to_json: impl Fn(&'a T) -> S + Sync,
    out: &mut dyn Write,
) -> io::Result<()> {
    const END: &str = "\n  ]";
    if items.is_empty() {
        return write_member(key, [(); 0], out);
    }
    write!(out, ",\n  \"{key}\": ")?;
    let mut separator = b"[".as_slice();
    for batch in items.chunks(PIECE * PIECES) {
        let pieces = batch.par_chunks(PIECE).map(|piece| indented(piece.iter().map(&to_json).collect::<Vec<_>>()));
        for list in pieces.collect::<Result<Vec<_>, _>>()? {
            out.write_all(std::mem::replace(&mut separator, b","))?;
            out.write_all(&list["[".len()..list.len() - END.len()])?;
        }
    }
    out.write_all(END.as_bytes())
}

pub(super) fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // A buffer of our own spares a dynamic call for every few bytes.
    let mut buffered = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer_pretty(&mut buffered, value)?;
    writeln!(buffered)?;
    buffered.flush()
}
