//! Findings and errors as the editor's diagnostics.

use serde_json::{Value, json};

use super::buffers::Buffer;
use super::protocol::Range;
use crate::outcome::{Finding, Outcome};
use crate::paths::relative;
use crate::syntax::{Location, Span};

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

pub(super) fn span_of(buffer: &Buffer, location: &Location) -> Span {
    let start = location.offset.min(buffer.text.len());
    start..(start + location.mark.1 - location.mark.0).min(buffer.text.len())
}

fn diagnostic(buffer: &Buffer, location: Option<&Location>, severity: u8, message: &str) -> Value {
    let range = location.map(|location| Range::of(&buffer.text, &span_of(buffer, location))).unwrap_or_default();
    json!({ "range": range, "severity": severity, "source": "tfsteady", "message": message })
}

pub(super) fn of_finding(buffer: &Buffer, finding: &Finding) -> Value {
    let message = format!("{}: {}", finding.address, finding.full_message());
    let mut diagnostic = diagnostic(buffer, Some(&finding.place.location), WARNING, &message);
    diagnostic["code"] = json!(finding.rule);
    diagnostic
}

pub(super) fn all(buffer: &Buffer, outcome: &Outcome) -> Vec<Value> {
    let directory = buffer.path.parent().unwrap_or(&buffer.path);
    let findings = outcome
        .findings
        .iter()
        .filter(|finding| finding.place.file == buffer.path)
        .map(|finding| of_finding(buffer, finding));
    let errors = outcome.errors.iter().map(|error| match (&error.file, &error.location) {
        (Some(file), Some(location)) if *file != buffer.path => {
            let place = format!("{}:{}", relative(file, directory), location.line);
            diagnostic(
                buffer,
                None,
                INFORMATION,
                &format!("Not examined, because of {place}: {}", error.full_message(directory)),
            )
        }
        (_, location) => diagnostic(buffer, location.as_deref(), ERROR, &error.full_message(directory)),
    });
    let unexamined = outcome.unexamined.iter().map(|each| diagnostic(buffer, None, INFORMATION, &each.full_message()));
    findings.chain(errors).chain(unexamined).collect()
}
