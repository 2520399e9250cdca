//! Standard output, standard error and the exit status.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use console::Term;
use miette::Diagnostic;
use thiserror::Error;

use crate::engine::Status;
use crate::report::{Report, Screen, write_problems};
use crate::system::problem::Problem;

/// Where prose wraps if there is no terminal, and on a very narrow one.
const DEFAULT_WIDTH: usize = 100;
const LEAST_WIDTH: usize = 40;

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
            || is_strict && (!report.unexamined.is_empty() || report.is_settled == Some(false));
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
    pub fn screen(self) -> Screen {
        let terminal = match self {
            Self::Stdout => Term::stdout(),
            Self::Stderr => Term::stderr(),
        };
        let columns = terminal.size_checked().filter(|_| terminal.is_term()).map(|(_, columns)| usize::from(columns));
        Screen {
            has_color: terminal.is_term() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            width: columns.map_or(DEFAULT_WIDTH, |columns| columns.max(LEAST_WIDTH)),
        }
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

pub(super) fn print_errors(errors: &[Problem], working_directory: &Path) {
    // With standard error gone, the exit status is all that is left to say it.
    let _ = Stream::Stderr.print(|out| write_problems(errors, working_directory, Stream::Stderr.screen(), out));
}
