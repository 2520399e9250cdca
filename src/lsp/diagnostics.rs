//! Findings and errors as the editor's diagnostics.

use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Position, Range};

use super::buffers::Buffer;
use super::protocol::range_of;
use crate::config::terraform::FileLine;
use crate::report::{EVIDENCE_LABEL, Report, WordedFinding, editor};
use crate::system::text::{Location, Span};
use crate::system::uri;

pub(super) fn span_of(buffer: &Buffer, location: &Location) -> Span {
    let start = location.offset.min(buffer.text.len());
    start..(start + location.mark.1 - location.mark.0).min(buffer.text.len())
}

fn diagnostic(buffer: &Buffer, location: Option<&Location>, severity: DiagnosticSeverity, message: &str) -> Diagnostic {
    Diagnostic {
        range: location.map(|location| range_of(&buffer.text, &span_of(buffer, location))).unwrap_or_default(),
        severity: Some(severity),
        source: Some("tfsteady".to_owned()),
        message: message.to_owned(),
        ..Diagnostic::default()
    }
}

pub(super) fn of_finding(buffer: &Buffer, finding: &WordedFinding) -> Diagnostic {
    let message = finding.named_message();
    let location = (finding.subject.place.file == buffer.path).then_some(&finding.subject.place.location);
    let code = Some(NumberOrString::String(finding.rule.clone()));
    let related: Vec<_> = finding.evidence.iter().filter_map(related_to).collect();
    let related_information = if related.is_empty() { None } else { Some(related) };
    Diagnostic { code, related_information, ..diagnostic(buffer, location, DiagnosticSeverity::WARNING, &message) }
}

fn related_to(source: &FileLine) -> Option<DiagnosticRelatedInformation> {
    let start = Position::new(u32::try_from(source.line).ok()?.saturating_sub(1), 0);
    let location = lsp_types::Location::new(uri::of_file(&source.file).parse().ok()?, Range::new(start, start));
    Some(DiagnosticRelatedInformation { location, message: EVIDENCE_LABEL.to_owned() })
}

pub(super) fn all(buffer: &Buffer, report: &Report) -> Vec<Diagnostic> {
    let directory = buffer.directory();
    let findings = report
        .findings
        .iter()
        // A unit's local module is reported at the unit, since its own files may not be open.
        .filter(|finding| finding.subject.place.file == buffer.path || buffer.is_unit())
        .map(|finding| of_finding(buffer, finding));
    let errors = report.errors.iter().map(|error| match (&error.file, &error.location) {
        (Some(file), Some(location)) if *file != buffer.path => {
            let message = editor::error_elsewhere(error, file, location.line, directory);
            diagnostic(buffer, None, DiagnosticSeverity::INFORMATION, &message)
        }
        (_, location) => {
            diagnostic(buffer, location.as_deref(), DiagnosticSeverity::ERROR, &error.full_message(directory))
        }
    });
    let unexamined = report
        .unexamined
        .iter()
        .map(|each| diagnostic(buffer, None, DiagnosticSeverity::INFORMATION, &each.full_message()));
    findings.chain(errors).chain(unexamined).collect()
}
