//! SARIF 2.1.0, for code scanning.

use std::io::{self, Write};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::catalogue::explain;
use super::coverage::closing_lines;
use super::diff::word_splices;
use super::model::WordedFinding;
use super::view::{EVIDENCE_LABEL, View};
use crate::config::terraform::FileLine;
use crate::engine::Status;
use crate::language::edit::Splice;
use crate::system::digest::digest;
use crate::system::paths::relative;
use crate::system::prose::counted;
use crate::system::text::Location;
use crate::system::uri;
use crate::write::Fix;

/// GitHub rejects a log that is past one of these.
const MOST_RESULTS: usize = 25_000;
const MOST_RELATED_LOCATIONS: usize = 999;
const MOST_DESCRIPTION_CHARACTERS: usize = 1024;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let (report, log) = (view.report, SarifLog { repository: view.repository() });
    let mut findings: Vec<_> = report.findings.iter().collect();
    let left_out = findings.len().saturating_sub(MOST_RESULTS);
    if left_out > 0 {
        findings.sort_by_key(|finding| finding.status);
        findings.truncate(MOST_RESULTS);
    }
    let ids: IndexSet<_> = findings.iter().map(|finding| finding.rule.as_str()).collect();
    let results = findings.iter().map(|finding| log.result(finding, ids.get_index_of(finding.rule.as_str())));

    let notification = |level: &str, text: &str, location: Option<Value>| json!({ "level": level, "message": message(text), "locations": location.as_slice() });
    let errors = report.errors.iter().map(|error| {
        let location = error.file.as_deref().map(|file| log.location(file, error.location.as_deref()));
        notification("error", &error.full_message(log.repository), location)
    });
    let unexamined = report.unexamined.iter();
    let unexamined =
        unexamined.map(|each| notification("warning", &each.full_message(), Some(log.location(&each.file, None))));
    let cut = (left_out > 0).then(|| {
        let text = format!(
            "This log leaves out {}, because GitHub takes no more than {MOST_RESULTS}. Check fewer PATHs at once.",
            counted(left_out, "finding")
        );
        notification("warning", &text, None)
    });
    let run = json!({
        "tool": { "driver": {
            "name": env!("CARGO_PKG_NAME"),
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": ids.iter().map(|id| rule(view, id)).collect::<Value>(),
        }},
        "invocations": [{
            "executionSuccessful": report.errors.is_empty(),
            "toolExecutionNotifications": errors.chain(unexamined).chain(cut).collect::<Value>(),
        }],
        "properties": { "summary": report.tally, "coverage": closing_lines(report, false) },
        "columnKind": "utf16CodeUnits",
        "results": results.collect::<Value>(),
    });
    let schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
    super::json::write_value(&json!({ "$schema": schema, "version": "2.1.0", "runs": [run] }), out)
}

/// SARIF reads `{0}` in a message as a placeholder, and `[text](address)` as a link.
fn message(text: &str) -> Value {
    let mut text = without_placeholders(text);
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text })
}

fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn description(text: &str) -> Value {
    let mut kept = text.to_owned();
    // Escapes count too, and at most double the length.
    if message(text)["text"].as_str().is_some_and(|whole| whole.chars().count() > MOST_DESCRIPTION_CHARACTERS) {
        kept = text.chars().take(MOST_DESCRIPTION_CHARACTERS / 2 - 1).chain(['…']).collect();
    }
    message(&kept)
}

fn rule(view: &View, id: &str) -> Value {
    let (rule, reason) = (view.report.rule(id), view.reason(id));
    let cause = rule.and_then(|rule| rule.cause.as_deref()).unwrap_or(reason);
    let mut help = message(cause);
    help["markdown"] = without_placeholders(&rule.map_or_else(|| reason.to_owned(), explain)).into();
    json!({
        "id": id,
        "shortDescription": description(reason),
        "fullDescription": description(cause),
        "help": help,
        "defaultConfiguration": { "level": "warning" },
        "properties": { "tags": std::iter::once("drift".to_owned()).chain(rule.map(|rule| rule.level.to_string())).collect::<Vec<_>>() },
    })
}

struct SarifLog<'a> {
    repository: &'a Path,
}

impl SarifLog<'_> {
    fn artifact(&self, file: &Path) -> Value {
        json!({ "uri": uri::encode_path(&relative(file, self.repository)) })
    }

    fn location(&self, file: &Path, location: Option<&Location>) -> Value {
        let mut physical = json!({ "artifactLocation": self.artifact(file) });
        if let Some(location) = location {
            let marked = location.excerpt.get(location.mark.0..location.mark.1).unwrap_or_default();
            let (start, end) = (location.utf16_column, location.utf16_column + marked.encode_utf16().count());
            physical["region"] =
                json!({ "startLine": location.line, "startColumn": start, "endLine": location.line, "endColumn": end });
        }
        json!({ "physicalLocation": physical })
    }

    fn result(&self, finding: &WordedFinding, rule_index: Option<usize>) -> Value {
        // Without the line, so that an alert survives edits above it.
        let identity = [
            finding.rule.as_str(),
            &relative(&finding.subject.place.file, self.repository),
            &finding.subject.block.to_string(),
        ]
        .join("\n");
        let mut result = json!({
            "ruleId": finding.rule,
            "ruleIndex": rule_index,
            "level": if finding.status == Status::Fixed { "note" } else { "warning" },
            "message": message(&finding.full_message()),
            "locations": [self.location(&finding.subject.place.file, Some(&finding.subject.place.location))],
            "partialFingerprints": { "tfsteady/v1": digest(&identity) },
            "properties": { "status": finding.status, "address": finding.subject.block.to_string(), "paths": finding.lifecycle.paths, "set": finding.lifecycle.set },
        });
        if !finding.evidence.is_empty() {
            let related = |source: &FileLine| {
                let physical =
                    json!({ "artifactLocation": self.artifact(&source.file), "region": { "startLine": source.line } });
                json!({ "physicalLocation": physical, "message": { "text": EVIDENCE_LABEL } })
            };
            let distinct: IndexSet<_> = finding.evidence.iter().map(related).collect();
            result["relatedLocations"] = distinct.into_iter().take(MOST_RELATED_LOCATIONS).collect();
        }
        // What has been written must not be applied a second time.
        if !finding.fixes.is_empty() && finding.status != Status::Fixed {
            result["fixes"] =
                json!([{ "description": message(&finding.help), "artifactChanges": self.changes(&finding.fixes) }]);
        }
        result
    }

    /// SARIF allows one change for each file.
    fn changes(&self, fixes: &[Fix]) -> Value {
        let mut by_file: IndexMap<&Path, Vec<Value>> = IndexMap::new();
        for fix in fixes {
            by_file.entry(&fix.file).or_default().extend(Self::replacements(fix));
        }
        let change = |(file, all)| json!({ "artifactLocation": self.artifact(file), "replacements": all });
        by_file.into_iter().map(change).collect()
    }

    fn replacements(fix: &Fix) -> Vec<Value> {
        let position = |offset| {
            let (line, column) = fix.before.utf16_position(offset);
            // A reader of SARIF does not count the byte order mark.
            (line + 1, column + 1 - usize::from(line == 0 && column > 0 && fix.before.start() > 0))
        };
        let replacement = |splice: Splice| {
            let (start, end) = (position(splice.span.start), position(splice.span.end));
            let region = json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 });
            json!({ "deletedRegion": region, "insertedContent": { "text": String::from_utf8_lossy(&splice.text) } })
        };
        // What stays as it is must not be repeated here, since it may be a secret.
        word_splices(&fix.before, &fix.splice).into_iter().map(replacement).collect()
    }
}
