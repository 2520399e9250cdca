//! SARIF 2.1.0, for code scanning.

use std::io::{self, Write};
use std::path::Path;

use indexmap::IndexSet;

use serde_json::{Value, json};

use super::catalogue::explain;
use super::coverage::closing_lines;
use super::diff::word_splices;
use super::model::Finding;
use super::view::{EVIDENCE_LABEL, View};
use crate::digest::digest;
use crate::edit::Splice;
use crate::fix::{Fix, Status};
use crate::paths::relative;
use crate::syntax::Location;
use crate::terraform::Source;
use crate::uri;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let (report, log) = (view.report, Log { repository: view.repository() });
    let ids: IndexSet<_> = report.findings.iter().map(|finding| finding.rule.as_str()).collect();
    let results = report.findings.iter().map(|finding| log.result(finding, ids.get_index_of(finding.rule.as_str())));

    let errors = report.errors.iter().map(|error| {
        let locations = Vec::from_iter(error.file.as_deref().map(|file| log.location(file, error.location.as_deref())));
        json!({ "level": "error", "message": { "text": error.full_message(log.repository) }, "locations": locations })
    });
    let unexamined = report.unexamined.iter().map(|each| json!({ "level": "warning", "message": { "text": each.full_message() }, "locations": [log.location(&each.file, None)] }));
    let run = json!({
        "tool": { "driver": {
            "name": env!("CARGO_PKG_NAME"),
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": Vec::from_iter(ids.iter().map(|id| rule(view, id))),
        }},
        "invocations": [{
            "executionSuccessful": report.errors.is_empty(),
            "toolExecutionNotifications": Vec::from_iter(errors.chain(unexamined)),
        }],
        "properties": { "summary": report.tally, "coverage": closing_lines(report, false) },
        "columnKind": "utf16CodeUnits",
        "results": Vec::from_iter(results),
    });
    let schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
    super::json::write_value(&json!({ "$schema": schema, "version": "2.1.0", "runs": [run] }), out)
}

fn rule(view: &View, id: &str) -> Value {
    let (rule, reason) = (view.report.rule(id), view.reason(id));
    let cause = rule.and_then(|rule| rule.cause.as_deref()).unwrap_or(reason);
    json!({
        "id": id,
        "shortDescription": { "text": reason },
        "fullDescription": { "text": cause },
        "help": { "text": cause, "markdown": rule.map_or_else(|| reason.to_owned(), explain) },
        "defaultConfiguration": { "level": "warning" },
        "properties": { "tags": Vec::from_iter(["drift".to_owned()].into_iter().chain(rule.map(|rule| rule.level.to_string()))) },
    })
}

struct Log<'a> {
    repository: &'a Path,
}

impl Log<'_> {
    fn artifact(&self, file: &Path) -> Value {
        json!({ "uri": uri::encode_path(&relative(file, self.repository)) })
    }

    fn location(&self, file: &Path, location: Option<&Location>) -> Value {
        let mut physical = json!({ "artifactLocation": self.artifact(file) });
        if let Some(location) = location {
            physical["region"] = json!({ "startLine": location.line, "startColumn": location.column });
        }
        json!({ "physicalLocation": physical })
    }

    fn result(&self, finding: &Finding, rule_index: Option<usize>) -> Value {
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
            "message": { "text": finding.full_message() },
            "locations": [self.location(&finding.subject.place.file, Some(&finding.subject.place.location))],
            "partialFingerprints": { "tfsteady/v1": digest(&identity) },
            "properties": { "status": finding.status, "address": finding.subject.block.to_string(), "paths": finding.paths, "set": finding.set },
        });
        if !finding.evidence.is_empty() {
            let related = |source: &Source| {
                let physical =
                    json!({ "artifactLocation": self.artifact(&source.file), "region": { "startLine": source.line } });
                json!({ "physicalLocation": physical, "message": { "text": EVIDENCE_LABEL } })
            };
            result["relatedLocations"] = finding.evidence.iter().map(related).collect();
        }
        if !finding.fixes.is_empty() {
            let changes = Vec::from_iter(finding.fixes.iter().map(|fix| self.change(fix)));
            result["fixes"] = json!([{ "description": { "text": finding.help }, "artifactChanges": changes }]);
        }
        result
    }

    fn change(&self, fix: &Fix) -> Value {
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
        let replacements = Vec::from_iter(word_splices(&fix.before, &fix.splice).into_iter().map(replacement));
        json!({ "artifactLocation": self.artifact(&fix.file), "replacements": replacements })
    }
}
