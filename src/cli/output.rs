//! Standard output, standard error and the exit status.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use indexmap::IndexMap;
use miette::Diagnostic;
use thiserror::Error;

use crate::fix::Status;
use crate::problem::Problem;
use crate::report::Report;
use crate::report::write_problem;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    NothingLeft = 0,
    FindingsRemain = 1,
    Error = 2,
}

#[derive(Debug, Error, Diagnostic)]
#[error("the output cannot be written: {0}")]
#[diagnostic(help("Check where it is redirected to."))]
struct OutputError(io::Error);

#[derive(Debug, Clone, Copy)]
pub(super) enum Stream {
    Stdout,
    Stderr,
}

impl Exit {
    pub fn of(report: &Report, is_strict: bool) -> Self {
        let remains = report.findings.iter().any(|finding| finding.status != Status::Fixed)
            || is_strict && !report.unexamined.is_empty();
        match (report.errors.is_empty(), remains) {
            (false, _) => Self::Error,
            (true, true) => Self::FindingsRemain,
            (true, false) => Self::NothingLeft,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

impl Stream {
    pub fn has_color(self) -> bool {
        let is_terminal = match self {
            Self::Stdout => io::stdout().is_terminal(),
            Self::Stderr => io::stderr().is_terminal(),
        };
        is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    /// A reader that has had enough, such as `head`, is no error.
    pub fn print(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Problem> {
        let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match self {
            Self::Stdout => Box::new(io::stdout().lock()),
            Self::Stderr => Box::new(io::stderr().lock()),
        });
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Problem::new(OutputError(error))),
            _ => Ok(()),
        }
    }
}

/// A mistake in `--ignore` is the same on a thousand resources, so it is drawn once.
pub(super) fn print_errors(errors: &[Problem], working_directory: &Path) {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    errors
        .iter()
        .for_each(|error| groups.entry((error.headline(working_directory), &error.help)).or_default().push(error));
    // With standard error gone, the exit status is all that is left to say it.
    let _ = Stream::Stderr.print(|out| {
        for same in groups.values() {
            let (drawn, rest) = same.split_at(if same.len() > 10 { 3 } else { same.len() });
            drawn
                .iter()
                .try_for_each(|error| write_problem(error, working_directory, Stream::Stderr.has_color(), out))?;
            if !rest.is_empty() {
                writeln!(out, "  The same in {} more places. --format json lists them.\n", rest.len())?;
            }
        }
        Ok(())
    });
}
