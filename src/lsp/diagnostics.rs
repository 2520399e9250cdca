//! Findings and errors as the editor's diagnostics.

use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Position, Range};

use super::buffers::Buffer;
use super::protocol::range_of;
use crate::config::terraform::{ConfigFile, FileLine, sets};
use crate::engine::BlockName;
use crate::report::{EVIDENCE_LABEL, Report, WordedFinding, editor};
use crate::rules::Check;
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

fn in_buffer(buffer: &Buffer, finding: &WordedFinding) -> Option<Diagnostic> {
    let place = &finding.subject.place;
    if finding.rule != Check::MASKED_EDIT.id {
        // A unit's local module is reported at the unit, since its own files may not be open.
        return (place.file == buffer.path || buffer.is_unit()).then(|| of_finding(buffer, finding));
    }
    if place.file == buffer.path {
        // The finding's own mark is of an excerpt, which hides a line that is not code.
        let (text, start) = (&buffer.text, place.location.offset.min(buffer.text.len()));
        let end = start + text[start..text.next_line(start)].trim_ascii_end().len();
        return Some(Diagnostic { range: range_of(text, &(start..end)), ..of_finding(buffer, finding) });
    }
    // The edited file may not be open either, so the ignored argument is marked too.
    let range =
        if buffer.is_unit() { Range::default() } else { range_of(&buffer.text, &argument_of(buffer, finding)?) };
    let edit = related_to(&FileLine { file: place.file.clone(), line: place.location.line })?;
    let edit = DiagnosticRelatedInformation { message: editor::EDIT_LABEL.to_owned(), ..edit };
    Some(Diagnostic { range, related_information: Some(vec![edit]), ..of_finding(buffer, finding) })
}

fn argument_of(buffer: &Buffer, finding: &WordedFinding) -> Option<Span> {
    let BlockName::Resource(address) = &finding.subject.block else { return None };
    let file = ConfigFile::parse(&buffer.path, buffer.file_name()?, &buffer.text).ok()?;
    let block = file.document.item(file.resources.iter().find(|each| each.address == address.resource)?.block);
    let name = finding.lifecycle.paths.first()?.root();
    Some(block.children().find(|&item| sets(item, name)).unwrap_or(block).header())
}

pub(super) fn all(buffer: &Buffer, report: &Report) -> Vec<Diagnostic> {
    let directory = buffer.directory();
    let findings = report.findings.iter().filter_map(|finding| in_buffer(buffer, finding));
    if !buffer.is_checked() {
        return findings.collect();
    }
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
