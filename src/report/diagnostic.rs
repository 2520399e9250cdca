//! One finding or error, drawn by miette with its source line.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indexmap::IndexMap;
use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents,
};
use thiserror::Error;

use super::model::WordedFinding;
use super::page::{Page, wrapped};
use super::view::{Screen, View, printable};
use crate::engine::Status;
use crate::language::secrets::{hide_opaque, mask_values, redact};
use crate::system::paths::relative;
use crate::system::problem::Problem;
use crate::system::text::Location;

/// Its id, its message and its source line.
pub(super) fn draw_finding(view: &View, finding: &WordedFinding) -> String {
    let place = finding.place();
    let drawing = Drawing {
        code: Some(finding.rule.clone()),
        severity: if finding.status == Status::Manual { Severity::Warning } else { Severity::Advice },
        message: drawn_message(&format!("{}: {}", finding.subject.block, finding.message), view.screen),
        label: (finding.status == Status::Manual).then_some("needs a decision"),
        line: Some(SourceLine::new(view.path(&place.file), &place.location)),
    };
    drawing.drawn(view.screen)
}

/// miette would break a command, so it gets the message in lines. It indents them by four columns.
fn drawn_message(message: &str, screen: Screen) -> String {
    wrapped(message, "", 0, screen.width - 4)
}

/// A mistake in `--ignore` is the same on a thousand resources, so only a few of one kind are drawn.
pub fn write_problems(
    problems: &[Problem],
    working_directory: &Path,
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut groups, mut page) = (IndexMap::<_, Vec<_>>::new(), Page::new(screen.width));
    for problem in problems {
        groups.entry((problem.headline(working_directory), &problem.help)).or_default().push(problem);
    }
    for ((headline, help), same) in groups {
        let (drawn, rest) = same.split_at(if same.len() > 10 { 3 } else { same.len() });
        for problem in drawn {
            let file = problem.file.as_deref().map(|file| relative(file, working_directory));
            let line = file.zip(problem.location.as_deref()).map(|(file, location)| SourceLine::new(file, location));
            let message = drawn_message(&headline, screen);
            page.drawing(&Drawing { code: None, severity: Severity::Error, message, label: None, line }.drawn(screen));
            help.iter().for_each(|help| page.labelled("  help: ", help));
            page.gap();
        }
        if !rest.is_empty() {
            page.prose(2, &format!("The same in {} more places. --format json lists them.", rest.len()));
            page.gap();
        }
    }
    out.write_all(page.finish().as_bytes())
}

#[derive(Debug, Error)]
#[error("{message}")]
struct Drawing {
    code: Option<String>,
    severity: Severity,
    message: String,

    label: Option<&'static str>,
    line: Option<SourceLine>,
}

impl Drawing {
    fn drawn(&self, screen: Screen) -> String {
        let theme = if screen.has_color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_wrap_lines(false);
        let mut drawn = String::new();
        if handler.render_report(&mut drawn, self).is_err() {
            return format!("{}\n", self.message);
        }
        drawn.trim_start_matches('\n').replacen("\n\n", "\n", 1)
    }
}

impl Diagnostic for Drawing {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code.as_ref()?))
    }

    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.line.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::new_primary_with_span(self.label.map(str::to_owned), self.line.as_ref()?.mark);
        Some(Box::new(std::iter::once(label)))
    }
}

/// One line of a file that is no longer in memory.
#[derive(Debug)]
struct SourceLine {
    file: String,
    text: String,
    mark: SourceSpan,
    line: usize,
    column: usize,
}

impl SourceLine {
    fn new(file: String, location: &Location) -> Self {
        let (line, mark) = match location {
            // There is no telling whether the cut lies inside a string.
            Location { is_cut: true, .. } => ("…".to_owned(), (0, "…".len())),
            Location { excerpt, mark, .. } => mask_values(excerpt, *mark),
        };
        let shown = printable(&hide_opaque(&redact(&line)));
        let (start, end) = if shown == line { mark } else { (0, shown.len()) };
        Self {
            file: printable(&file),
            text: shown + " ",
            mark: (start..end).into(),
            line: location.line,
            column: location.column,
        }
    }
}

impl SourceCode for SourceLine {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let text = if self.mark.is_empty() { &self.text } else { &self.text[..self.text.len() - 1] };
        let whole = (0..text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone(),
            text.as_bytes(),
            whole,
            self.line - 1,
            self.column - 1,
            1,
        )))
    }
}
