//! Workflow commands that GitHub Actions turns into annotations.

use std::io::{self, Write};
use std::path::Path;

use super::summary::headline;
use super::view::View;
use crate::outcome::Status;
use crate::paths::relative;
use crate::syntax::Location;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let (outcome, repository) = (view.outcome, view.repository());
    let mut annotate = |level: &str, file: Option<&Path>, location: Option<&Location>, title: &str, message: &str| {
        let file = file.map(|file| format!("file={},", property(&relative(file, repository)))).unwrap_or_default();
        let position =
            location.map(|location| format!("line={},col={},", location.line, location.column)).unwrap_or_default();
        writeln!(out, "::{level} {file}{position}title={}::{}", property(title), data(message))
    };
    for error in &outcome.errors {
        annotate(
            "error",
            error.file.as_deref(),
            error.location.as_deref(),
            "tfsteady",
            &error.full_message(repository),
        )?;
    }
    for finding in &outcome.findings {
        let level = if finding.status == Status::Fixed { "notice" } else { "warning" };
        let message = format!("{}: {}", finding.address, finding.full_message());
        annotate(level, Some(&finding.place.file), Some(&finding.place.location), &finding.rule, &message)?;
    }
    for each in &outcome.unexamined {
        annotate("notice", Some(&each.file), None, "tfsteady", &each.full_message())?;
    }
    writeln!(out, "{}", headline(outcome))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
