//! Workflow commands that GitHub Actions turns into annotations.

use std::io::{self, Write};
use std::path::Path;

use super::coverage::closing_lines;
use super::view::View;
use crate::fix::Status;
use crate::paths::relative;
use crate::syntax::Location;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let (report, repository) = (view.report, view.repository());
    let mut annotate = |level: &str, file: Option<&Path>, location: Option<&Location>, title: &str, message: &str| {
        let file = file.map(|file| format!("file={},", property(&relative(file, repository)))).unwrap_or_default();
        let position =
            location.map(|location| format!("line={},col={},", location.line, location.column)).unwrap_or_default();
        writeln!(out, "::{level} {file}{position}title={}::{}", property(title), data(message))
    };
    for error in &report.errors {
        annotate(
            "error",
            error.file.as_deref(),
            error.location.as_deref(),
            "tfsteady",
            &error.full_message(repository),
        )?;
    }
    for finding in &report.findings {
        let level = if finding.status == Status::Fixed { "notice" } else { "warning" };
        let message = finding.named_message();
        annotate(
            level,
            Some(&finding.subject.place.file),
            Some(&finding.subject.place.location),
            &finding.rule,
            &message,
        )?;
    }
    for note in report.warnings() {
        annotate("warning", None, None, "tfsteady", &note.message)?;
    }
    for each in &report.unexamined {
        annotate("notice", Some(&each.file), None, "tfsteady", &each.full_message())?;
    }
    closing_lines(report, false).iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
