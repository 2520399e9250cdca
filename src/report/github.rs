//! Workflow commands that GitHub Actions turns into annotations.

use std::io::{self, Write};
use std::path::Path;

use super::coverage::closing_lines;
use super::view::{View, printable};
use crate::engine::Status;
use crate::system::paths::relative;
use crate::system::text::Location;

/// GitHub shows this many annotations of a level for each step, and drops the others without a word.
const MOST_OF_A_LEVEL: usize = 10;

struct Annotation<'a> {
    file: Option<String>,
    location: Option<&'a Location>,
    title: &'a str,
    message: String,
}

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let (report, repository) = (view.report, view.repository());
    let closing_lines = closing_lines(report, false);
    let annotation = |file: Option<&Path>, location, title, message| Annotation {
        file: file.map(|file| relative(file, repository)),
        location,
        title,
        message,
    };
    let (mut errors, mut warnings, mut notices) = (Vec::new(), Vec::new(), Vec::new());
    for error in &report.errors {
        let message = error.full_message(repository);
        errors.push(annotation(error.file.as_deref(), error.location.as_deref(), "tfsteady", message));
    }
    // A job that passes must not look as if everything was examined.
    if !report.unexamined.is_empty() {
        warnings.push(annotation(None, None, "tfsteady did not examine everything", closing_lines.join("\n")));
    }
    for finding in &report.findings {
        let level = if finding.status == Status::Fixed { &mut notices } else { &mut warnings };
        let place = &finding.subject.place;
        level.push(annotation(Some(&place.file), Some(&place.location), &finding.rule, finding.named_message()));
    }
    warnings.extend(report.warnings().map(|note| annotation(None, None, "tfsteady", note.full_message())));
    for each in &report.unexamined {
        notices.push(annotation(Some(&each.file), None, "tfsteady", each.full_message()));
    }
    for (level, annotations) in [("error", errors), ("warning", warnings), ("notice", notices)] {
        write_level(level, &annotations, out)?;
    }
    closing_lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// If there are too many, the last annotation counts the others, which become plain lines.
fn write_level(level: &str, annotations: &[Annotation], out: &mut dyn Write) -> io::Result<()> {
    let shown = if annotations.len() > MOST_OF_A_LEVEL { MOST_OF_A_LEVEL - 1 } else { annotations.len() };
    let (shown, others) = annotations.split_at(shown);
    for Annotation { file, location, title, message } in shown {
        let file = file.as_ref().map(|file| format!("file={},", property(file))).unwrap_or_default();
        let position = location.map(|at| format!("line={},col={},", at.line, at.column)).unwrap_or_default();
        writeln!(out, "::{level} {file}{position}title={}::{}", property(title), data(message))?;
    }
    if !others.is_empty() {
        let count = others.len();
        writeln!(out, "::{level} title=tfsteady::GitHub does not show {count} more {level}s. The log lists them.")?;
    }
    for Annotation { file, location, title, message } in others {
        let line = location.map(|at| format!(":{}", at.line)).unwrap_or_default();
        let place = file.as_ref().map(|file| format!("{file}{line}: ")).unwrap_or_default();
        // The runner takes `##[` anywhere in a plain line for the start of a command.
        let text = printable(&format!("{place}{title}: {message}").replace('\n', " ")).replace("##[", "## [");
        writeln!(out, "{level}: {text}")?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
